// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The firmware's scheduler. A KIQ maps amdgpu's rings and KFD's HIQ; the HIQ
 * takes run lists, which map processes and their queues.
 */
#include "cp.h"
#include "pm4.h"

#define ENGINE_HIQ	    1
#define NO_UPDATE_RPTR	    BIT(27)
#define EXEC_CLEANER_SHADER BIT(17)
#define SELECT_DOORBELL	    0
#define SELECT_PASID	    1
#define ACTION_RESET	    1

struct process {
	u32 pasid, vmid, apertures;
	u64 page_table;
	bool isolated;
};

static u64 cleaner_shader[NUM_XCCS];

void hws_set_resources(struct queue *q, const u32 *p)
{
	if (field(p[1], 29, 3) == ENGINE_HIQ)
		q->vmid_mask = field(p[1], 0, 16);
	else
		cleaner_shader[q->engine] = pair(p + 4) << 8;
}

void hws_run_cleaner(struct queue *q, u32 first_xcc, u32 count)
{
	struct task *task = task_new(q, "cleaner", FIRMWARE_PROCESS, 0);

	/* With old firmware amdgpu registers no shader, yet KFD still asks. */
	for (u32 xcc = first_xcc; xcc < first_xcc + count; xcc++)
		if (cleaner_shader[xcc])
			job_dispatch_cleaner(&task->job, xcc, cleaner_shader[xcc]);
}

void hws_map_queue(struct queue *kiq, const u32 *p)
{
	u32 slot = field(p[1], 13, 3) << 4 | (field(p[1], 18, 2) + 1) << 2 | field(p[1], 16, 2);
	u32 mqd[MQD_DWORDS];

	vm_read(kiq->vm, pair(p + 3), mqd, sizeof(mqd));
	/* Every XCC of a partition gets the same HIQ. The first acts for all. */
	if (field(p[1], 26, 3) == ENGINE_HIQ && mqd[MQD_HQD + HQD_PQ_CONTROL] & NO_UPDATE_RPTR)
		return;
	queue_from_mqd(kiq->engine, slot, mqd);
}

/*
 * Each new run list unmaps all queues first. An idle one goes back into its descriptor. One with
 * work in flight stays here, and its descriptor gets the number that it is saved as.
 */
static void save_queue(struct queue *q)
{
	static u32 saves;
	struct vm vm = q->hiq->vm;

	if (q->kind == QUEUE_SDMA) {
		if (q->depth)
			fatal("pasid %u: preemption inside an SDMA buffer is not modelled",
			      q->pasid);
		vm_write64(vm, q->mqd + 4 * SDMA_RB_RPTR, q->rptr);
	} else if (q->tasks || q->depth || q->packet_begun) {
		if (tasks_running(q))
			note("preempt process=%u", q->process);
		tasks_pause(q);
		q->saved_as = ++saves;
		vm_write32(vm, q->mqd + 4 * MQD_SAVED_AS, q->saved_as);
		return;
	} else if (q->kind == QUEUE_PM4) {
		vm_write32(vm, q->mqd + 4 * (MQD_HQD + HQD_PQ_RPTR), q->rptr % q->size / 4);
		vm_write(vm, q->mqd + 4 * MQD_COMPUTE, q->compute, sizeof(q->compute));
	}
	queue_free(q);
}

/* Firmware is never told that a queue has gone. Its descriptor is freed, and soon used again. */
static void forget_destroyed_queues(void)
{
	for_each_queue(q) {
		const u32 *saved_as;

		if (!q->saved_as)
			continue;
		saved_as = vm_translate(q->hiq->vm, q->mqd + 4 * MQD_SAVED_AS, false);
		if (!saved_as || *saved_as != q->saved_as)
			queue_free(q);
	}
}

void hws_unmap_queues(struct queue *from, const u32 *p)
{
	u32 select = field(p[1], 4, 2);

	if (select == SELECT_DOORBELL) {
		queue_drop(field(p[2], 2, 26));
		return;
	}
	for_each_queue(q) {
		if (q->hiq != from || q->saved_as ||
		    (select == SELECT_PASID && q->pasid != field(p[2], 0, 16)))
			continue;
		if (field(p[1], 0, 2) == ACTION_RESET)
			tasks_kill(q);
		save_queue(q);
	}
}

static struct queue *saved_queue(u64 mqd, u32 doorbell)
{
	for_each_queue(q)
		if (q->saved_as && q->mqd == mqd && q->doorbell == doorbell)
			return q;
	return NULL;
}

static struct queue *load_queue(struct queue *hiq, const u32 *p)
{
	u32 mqd[MQD_DWORDS], target;

	if (field(p[1], 2, 2) || field(p[1], 26, 3)) {
		vm_read(hiq->vm, pair(p + 3), mqd, 4 * (SDMA_MQD_ENGINE + 1));
		target = hiq->engine * (NUM_SDMAS / NUM_XCCS) + mqd[SDMA_MQD_ENGINE];
		return sdma_queue(target % NUM_SDMAS, field(p[2], 2, 26), mqd);
	}
	vm_read(hiq->vm, pair(p + 3), mqd, sizeof(mqd));
	target = mqd[MQD_PM4_TARGET_XCC];
	if (target >= partition_size())
		fatal("a queue asks for XCC %u of %u", target, partition_size());
	return queue_from_mqd(hiq->engine + target, 0, mqd);
}

static void map_user_queue(struct queue *hiq, const struct process *process, const u32 *p)
{
	struct queue *q = saved_queue(pair(p + 3), field(p[2], 2, 26)) ?: load_queue(hiq, p);

	q->hiq = hiq;
	q->mqd = pair(p + 3);
	q->pasid = process->pasid;
	q->apertures = process->apertures;
	q->isolated = process->isolated;
	q->vm.vmid = process->vmid;
	q->vm.root = process->page_table;
	for (u32 i = 0; i < q->depth; i++)
		q->ib[i].vm = q->vm;
	q->process = vm_process(q->vm);
	if (q->kind == QUEUE_AQL && !q->saved_as)
		q->rptr = 64 * vm_read64(q->vm, q->rptr_addr);
	q->saved_as = 0;
	/* Doorbells rung while the queue was unmapped are lost. */
	queue_ring(q, vm_read64(q->vm, pair(p + 5)));
}

static u32 next_vmid(u32 mask, u32 vmid)
{
	if (!mask)
		fatal("a run list came before SET_RESOURCES");
	do {
		vmid = (vmid + 1) % 16;
	} while (!(mask & BIT(vmid)));
	return vmid;
}

void hws_run_list(struct queue *hiq, const u32 *list)
{
	u64 va = pair(list + 1), end = va + 4 * field(list[3], 0, 20);
	struct process process = {};
	u32 p[32], len;

	forget_destroyed_queues();
	for (; va < end; va += 4 * len) {
		len = field(vm_read32(hiq->vm, va), 16, 14) + 2;
		if (len > ARRAY_SIZE(p))
			fatal("run list packet of %u dwords", len);
		vm_read(hiq->vm, va, p, 4 * len);

		switch (field(p[0], 8, 8)) {
		case PM4_MAP_PROCESS:
			process.pasid = field(p[1], 0, 16);
			process.vmid = next_vmid(hiq->vmid_mask, process.vmid);
			process.page_table = pair(p + 2);
			process.apertures = p[4];
			process.isolated = p[1] & EXEC_CLEANER_SHADER;
			trace(1, "xcc %u: map pasid %#x to vmid %u, cleaner %d", hiq->engine,
			      process.pasid, process.vmid, process.isolated);
			break;
		case PM4_MAP_QUEUES:
			map_user_queue(hiq, &process, p);
			break;
		case PM4_RUN_LIST: /* an oversubscribed list loops back to its start */
			return;
		default:
			fatal("unknown run list packet %#010x", p[0]);
		}
	}
}
