// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/hashtable.h>
#include <linux/slab.h>

#include "fences.h"
#include "holder.h"
#include "trace.h"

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

	rcu_read_lock();
	hash_for_each_possible_rcu(holders_by_key, holder, by_key, (unsigned long)key)
		if (is_callers(holder, key) && READ_ONCE(holder->kind) == kind &&
		    READ_ONCE(holder->established))
			break;
	rcu_read_unlock();
	return holder;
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

static void free_all(struct list_head *holders)
{
	struct amdclean_holder *holder, *next;

	list_for_each_entry_safe(holder, next, holders, link)
		amdclean_holder_free(holder);
}

/* Of all who have used one file, the first stands for the rest, so that they cannot pile up. */
static bool must_stay(const struct amdclean_holder *holder)
{
	const struct amdclean_holder *earlier;

	if (!holder->witness || !holder->established)
		return false;
	list_for_each_entry(earlier, &holder->partition->departed, link)
		if (earlier == holder || earlier->witness->resv == holder->witness->resv)
			break;
	return earlier == holder && !amdclean_buffer_idle(holder->witness);
}

struct drm_gem_object *amdclean_departed_reap(struct amdclean_partition *partition)
{
	struct drm_gem_object *busy = NULL;
	struct amdclean_holder *holder, *next;
	LIST_HEAD(done);

	spin_lock(&amdclean_lock);
	list_for_each_entry_safe(holder, next, &partition->departed, link) {
		if (must_stay(holder))
			busy = holder->witness;
		else
			list_move(&holder->link, &done);
	}
	if (busy)
		drm_gem_object_get(busy);
	spin_unlock(&amdclean_lock);

	free_all(&done);
	return busy;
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

	free_all(&all);
}
