// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/slab.h>

#include "channel.h"
#include "earlier.h"
#include "holder.h"
#include "main.h"
#include "partition.h"
#include "sysfs.h"
#include "trace.h"
#include "witness.h"

#define LOG_INTERVAL (60 * HZ)
#define LOG_BURST    10
/* Short, so that the worker notices when its partition is retired. */
#define JOB_PATIENCE (HZ / 4)

DEFINE_SPINLOCK(amdclean_lock);

static const char *const isolation_reasons[] = {
	[AMDCLEAN_ISOLATION_OFF] = "",
	[AMDCLEAN_ISOLATION_CLEANS] =
		"amdgpu's enforce_isolation cleans between KFD processes, and libdrm jobs are refused",
	[AMDCLEAN_ISOLATION_NO_CLEANER] =
		"amdgpu's enforce_isolation is on in a mode that does not clean: set it to 0",
	[AMDCLEAN_ISOLATION_OLD_FIRMWARE] =
		"amdgpu's enforce_isolation is on, but the MEC firmware is too old to clean: set it to 0",
	[AMDCLEAN_ISOLATION_ON_SIBLING] =
		"amdgpu's enforce_isolation is on for a part of this GPU: set all its values alike",
};

static const char *explain(int err)
{
	switch (err) {
	case -ENODATA:
		return "the receipts leave a gap after every retry";
	case -EPROTO:
		return "the receipts do not fit the chip that amdclean knows";
	case -ERANGE:
		return "no CU showed room for the cleaner's waves, so they were not launched";
	case -EHOSTUNREACH:
		return "amdgpu sends no job to one XCC, which it takes for loaded: end those who have the node open, or else unbind the GPU and bind it again";
	case -ETIME:
	case -ETIMEDOUT:
		return "a job of the clean hung";
	case -ECANCELED:
		return "the GPU was reset during the clean";
	case -ENOENT:
		return "the render node is missing from /dev/dri";
	case -ENOMEM:
		return "there is no memory for the clean";
	case -EOPNOTSUPP:
		return "amdgpu has no compute rings: load it without num_kcq=0 or user_queue=2";
	default:
		return "amdgpu refused a call of the clean";
	}
}

enum amdclean_state amdclean_partition_state(struct amdclean_partition *partition)
{
	amdclean_holders_sweep(partition);
	if (partition->node.isolation == AMDCLEAN_ISOLATION_CLEANS)
		return AMDCLEAN_ISOLATED;
	if (*partition->reason)
		return AMDCLEAN_SHUT;
	if (amdclean_live_holder(partition))
		return AMDCLEAN_HELD;
	if (!partition->drained)
		return AMDCLEAN_DRAINING;
	return partition->dirty || partition->cleaning ? AMDCLEAN_CLEANING : AMDCLEAN_CLEAN;
}

void amdclean_partition_announce(struct amdclean_partition *partition)
{
	lockdep_assert_held(&amdclean_lock);
	wake_up_all(&partition->changed);
	if (partition->state_file)
		sysfs_notify_dirent(partition->state_file);
}

void amdclean_partition_kick(struct amdclean_partition *partition)
{
	lockdep_assert_held(&amdclean_lock);
	if (!partition->retired)
		queue_work(amdclean_wq, &partition->work);
}

void amdclean_partition_shut(struct amdclean_partition *partition, const char *why, int err)
{
	pr_err_ratelimited("renderD%u is shut: %s (error %d). Retry with amdclean --clean\n",
			   partition->node.minor, why, err);
	spin_lock(&amdclean_lock);
	snprintf(partition->reason, sizeof(partition->reason), "%s (error %d)", why, err);
	partition->counters.failures++;
	partition->dirty = true;
	amdclean_partition_announce(partition);
	spin_unlock(&amdclean_lock);
}

static void close_channel(struct amdclean_partition *partition)
{
	if (partition->channel)
		amdclean_channel_close(partition->channel);
	partition->channel = NULL;
}

static int attempt_clean(struct amdclean_partition *partition, struct amdclean_clean_report *report)
{
	struct amdclean_channel *channel = partition->channel;
	int err;

	channel = channel ?: amdclean_channel_open(&partition->node, &partition->overtaken);
	if (IS_ERR(channel))
		return PTR_ERR(channel);
	partition->channel = channel;
	err = amdclean_channel_clean(channel, report);
	if (err)
		close_channel(partition);
	return err;
}

/* A reset spoils the channel, perhaps long ago. But a job that hung is not risked again. */
static bool worth_retrying(int err)
{
	switch (err) {
	case 0:
	case -EHOSTUNREACH:
	case -EINTR:
	case -ENODATA:
	case -EPROTO:
	case -ERANGE:
	case -ETIME:
	case -ETIMEDOUT:
		return false;
	default:
		return true;
	}
}

static void clean(struct amdclean_partition *partition)
{
	struct amdclean_counters *counters = &partition->counters;
	struct amdclean_clean_report report = {};
	ktime_t start = ktime_get();
	int err = attempt_clean(partition, &report);
	u64 us;

	if (worth_retrying(err))
		err = attempt_clean(partition, &report);
	us = ktime_us_delta(ktime_get(), start);

	/* Receipts prove nothing, and fail nothing, beside another process's waves. */
	if (READ_ONCE(partition->overtaken))
		err = -EINTR;
	else if (err)
		amdclean_partition_shut(partition, explain(err), err);
	trace_amdclean_clean(partition->node.minor, err, us, report.jobs, report.rounds);

	spin_lock(&amdclean_lock);
	if (!err) {
		counters->cleans++;
		counters->clean_us = us;
		counters->clean_jobs = report.jobs;
		counters->clean_rounds = report.rounds;
		memset(partition->refused, 0, sizeof(partition->refused));
	}
	partition->cleaning = false;
	amdclean_partition_announce(partition);
	spin_unlock(&amdclean_lock);
}

static bool needs_clean(struct amdclean_partition *partition)
{
	return partition->dirty && !*partition->reason && !partition->retired;
}

/* Returns whether the partition's jobs now include all but those of its present holders. */
static bool note_jobs(struct amdclean_partition *partition)
{
	const struct amdclean_node *node = &partition->node;
	int err = 0;

	if (!partition->earlier_jobs_noted)
		err = amdclean_witness_open_files(&partition->jobs, pci_get_drvdata(node->pdev),
						  node->minor);
	partition->earlier_jobs_noted = !err;
	err = amdclean_departed_reap(partition) ?: err;
	if (err && !*partition->reason)
		amdclean_partition_shut(partition, "its jobs cannot be listed", err);
	return !err;
}

/* Returns whether to come back, because the partition waits for a job. */
static bool drain_and_clean(struct amdclean_partition *partition)
{
	bool noted = note_jobs(partition), vacant, start;
	struct dma_fence *job = amdclean_jobs_unfinished(&partition->jobs);

	spin_lock(&amdclean_lock);
	vacant = list_empty(&partition->holders);
	partition->drained = vacant && noted && !job && list_empty(&partition->departed);
	start = partition->drained && needs_clean(partition);
	if (start) {
		partition->dirty = false;
		partition->overtaken = false;
		partition->cleaning = true;
	}
	amdclean_partition_announce(partition);
	spin_unlock(&amdclean_lock);

	if (start)
		clean(partition);
	if (job && vacant)
		dma_fence_wait_timeout(job, true, JOB_PATIENCE);
	dma_fence_put(job);
	return job && vacant;
}

/* Returns whether to come back. */
static bool advance(struct amdclean_partition *partition)
{
	int exited = amdclean_earlier_update(partition);

	if (exited < 0) {
		amdclean_partition_shut(partition, "KFD's processes cannot be listed", exited);
		return false;
	}
	if (exited)
		schedule_timeout_idle(AMDCLEAN_TICK);
	return drain_and_clean(partition) || exited;
}

static void work(struct work_struct *work)
{
	struct amdclean_partition *partition = container_of(work, typeof(*partition), work);
	bool again = !READ_ONCE(partition->retired) && advance(partition), idle;

	spin_lock(&amdclean_lock);
	if (again)
		amdclean_partition_kick(partition);
	idle = partition->paused || partition->retired;
	spin_unlock(&amdclean_lock);
	if (idle)
		close_channel(partition);
}

struct amdclean_partition *amdclean_partition_create(const struct amdclean_node *node)
{
	struct amdclean_partition *partition = kzalloc(sizeof(*partition), GFP_KERNEL);
	int err;

	if (!partition)
		return ERR_PTR(-ENOMEM);
	partition->node = *node;
	pci_dev_get(node->pdev);
	INIT_LIST_HEAD(&partition->holders);
	INIT_LIST_HEAD(&partition->departed);
	amdclean_jobs_init(&partition->jobs);
	INIT_LIST_HEAD(&partition->waiters);
	init_waitqueue_head(&partition->changed);
	INIT_WORK(&partition->work, work);
	ratelimit_state_init(&partition->log_limit, LOG_INTERVAL, LOG_BURST);
	ratelimit_set_flags(&partition->log_limit, RATELIMIT_MSG_ON_RELEASE);
	partition->dirty = true;
	strscpy(partition->reason, isolation_reasons[node->isolation], sizeof(partition->reason));

	err = amdclean_sysfs_add(partition);
	if (err) {
		amdclean_partition_put(partition);
		return ERR_PTR(err);
	}
	if (node->isolation)
		pr_notice("renderD%u: %s\n", node->minor, partition->reason);
	return partition;
}

void amdclean_partition_free(struct kobject *kobj)
{
	struct amdclean_partition *partition = container_of(kobj, typeof(*partition), kobj);

	amdclean_process_put(&partition->reserver);
	amdclean_jobs_destroy(&partition->jobs);
	pci_dev_put(partition->node.pdev);
	kfree(partition);
}

void amdclean_partition_retire(struct amdclean_partition *partition)
{
	spin_lock(&amdclean_lock);
	partition->retired = true;
	amdclean_partition_announce(partition);
	spin_unlock(&amdclean_lock);

	/* One last run closes the channel. */
	queue_work(amdclean_wq, &partition->work);
	flush_work(&partition->work);
	amdclean_holders_forget(partition);
	amdclean_sysfs_remove(partition);
}

void amdclean_partition_await_jobs(struct amdclean_partition *partition, unsigned long deadline)
{
	struct dma_fence *job;

	while (time_before(jiffies, deadline) &&
	       (job = amdclean_jobs_unfinished(&partition->jobs))) {
		dma_fence_wait_timeout(job, false, JOB_PATIENCE);
		dma_fence_put(job);
	}
}

void amdclean_partition_pause(struct amdclean_partition *partition)
{
	spin_lock(&amdclean_lock);
	partition->paused = true;
	amdclean_partition_kick(partition);
	spin_unlock(&amdclean_lock);
}

/* A partition that is shut or isolated can have holders too. */
static bool settled(struct amdclean_partition *partition, enum amdclean_state *state)
{
	spin_lock(&amdclean_lock);
	*state = amdclean_partition_state(partition);
	if (amdclean_live_holder(partition))
		*state = AMDCLEAN_HELD;
	else if (!list_empty(&partition->holders) || (partition->paused && !partition->drained))
		*state = AMDCLEAN_DRAINING;
	spin_unlock(&amdclean_lock);
	return *state != AMDCLEAN_DRAINING && *state != AMDCLEAN_CLEANING;
}

enum amdclean_state amdclean_partition_settle(struct amdclean_partition *partition,
					      unsigned long deadline)
{
	enum amdclean_state state;

	while (!wait_event_killable_timeout(partition->changed, settled(partition, &state),
					    AMDCLEAN_TICK))
		if (time_after(jiffies, deadline))
			return state;
	if (settled(partition, &state))
		flush_work(&partition->work);
	return state;
}

void amdclean_partition_resume(struct amdclean_partition *partition)
{
	spin_lock(&amdclean_lock);
	partition->paused = false;
	partition->dirty = true;
	amdclean_partition_kick(partition);
	amdclean_partition_announce(partition);
	spin_unlock(&amdclean_lock);
}

int amdclean_partition_request_clean(struct amdclean_partition *partition)
{
	int err = 0;

	if (partition->node.isolation)
		return -EOPNOTSUPP;

	spin_lock(&amdclean_lock);
	if (partition->paused || amdclean_live_holder(partition)) {
		err = -EBUSY;
	} else {
		*partition->reason = '\0';
		partition->dirty = true;
		amdclean_holders_sweep(partition);
		amdclean_partition_kick(partition);
		amdclean_partition_announce(partition);
	}
	spin_unlock(&amdclean_lock);
	return err;
}
