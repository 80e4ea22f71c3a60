/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/**
 * DOC: The life of a partition
 *
 * A partition goes from clean to held when admission.c lets a process in, to draining when no
 * holder is alive, to cleaning when the driver has let go of them all and their jobs have ended,
 * and then back to clean, or to shut if there is no proof. Its worker does all that sleeps.
 *
 * amdclean_lock guards every partition and holder. It is never held across a call into amdgpu,
 * because the worker's own calls run into our hooks.
 */
#ifndef AMDCLEAN_PARTITION_H
#define AMDCLEAN_PARTITION_H

#include <linux/kobject.h>
#include <linux/ratelimit.h>
#include <linux/wait.h>

#include "jobs.h"
#include "tenant.h"
#include "topology.h"

/* The longest that anyone waits for a clean. */
#define AMDCLEAN_PATIENCE (120 * HZ)
/* Nothing announces that a process has died, so whoever waits looks again this often. */
#define AMDCLEAN_TICK (HZ / 10)

#define AMDCLEAN_REASON_BYTES 192

enum amdclean_state {
	AMDCLEAN_CLEAN,
	AMDCLEAN_HELD,
	AMDCLEAN_DRAINING,
	AMDCLEAN_CLEANING,
	AMDCLEAN_SHUT,
	AMDCLEAN_ISOLATED,
};

struct amdclean_counters {
	u64 claims;
	u64 cleans;
	u64 failures;
	u64 refusals;
	u64 unproven;
	u64 clean_us;
	u64 clean_jobs;
	u64 clean_rounds;
};

/**
 * struct amdclean_partition - one render node of a gfx942 GPU
 * @kobj: its directory in sysfs, and its reference count
 * @state_file: for pollers
 * @node: constant; any change makes a new partition
 * @holders: those that can still start waves
 * @departed: those that cannot, until the worker has noted their jobs
 * @jobs: of libdrm, past and present; has a lock of its own
 * @waiters: newcomers, in the order of their arrival
 * @changed: woken at each change
 * @reserver: root's verification, for as long as it is alive
 * @refused: processes that have had their wait since the last clean, by start time
 * @dirty: may hold data; a clean that starts clears this, and every claim sets it
 * @drained: no holder and no job is left; the worker sets this, and every claim clears it
 * @cleaning: a clean is under way
 * @overtaken: somebody was admitted during that clean, as happens in audit mode
 * @paused: admits no newcomer, because the GPU is about to change or we are about to unload
 * @retired: is gone, and only references keep it
 * @reason: why it is shut or isolated; a partition with none is neither
 * @counters: for sysfs
 * @log_limit: for what tenants can provoke
 * @work: the worker; the fields below are its own
 * @channel: opened on demand, and kept
 * @adopted: KFD processes that are older than the partition have become holders
 * @earlier_jobs_noted: libdrm jobs that are older than it are in @jobs
 */
struct amdclean_partition {
	struct kobject kobj;
	struct kernfs_node *state_file;
	struct amdclean_node node;

	struct list_head holders;
	struct list_head departed;
	struct amdclean_jobs jobs;
	struct list_head waiters;
	wait_queue_head_t changed;
	struct amdclean_process reserver;
	u64 refused[32];
	bool dirty;
	bool drained;
	bool cleaning;
	bool overtaken;
	bool paused;
	bool retired;
	char reason[AMDCLEAN_REASON_BYTES];
	struct amdclean_counters counters;
	struct ratelimit_state log_limit;

	struct work_struct work;
	struct amdclean_channel *channel;
	bool adopted;
	bool earlier_jobs_noted;
};

extern spinlock_t amdclean_lock;

/* It starts dirty. A kick starts its first clean. */
struct amdclean_partition *amdclean_partition_create(const struct amdclean_node *node);
/* Forgets the holders, turns the waiters away, and removes the directory. */
void amdclean_partition_retire(struct amdclean_partition *partition);
/* After that: until its libdrm jobs have ended, or @deadline. */
void amdclean_partition_await_jobs(struct amdclean_partition *partition, unsigned long deadline);
void amdclean_partition_free(struct kobject *kobj);

static inline void amdclean_partition_put(struct amdclean_partition *partition)
{
	kobject_put(&partition->kobj);
}

void amdclean_partition_shut(struct amdclean_partition *partition, const char *why, int err);
void amdclean_partition_pause(struct amdclean_partition *partition);
/* Waits, until @deadline at most, while it is draining or cleaning. Returns its state then. */
enum amdclean_state amdclean_partition_settle(struct amdclean_partition *partition,
					      unsigned long deadline);
/* Cleans anew, since the pause closed the channel and the driver may have done anything. */
void amdclean_partition_resume(struct amdclean_partition *partition);
/* Root's "clean now". Opens a shut partition if it succeeds. */
int amdclean_partition_request_clean(struct amdclean_partition *partition);

/* These three need amdclean_lock. Asking for the state lets go of dead libdrm holders. */
enum amdclean_state amdclean_partition_state(struct amdclean_partition *partition);
void amdclean_partition_announce(struct amdclean_partition *partition);
void amdclean_partition_kick(struct amdclean_partition *partition);

#endif
