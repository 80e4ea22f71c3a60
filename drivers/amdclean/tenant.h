/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Who may share a partition with whom. */
#ifndef AMDCLEAN_TENANT_H
#define AMDCLEAN_TENANT_H

#include <linux/sched.h>
#include <linux/uidgid.h>

/**
 * struct amdclean_process - a process, as it was when it came to the gate
 * @pid: pins its PID namespace too, so neither can be mistaken for a later one
 * @mm: pinned as a structure only, which delays no exit; NULL if it had exited already
 * @uid: real
 * @euid: effective, so that a set-uid program is not its caller's tenant; invalid if the
 *	  process has yet to learn its user
 * @cgroup: id of its cgroup's ancestor at cgroup_depth, or 0 if it is not that deep
 */
struct amdclean_process {
	struct pid *pid;
	struct mm_struct *mm;
	kuid_t uid;
	kuid_t euid;
	u64 cgroup;
};

void amdclean_process_get(struct amdclean_process *process, struct task_struct *task);
/* May sleep. Accepts a zeroed @process. */
void amdclean_process_put(struct amdclean_process *process);
/* False from its exit or exec on, which is before the driver lets go of it. */
bool amdclean_process_alive(const struct amdclean_process *process);
/* Whether the calling task is @process or one of its descendants. */
bool amdclean_descends_from(const struct amdclean_process *process);
bool amdclean_same_tenant(const struct amdclean_process *a, const struct amdclean_process *b);

static inline uid_t amdclean_process_uid(const struct amdclean_process *process)
{
	return from_kuid(&init_user_ns, process->uid);
}

#endif
