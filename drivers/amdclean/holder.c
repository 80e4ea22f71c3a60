// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/hashtable.h>
#include <linux/slab.h>

#include "holder.h"
#include "trace.h"
#include "witness.h"

/* Every job reads it twice, so under the kind of RCU that needs no call. */
static DEFINE_HASHTABLE(holders_by_key, 8);

struct amdclean_holder *amdclean_holder_create(struct amdclean_partition *partition,
					       enum amdclean_holder_kind kind, const void *key,
					       struct task_struct *task)
{
	struct amdclean_holder *holder = kzalloc(sizeof(*holder), GFP_KERNEL_ACCOUNT);

	if (!holder)
		return NULL;
	holder->partition = partition;
	holder->kind = kind;
	holder->key = key;
	holder->process.uid = INVALID_UID;
	if (task)
		amdclean_process_get(&holder->process, task);
	/* CRIU restores everybody's processes as root, and gives them their uids afterwards. */
	if (kind == AMDCLEAN_BY_RESTORING)
		holder->process.euid = INVALID_UID;
	return holder;
}

void amdclean_holder_free(struct amdclean_holder *holder)
{
	amdclean_recent_jobs_destroy(&holder->recent);
	if (holder->witness)
		drm_gem_object_put(holder->witness);
	amdclean_process_put(&holder->process);
	kfree_rcu(holder, rcu);
}

void amdclean_holder_add(struct amdclean_holder *holder)
{
	struct amdclean_partition *partition = holder->partition;

	list_add_tail(&holder->link, &partition->holders);
	hash_add_rcu(holders_by_key, &holder->by_key, (unsigned long)holder->key);
	partition->dirty = true;
	partition->drained = false;
	WRITE_ONCE(partition->overtaken, true);
	partition->counters.claims++;
	trace_amdclean_claim(partition->node.minor, pid_nr(holder->process.pid),
			     amdclean_process_uid(&holder->process));
	amdclean_partition_announce(partition);
}

void amdclean_holder_depart(struct amdclean_holder *holder)
{
	struct amdclean_partition *partition = holder->partition;

	hash_del_rcu(&holder->by_key);
	list_move_tail(&holder->link, &partition->departed);
	trace_amdclean_release(partition->node.minor, pid_nr(holder->process.pid),
			       amdclean_process_uid(&holder->process));
	amdclean_partition_kick(partition);
}

/* A key that was inherited or passed on is no claim: the address space must match too. */
static bool is_callers(const struct amdclean_holder *holder, const void *key)
{
	return holder->key == key && holder->process.mm == current->mm;
}

bool amdclean_holds(const void *key, enum amdclean_holder_kind kind)
{
	struct amdclean_holder *holder;

	rcu_read_lock_sched();
	hash_for_each_possible_rcu(holders_by_key, holder, by_key, (unsigned long)key)
		if (is_callers(holder, key) && READ_ONCE(holder->kind) == kind &&
		    READ_ONCE(holder->established))
			break;
	rcu_read_unlock_sched();
	return holder;
}

/* Needs RCU or amdclean_lock. A file reaches only one partition. */
static struct amdclean_holder *find_by_file(const void *key)
{
	struct amdclean_holder *holder;

	hash_for_each_possible_rcu(holders_by_key, holder, by_key, (unsigned long)key,
				   lockdep_is_held(&amdclean_lock))
		if (is_callers(holder, key) && READ_ONCE(holder->witness))
			return holder;
	return NULL;
}

bool amdclean_holder_note_jobs_quickly(const void *key)
{
	struct amdclean_holder *holder;
	bool done = true;

	rcu_read_lock_sched();
	holder = find_by_file(key);
	if (holder) {
		WRITE_ONCE(holder->followed, true);
		done = amdclean_recent_jobs_update(&holder->recent, holder->witness->resv);
	}
	rcu_read_unlock_sched();
	return done;
}

int amdclean_holder_note_jobs(const void *key)
{
	struct amdclean_partition *partition = NULL;
	struct amdclean_holder *holder;
	struct dma_resv *resv;
	int err;

	spin_lock(&amdclean_lock);
	holder = find_by_file(key);
	if (holder) {
		partition = holder->partition;
		resv = holder->witness->resv;
		kobject_get(&partition->kobj);
	}
	spin_unlock(&amdclean_lock);
	if (!partition)
		return 0;

	err = amdclean_jobs_note(&partition->jobs, resv);
	amdclean_partition_put(partition);
	return err;
}

struct amdclean_holder *amdclean_holder_find(struct amdclean_partition *partition, const void *key)
{
	struct amdclean_holder *holder;

	lockdep_assert_held(&amdclean_lock);
	hash_for_each_possible(holders_by_key, holder, by_key, (unsigned long)key)
		if (holder->partition == partition && is_callers(holder, key))
			return holder;
	return NULL;
}

struct amdclean_holder *amdclean_live_holder(struct amdclean_partition *partition)
{
	struct amdclean_holder *holder;

	lockdep_assert_held(&amdclean_lock);
	list_for_each_entry(holder, &partition->holders, link)
		if (amdclean_process_alive(&holder->process))
			return holder;
	return NULL;
}

void amdclean_holders_sweep(struct amdclean_partition *partition)
{
	struct amdclean_holder *holder, *next;

	lockdep_assert_held(&amdclean_lock);
	list_for_each_entry_safe(holder, next, &partition->holders, link)
		if (holder->kind == AMDCLEAN_BY_FILE && !amdclean_process_alive(&holder->process))
			amdclean_holder_depart(holder);
}

void amdclean_holders_mark_restored(const void *key)
{
	struct amdclean_holder *holder;

	spin_lock(&amdclean_lock);
	hash_for_each_possible(holders_by_key, holder, by_key, (unsigned long)key)
		if (holder->key == key)
			WRITE_ONCE(holder->kind, AMDCLEAN_BY_RESTORE);
	spin_unlock(&amdclean_lock);
}

void amdclean_holders_release(const void *key)
{
	struct amdclean_holder *holder;
	struct hlist_node *next;

	spin_lock(&amdclean_lock);
	hash_for_each_possible_safe(holders_by_key, holder, next, by_key, (unsigned long)key)
		if (holder->key == key)
			amdclean_holder_depart(holder);
	spin_unlock(&amdclean_lock);
}

static int note_last_jobs(struct amdclean_holder *holder)
{
	struct amdclean_jobs *jobs = &holder->partition->jobs;

	if (!holder->witness)
		return 0;
	return amdclean_jobs_note_recent(jobs, &holder->recent) ?:
		       amdclean_jobs_note(jobs, holder->witness->resv);
}

/* Any other holder has lost its process or its file, so none of its calls can be in our hooks. */
static bool any_was_dropped(struct list_head *holders)
{
	struct amdclean_holder *holder;

	list_for_each_entry(holder, holders, link)
		if (holder->witness && !holder->established)
			return true;
	return false;
}

int amdclean_departed_reap(struct amdclean_partition *partition)
{
	struct amdclean_holder *holder, *next;
	LIST_HEAD(departed);
	int err = 0;

	spin_lock(&amdclean_lock);
	list_splice_init(&partition->departed, &departed);
	spin_unlock(&amdclean_lock);

	if (any_was_dropped(&departed))
		synchronize_rcu();
	list_for_each_entry_safe(holder, next, &departed, link) {
		err = note_last_jobs(holder);
		if (err)
			break;
		list_del(&holder->link);
		amdclean_holder_free(holder);
	}

	spin_lock(&amdclean_lock);
	list_splice(&departed, &partition->departed);
	spin_unlock(&amdclean_lock);
	return err;
}

void amdclean_holders_forget(struct amdclean_partition *partition)
{
	struct amdclean_holder *holder, *next;
	LIST_HEAD(all);

	spin_lock(&amdclean_lock);
	list_for_each_entry_safe(holder, next, &partition->holders, link)
		amdclean_holder_depart(holder);
	list_splice_init(&partition->departed, &all);
	spin_unlock(&amdclean_lock);

	if (!list_empty(&all))
		synchronize_rcu();
	list_for_each_entry_safe(holder, next, &all, link) {
		note_last_jobs(holder);
		amdclean_holder_free(holder);
	}
}
