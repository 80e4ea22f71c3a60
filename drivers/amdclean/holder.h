/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A process's right to start waves on a partition. */
#ifndef AMDCLEAN_HOLDER_H
#define AMDCLEAN_HOLDER_H

#include "partition.h"

struct drm_gem_object;

enum amdclean_holder_kind {
	/* By a drm_file's VM. Each job passes the gate, so this ends with the file or the process. */
	AMDCLEAN_BY_FILE,
	/* By a kfd_process. Its queues bypass the kernel, so this ends when KFD frees it. */
	AMDCLEAN_BY_KFD,
	/* By a kfd_process that is still asking for the partitions of its checkpoint. */
	AMDCLEAN_BY_RESTORING,
	/* By a kfd_process that came from a checkpoint, and has its own names for the GPUs. */
	AMDCLEAN_BY_RESTORE,
	/* By a kfd_process that is older than the partition. The key is unknown. */
	AMDCLEAN_BY_EARLIER_KFD,
};

/**
 * struct amdclean_holder - one key, used by one address space, on one partition
 * @link: in the partition's holders or departed
 * @by_key: in a table that is read under RCU
 * @rcu: for freeing
 * @partition: outlives it
 * @key: the driver's structure, which we never look into
 * @kind: what @key is
 * @process: who claimed
 * @kfd_pid: of an earlier process: the name of its directory in KFD's sysfs
 * @witness: of a file: see witness.h
 * @recent: of a file: see jobs.h
 * @followed: the hook that notes a file's jobs has met @key
 * @calls: that were admitted and have not returned
 * @established: one of them succeeded
 */
struct amdclean_holder {
	struct list_head link;
	struct hlist_node by_key;
	struct rcu_head rcu;
	struct amdclean_partition *partition;
	const void *key;
	enum amdclean_holder_kind kind;
	struct amdclean_process process;
	pid_t kfd_pid;
	struct drm_gem_object *witness;
	struct amdclean_recent_jobs recent;
	bool followed;
	unsigned int calls;
	bool established;
};

/* @task may be NULL, for a process that has exited. */
struct amdclean_holder *amdclean_holder_create(struct amdclean_partition *partition,
					       enum amdclean_holder_kind kind, const void *key,
					       struct task_struct *task);
void amdclean_holder_free(struct amdclean_holder *holder);

/* Whether the caller holds a partition by @key already. Takes no lock. */
bool amdclean_holds(const void *key, enum amdclean_holder_kind kind);
/*
 * These note the pending jobs of the caller's file, if it holds a partition by @key. The file's
 * page tables must be locked. The first does not sleep, and returns false if the second is needed.
 */
bool amdclean_holder_note_jobs_quickly(const void *key);
int amdclean_holder_note_jobs(const void *key);
/* Once @key holds every partition that it may use. */
void amdclean_holders_mark_restored(const void *key);
/* The driver is freeing @key. Does not sleep. */
void amdclean_holders_release(const void *key);
/* Notes the jobs of the departed, and frees them. */
int amdclean_departed_reap(struct amdclean_partition *partition);
void amdclean_holders_forget(struct amdclean_partition *partition);

/* The rest needs amdclean_lock. */
void amdclean_holder_add(struct amdclean_holder *holder);
void amdclean_holder_depart(struct amdclean_holder *holder);
/* The caller's, or NULL. */
struct amdclean_holder *amdclean_holder_find(struct amdclean_partition *partition, const void *key);
struct amdclean_holder *amdclean_live_holder(struct amdclean_partition *partition);
/* Lets go of dead processes whose render node somebody else keeps open. */
void amdclean_holders_sweep(struct amdclean_partition *partition);

#endif
