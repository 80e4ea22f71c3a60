// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A queue's work in flight. */
#include <stdlib.h>
#include <string.h>

#include "cp.h"

/* SH_MEM_BASES, as amdgpu sets it for the VMIDs of its own rings. */
#define DRM_APERTURES 0x20001000

struct task *task_new(struct queue *q, const char *source, u32 process, u32 pasid)
{
	struct task *task = zalloc(sizeof(*task)), **link = &q->tasks;

	tasks_close(q);
	task->job =
		(struct job){ .source = source, .queue = q, .process = process, .pasid = pasid };
	while (*link)
		link = &(*link)->next;
	*link = task;
	return task;
}

struct task *task_current(struct queue *q, u32 pasid)
{
	u32 process = vm_process(queue_vm(q));
	struct task *task;

	for (task = q->tasks; task; task = task->next)
		if (task->open && task->job.process == process)
			return task;
	task = task_new(q, "pm4", process, pasid);
	task->open = true;
	return task;
}

bool tasks_running(const struct queue *q)
{
	for (const struct task *task = q->tasks; task; task = task->next)
		if (task->job.running)
			return true;
	return false;
}

void tasks_close(struct queue *q)
{
	for (struct task *task = q->tasks; task; task = task->next)
		task->open = false;
}

static void end_oldest(struct queue *q, bool complete)
{
	struct task *task = q->tasks;

	q->tasks = task->next;
	job_end(&task->job);
	if (complete && task->complete)
		task->complete(q, task);
	free(task);
}

void tasks_retire(struct queue *q)
{
	while (q->tasks && !q->tasks->open && !q->tasks->job.running)
		end_oldest(q, true);
}

void tasks_kill(struct queue *q)
{
	while (q->tasks)
		end_oldest(q, false);
}

void tasks_pause(struct queue *q)
{
	for (struct task *task = q->tasks; task; task = task->next)
		job_pause(&task->job);
}

void tasks_resume(struct queue *q)
{
	for (struct task *task = q->tasks; task; task = task->next)
		job_resume(&task->job, q->vm);
}

struct launch queue_launch(const struct queue *q, u32 xcc)
{
	u32 apertures = q->hiq ? q->apertures : DRM_APERTURES;
	struct launch launch = {
		.xcc = xcc,
		.vm = queue_vm(q),
		.shares = 1,
		.trap = q->hiq,
		.shared_aperture = (u64)field(apertures, 16, 16) << 48,
		.private_aperture = (u64)field(apertures, 0, 16) << 48,
	};

	launch.vm.hub = GFXHUB_VM(xcc);
	memcpy(launch.regs, q->compute, sizeof(launch.regs));
	return launch;
}
