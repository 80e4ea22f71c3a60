// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * KFD's processes under enforce_isolation: one at a time has the partition. When firmware runs its
 * cleaner is not public. Here it does so whenever the partition changes hands.
 */
#include "cp.h"

/* Long, since a change of hands takes the host a while. */
#define TURN_TICKS (1000 * TICKS_PER_MS)

static bool competes(struct queue *q, const struct queue *hiq)
{
	return q->hiq == hiq && q->kind != QUEUE_SDMA && !q->saved_as && queue_has_work(q);
}

static bool must_wait(const struct queue *q)
{
	const struct queue *hiq = q->hiq;
	bool turn_is_over = hiq->turn_began && gpu_clock() - hiq->turn_began > TURN_TICKS;

	for_each_queue(other) {
		if (!competes(other, hiq))
			continue;
		if (other->process == hiq->running_process ?
			    !turn_is_over :
			    other->waiting_since && other->waiting_since < q->waiting_since)
			return true;
	}
	return false;
}

static void hand_over(struct queue *hiq, u32 process)
{
	for_each_queue(q)
		if (q->hiq == hiq)
			tasks_pause(q);
	hiq->running_process = process;
	hiq->turn_began = 0;
	hws_run_cleaner(hiq, hiq->engine, partition_size());
}

bool isolation_admits(struct queue *q)
{
	struct queue *hiq = q->hiq;

	if (!hiq || q->kind == QUEUE_SDMA)
		return true;
	if (!q->isolated) {
		hiq->running_process = q->process;
		return true;
	}

	if (q->process != hiq->running_process) {
		q->waiting_since = q->waiting_since ?: gpu_clock();
		if (tasks_running(hiq) || must_wait(q))
			return false;
		hand_over(hiq, q->process);
	}
	if (tasks_running(hiq))
		return false;
	hiq->turn_began = hiq->turn_began ?: gpu_clock();
	q->waiting_since = 0;
	return true;
}

/* A job on one of amdgpu's own rings takes the partition from KFD's last process. */
void isolation_note_job(u32 xcc)
{
	for_each_queue(q)
		if (q->vmid_mask && xcc - q->engine < partition_size())
			q->running_process = 0;
}
