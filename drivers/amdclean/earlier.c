// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/pid_namespace.h>
#include <linux/sched/task.h>

#include "earlier.h"
#include "holder.h"
#include "path.h"

#define KFD_PROCESSES SYSFS_KFD "/proc"
#define COMPUTE_QUEUE 0
#define FOUND	      1

/* A directory may vanish while we walk it. */
static int unless_gone(int err)
{
	return err == -ENOENT || err == -ENODEV ? 0 : err;
}

/* Queues are in PID/queues/N, and in PID/context_N/queues/N. */
static int find_queue(const char *path, void *data)
{
	const struct amdclean_node *node = data;
	const char *name = kbasename(path);
	int gpu_id, type, err;

	if (!strcmp(name, "queues") || strstarts(name, "context_"))
		return unless_gone(amdclean_path_for_each(path, find_queue, data));
	err = amdclean_path_read_int(&gpu_id, "%s/gpuid", path) ?:
		      amdclean_path_read_int(&type, "%s/type", path);
	if (err)
		return unless_gone(err);
	return gpu_id == node->gpu_id && type == COMPUTE_QUEUE ? FOUND : 0;
}

static int adopt(struct amdclean_partition *partition, pid_t pid)
{
	struct amdclean_holder *holder;
	struct task_struct *task;

	rcu_read_lock();
	task = get_pid_task(find_pid_ns(pid, &init_pid_ns), PIDTYPE_PID);
	rcu_read_unlock();
	holder = amdclean_holder_create(partition, AMDCLEAN_BY_EARLIER_KFD, NULL, task);
	if (task)
		put_task_struct(task);
	if (!holder)
		return -ENOMEM;

	holder->kfd_pid = pid;
	spin_lock(&amdclean_lock);
	amdclean_holder_add(holder);
	spin_unlock(&amdclean_lock);
	return 0;
}

static int visit_process(const char *path, void *data)
{
	struct amdclean_partition *partition = data;
	int result = unless_gone(amdclean_path_for_each(path, find_queue, &partition->node));
	pid_t pid;

	if (result != FOUND)
		return result;
	return kstrtoint(kbasename(path), 10, &pid) ?: adopt(partition, pid);
}

/* The one after @holder, or the first. Only the worker removes them, so they stay in the list. */
static struct amdclean_holder *next_earlier(struct amdclean_partition *partition,
					    struct amdclean_holder *holder)
{
	lockdep_assert_held(&amdclean_lock);
	holder = list_prepare_entry(holder, &partition->holders, link);
	list_for_each_entry_continue(holder, &partition->holders, link)
		if (holder->kind == AMDCLEAN_BY_EARLIER_KFD)
			return holder;
	return NULL;
}

bool amdclean_has_earlier_holder(struct amdclean_partition *partition)
{
	return next_earlier(partition, NULL);
}

/* KFD removes a process's directory after it has unmapped the queues. */
static bool kfd_has_freed(pid_t pid)
{
	struct file *directory = amdclean_path_open(O_RDONLY, KFD_PROCESSES "/%d", pid);

	if (IS_ERR(directory))
		return PTR_ERR(directory) == -ENOENT;
	amdclean_path_close(directory);
	return false;
}

int amdclean_earlier_update(struct amdclean_partition *partition)
{
	struct amdclean_holder *holder, *next;
	int err = 0, exited = 0;

	if (!partition->adopted)
		err = amdclean_path_for_each(KFD_PROCESSES, visit_process, partition);
	partition->adopted = !err;

	spin_lock(&amdclean_lock);
	for (holder = next_earlier(partition, NULL); holder; holder = next) {
		bool freed;

		spin_unlock(&amdclean_lock);
		freed = kfd_has_freed(holder->kfd_pid);
		spin_lock(&amdclean_lock);

		next = next_earlier(partition, holder);
		if (freed)
			amdclean_holder_depart(holder);
		else
			exited += !amdclean_process_alive(&holder->process);
	}
	spin_unlock(&amdclean_lock);
	return err ?: exited;
}
