// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/cgroup.h>
#include <linux/cred.h>
#include <linux/module.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>

#include "parameter.h"
#include "tenant.h"

enum {
	TENANT_USER,
	TENANT_CGROUP,
	TENANT_PROCESS
};

AMDCLEAN_CHOICE(tenant, "user", "cgroup", "process");
MODULE_PARM_DESC(tenant, "who shares a partition: user (default), cgroup or process");

static unsigned int cgroup_depth = 3;

/* At depth 0 everybody would be one tenant. */
static int set_depth(const char *text, const struct kernel_param *parameter)
{
	return param_set_uint(text, parameter) ?: cgroup_depth ? 0 : -EINVAL;
}

static const struct kernel_param_ops depth_ops = { .set = set_depth, .get = param_get_uint };
module_param_cb(cgroup_depth, &depth_ops, &cgroup_depth, 0444);
MODULE_PARM_DESC(cgroup_depth, "with tenant=cgroup, the level that is a tenant (default 3)");

static u64 tenant_cgroup(struct task_struct *task)
{
	struct cgroup *cgroup = task_dfl_cgroup(task);

	while (cgroup->level > cgroup_depth)
		cgroup = cgroup_parent(cgroup);
	return cgroup->level == cgroup_depth ? cgroup_id(cgroup) : 0;
}

void amdclean_process_get(struct amdclean_process *process, struct task_struct *task)
{
	process->pid = get_task_pid(task, PIDTYPE_TGID);
	process->mm = get_task_mm(task);
	if (process->mm) {
		mmgrab(process->mm);
		mmput(process->mm);
	}

	rcu_read_lock();
	process->uid = __task_cred(task)->uid;
	process->euid = __task_cred(task)->euid;
	process->cgroup = tenant_cgroup(task);
	rcu_read_unlock();
}

void amdclean_process_put(struct amdclean_process *process)
{
	put_pid(process->pid);
	if (process->mm)
		mmdrop(process->mm);
}

bool amdclean_process_alive(const struct amdclean_process *process)
{
	return process->mm && atomic_read(&process->mm->mm_users);
}

bool amdclean_descends_from(const struct amdclean_process *process)
{
	struct task_struct *task = current;

	rcu_read_lock();
	while (task->pid && task_tgid(task) != process->pid && pid_alive(task))
		task = rcu_dereference(task->real_parent);
	task = task_tgid(task) == process->pid ? task : NULL;
	rcu_read_unlock();
	return task;
}

/* A holder that has dropped its privilege must not be joined by root. */
static bool has_changed_user(const struct amdclean_process *process)
{
	struct task_struct *task;
	bool changed;

	rcu_read_lock();
	task = pid_task(process->pid, PIDTYPE_TGID);
	changed = task && (!uid_eq(__task_cred(task)->uid, process->uid) ||
			   !uid_eq(__task_cred(task)->euid, process->euid));
	rcu_read_unlock();
	return changed;
}

static bool same_user(const struct amdclean_process *a, const struct amdclean_process *b)
{
	return uid_valid(a->euid) && uid_eq(a->uid, b->uid) && uid_eq(a->euid, b->euid) &&
	       ns_of_pid(a->pid) == ns_of_pid(b->pid) && !has_changed_user(a) &&
	       !has_changed_user(b);
}

bool amdclean_same_tenant(const struct amdclean_process *a, const struct amdclean_process *b)
{
	switch (tenant.chosen) {
	case TENANT_USER:
		return same_user(a, b);
	case TENANT_CGROUP:
		/* Outside any job's cgroup, as on a host with cgroup v1, users stay apart. */
		return a->cgroup == b->cgroup && (a->cgroup || same_user(a, b));
	default:
		return a->mm == b->mm;
	}
}
