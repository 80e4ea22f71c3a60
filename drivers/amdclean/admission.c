// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <drm/drm_ioctl.h>
#include <linux/device_cgroup.h>
#include <linux/sched/signal.h>

#include "admission.h"
#include "main.h"
#include "trace.h"
#include "witness.h"

/* For a live tenant to leave: enough for one that was just killed, and little for a retry loop. */
#define BUSY_PATIENCE (2 * HZ)
/* For KFD to free an exited process, before its own tenant takes it that a child keeps it. */
#define OWN_TENANT_PATIENCE (10 * HZ)
/* In audit mode, for a clean that is under way: its waves could starve behind a new job's. */
#define AUDIT_PATIENCE (HZ / 10)

enum answer {
	ADMIT,
	AWAIT_PROOF,
	AWAIT_RESERVER,
	AWAIT_RESUME,
	BUSY,
	SHUT,
	ISOLATED,
	RETIRED,
};

/**
 * struct waiter - a call at the gate
 * @link: in the partition's waiters
 * @holder: what it would become
 * @excluded: a reservation keeps it out, so it holds up nobody behind it
 * @logged: the log has had its chance to say so
 * @since: when its wait for a proof began
 * @busy_since: when it met the present tenant
 * @busy_cleans: the partition's cleans at that time, plus one
 * @why: for the log, if it is refused
 */
struct waiter {
	struct list_head link;
	struct amdclean_holder *holder;
	bool excluded;
	bool logged;
	unsigned long since;
	unsigned long busy_since;
	u64 busy_cleans;
	char why[AMDCLEAN_REASON_BYTES];
};

bool amdclean_device_cgroup_allows(const struct amdclean_partition *partition)
{
	return !devcgroup_check_permission(DEVCG_DEV_CHAR, DRM_MAJOR, partition->node.minor,
					   DEVCG_ACC_READ | DEVCG_ACC_WRITE);
}

int amdclean_refuse(struct amdclean_partition *partition, int err, const char *why)
{
	uid_t uid = from_kuid(&init_user_ns, current_uid());

	spin_lock(&amdclean_lock);
	partition->counters.refusals++;
	spin_unlock(&amdclean_lock);

	trace_amdclean_refuse(partition->node.minor, current->tgid, uid);
	if (__ratelimit(&partition->log_limit))
		pr_notice("renderD%u: %s process %d of uid %u: %s\n", partition->node.minor,
			  amdclean_enforcing() ? "refused" : "would refuse", current->tgid, uid,
			  why);
	return amdclean_enforcing() ? err : 0;
}

/* An address space that holds the partition has seen all that there is to see. */
static bool is_inside(struct amdclean_partition *partition)
{
	struct amdclean_holder *holder;

	list_for_each_entry(holder, &partition->holders, link)
		if (holder->process.mm == current->mm)
			return true;
	return false;
}

static struct amdclean_holder *other_tenant(const struct amdclean_holder *newcomer)
{
	struct amdclean_holder *holder;

	list_for_each_entry(holder, &newcomer->partition->holders, link)
		if (!amdclean_same_tenant(&holder->process, &newcomer->process))
			return holder;
	return NULL;
}

static bool is_next(struct amdclean_partition *partition, const struct waiter *waiter)
{
	const struct waiter *first;

	list_for_each_entry(first, &partition->waiters, link)
		if (!first->excluded)
			return first == waiter;
	return false;
}

static enum answer judge(struct amdclean_partition *partition, struct waiter *waiter)
{
	enum amdclean_state state = amdclean_partition_state(partition);
	bool reserved = amdclean_process_alive(&partition->reserver);

	waiter->excluded = reserved && !amdclean_descends_from(&partition->reserver);
	if (partition->retired)
		return RETIRED;
	if (state == AMDCLEAN_ISOLATED && waiter->holder->kind == AMDCLEAN_BY_FILE)
		return ISOLATED;
	if (is_inside(partition))
		return ADMIT;
	if (partition->paused)
		return AWAIT_RESUME;
	if (state == AMDCLEAN_ISOLATED)
		return ADMIT;
	if (state == AMDCLEAN_SHUT)
		return SHUT;
	if (waiter->excluded)
		return AWAIT_RESERVER;
	if (state == AMDCLEAN_HELD)
		return reserved || !other_tenant(waiter->holder) ? ADMIT : BUSY;
	if (state == AMDCLEAN_CLEAN)
		return is_next(partition, waiter) ? ADMIT : AWAIT_PROOF;
	if (!list_empty(&partition->holders) && !other_tenant(waiter->holder) &&
	    time_after(jiffies, waiter->since + OWN_TENANT_PATIENCE))
		return ADMIT;
	return AWAIT_PROOF;
}

/* ROCr asks several times for one queue, and each process is to wait only once. */
static bool has_waited_enough(struct amdclean_partition *partition, struct waiter *waiter)
{
	u64 process = current->group_leader->start_time;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(partition->refused); i++)
		if (partition->refused[i] == process)
			return true;

	if (waiter->busy_cleans != partition->counters.cleans + 1) {
		waiter->busy_cleans = partition->counters.cleans + 1;
		waiter->busy_since = jiffies;
	}
	if (time_before(jiffies, waiter->busy_since + BUSY_PATIENCE))
		return false;
	memmove(partition->refused + 1, partition->refused,
		sizeof(partition->refused) - sizeof(process));
	partition->refused[0] = process;
	return true;
}

static bool keeps_waiting(struct amdclean_partition *partition, struct waiter *waiter,
			  enum answer answer)
{
	bool enforcing = amdclean_enforcing();

	switch (answer) {
	case AWAIT_RESERVER:
		if (enforcing && !waiter->logged && __ratelimit(&partition->log_limit))
			pr_notice(
				"renderD%u: process %d waits for process %d, which has reserved the partition\n",
				partition->node.minor, current->tgid,
				pid_nr(partition->reserver.pid));
		waiter->logged = true;
		waiter->since = jiffies;
		return enforcing;
	case AWAIT_PROOF:
		if (!enforcing)
			return partition->cleaning &&
			       time_before(jiffies, waiter->since + AUDIT_PATIENCE);
		fallthrough;
	case AWAIT_RESUME:
		return time_before(jiffies, waiter->since + AMDCLEAN_PATIENCE);
	case BUSY:
		return enforcing && !has_waited_enough(partition, waiter);
	default:
		return false;
	}
}

/* Drops amdclean_lock while it sleeps. */
static enum answer await_answer(struct amdclean_partition *partition, struct waiter *waiter)
{
	enum answer answer;
	DEFINE_WAIT(wait);

	list_add_tail(&waiter->link, &partition->waiters);
	for (;;) {
		answer = judge(partition, waiter);
		if (!keeps_waiting(partition, waiter, answer) || fatal_signal_pending(current))
			break;
		prepare_to_wait(&partition->changed, &wait, TASK_KILLABLE);
		spin_unlock(&amdclean_lock);
		schedule_timeout(AMDCLEAN_TICK);
		finish_wait(&partition->changed, &wait);
		spin_lock(&amdclean_lock);
	}
	list_del(&waiter->link);
	return answer;
}

static void blame(struct waiter *waiter, const struct amdclean_holder *holder)
{
	snprintf(waiter->why, sizeof(waiter->why), "process %d of uid %u %s",
		 pid_nr(holder->process.pid), amdclean_process_uid(&holder->process),
		 amdclean_process_alive(&holder->process) ?
			 "holds the partition" :
			 "has exited, but its /dev/kfd is still open, perhaps in a child");
}

/* Returns the error for a final answer. If that is a refusal, @waiter says why. */
static int to_error(struct amdclean_partition *partition, struct waiter *waiter, enum answer answer)
{
	switch (answer) {
	case ADMIT:
		return 0;
	case RETIRED:
		return -ESTALE;
	case SHUT:
	case ISOLATED:
		strscpy(waiter->why, partition->reason, sizeof(waiter->why));
		return answer == SHUT ? -EIO : -EACCES;
	case BUSY:
		blame(waiter, other_tenant(waiter->holder));
		return -EBUSY;
	default:
		break;
	}

	if (!amdclean_enforcing()) {
		partition->counters.unproven += partition->dirty || partition->cleaning;
		return 0;
	}
	if (list_empty(&partition->holders))
		strscpy(waiter->why, "the clean is overdue", sizeof(waiter->why));
	else
		blame(waiter, list_first_entry(&partition->holders, struct amdclean_holder, link));
	return -EBUSY;
}

/* Takes @waiter's holder, unless the caller has one for that key. */
static void enter(struct amdclean_partition *partition, struct waiter *waiter)
{
	struct amdclean_holder *holder = amdclean_holder_find(partition, waiter->holder->key);

	if (!holder) {
		swap(holder, waiter->holder);
		amdclean_holder_add(holder);
	}
	holder->calls++;
}

int amdclean_claim(struct amdclean_partition *partition, enum amdclean_holder_kind kind,
		   const void *key)
{
	struct waiter waiter = { .since = jiffies };
	enum answer answer;
	int err;

	if (!amdclean_device_cgroup_allows(partition) &&
	    amdclean_refuse(partition, -EPERM, "its device cgroup denies the partition"))
		return -EPERM;
	waiter.holder = amdclean_holder_create(partition, kind, key, current);
	if (!waiter.holder)
		return -ENOMEM;

	spin_lock(&amdclean_lock);
	answer = await_answer(partition, &waiter);
	err = fatal_signal_pending(current) ? -EINTR : to_error(partition, &waiter, answer);
	if (!err || (*waiter.why && !amdclean_enforcing()))
		enter(partition, &waiter);
	spin_unlock(&amdclean_lock);

	if (waiter.holder)
		amdclean_holder_free(waiter.holder);
	return *waiter.why ? amdclean_refuse(partition, err, waiter.why) : err;
}

int amdclean_claim_watch(struct amdclean_partition *partition, struct drm_file *file)
{
	struct drm_gem_object *witness = amdclean_witness_create(file);
	struct amdclean_holder *holder;

	if (IS_ERR(witness))
		return PTR_ERR(witness);

	spin_lock(&amdclean_lock);
	holder = amdclean_holder_find(partition, amdclean_key_of(file));
	if (holder && !holder->witness) {
		WRITE_ONCE(holder->witness, witness);
		witness = NULL;
	}
	spin_unlock(&amdclean_lock);

	if (witness)
		drm_gem_object_put(witness);
	return 0;
}

/* The holder is gone only if the partition was retired during the call. */
void amdclean_claim_end(struct amdclean_partition *partition, const void *key, bool succeeded)
{
	struct amdclean_holder *holder;
	bool unseen = false;

	spin_lock(&amdclean_lock);
	holder = amdclean_holder_find(partition, key);
	if (holder) {
		unseen = succeeded && holder->witness && !READ_ONCE(holder->followed);
		if (succeeded)
			WRITE_ONCE(holder->established, true);
		if (!--holder->calls && !holder->established)
			amdclean_holder_depart(holder);
	}
	spin_unlock(&amdclean_lock);

	if (unseen)
		amdclean_partition_shut(partition, "this amdgpu hides its jobs from the module",
					-EPROTO);
}

int amdclean_reserve(struct amdclean_partition *partition, bool reserve)
{
	struct amdclean_process process = {};
	bool reserved, busy;

	if (reserve)
		amdclean_process_get(&process, current);

	spin_lock(&amdclean_lock);
	reserved = amdclean_process_alive(&partition->reserver);
	busy = reserve && (amdclean_live_holder(partition) ||
			   (reserved && partition->reserver.mm != process.mm));
	if (!busy)
		swap(partition->reserver, process);
	amdclean_partition_announce(partition);
	spin_unlock(&amdclean_lock);

	amdclean_process_put(&process);
	return busy ? -EBUSY : 0;
}
