// SPDX-License-Identifier: GPL-2.0 OR MIT
/* HSA queues. One AQL queue feeds every XCC of its partition. */
#include "device/device.h"

enum packet_type {
	VENDOR,
	INVALID,
	KERNEL_DISPATCH,
	BARRIER_AND,
	AGENT_DISPATCH,
	BARRIER_OR
};

#define PACKET_SIZE    64
#define HEADER_BARRIER BIT(8)
#define VENDOR_PM4_IB  1

/* Dwords of a packet */
#define PKT_GROUP_SIZE	  1
#define PKT_GRID_SIZE	  3
#define PKT_PRIVATE_BYTES 6
#define PKT_LDS_BYTES	  7
#define PKT_KERNEL	  8
#define PKT_KERNARG	  10
#define PKT_DEPENDENCIES  2
#define PKT_SIGNAL	  14

/* Dwords of a kernel descriptor */
#define KD_ENTRY      4
#define KD_RSRC3      11
#define KD_RSRC1      12
#define KD_RSRC2      13
#define KD_PROPERTIES 14

/* A kernel with preloaded arguments begins with code for firmware that cannot preload. */
#define PRELOAD_SKIP 256

#define RSRC2_LDS_SIZE	    (0x1ff << 15)
#define DISPATCH_IN_THREADS 0x25 /* enable, from zero, sizes count threads */

/* Bytes of a signal, and of the queue structure that holds the read pointer */
#define SIGNAL_VALUE	 8
#define SIGNAL_MAILBOX	 16
#define SIGNAL_EVENT	 24
#define SIGNAL_START	 32
#define SIGNAL_END	 40
#define QUEUE_READ_INDEX 128

static u64 packet_va(const struct queue *q, u64 position)
{
	return q->base + position % q->size;
}

static void complete_signal(struct queue *q, u64 signal, u64 began)
{
	u64 mailbox = vm_read64(q->vm, signal + SIGNAL_MAILBOX);
	u32 event = vm_read32(q->vm, signal + SIGNAL_EVENT);

	vm_write64(q->vm, signal + SIGNAL_START, began);
	vm_write64(q->vm, signal + SIGNAL_END, gpu_clock());
	vm_add64(q->vm, signal + SIGNAL_VALUE, -1);
	if (mailbox) {
		vm_write64(q->vm, mailbox, event);
		irq_end_of_pipe(q, event);
	}
}

/* Kernels read their packet, so its place in the ring is given back only now. */
static void complete_packet(struct queue *q, const struct task *task)
{
	vm_write32(q->vm, packet_va(q, task->packet), INVALID);
	vm_write64(q->vm, q->rptr_addr, task->packet / PACKET_SIZE + 1);
	if (task->signal)
		complete_signal(q, task->signal, task->began);
}

static bool barrier_open(const struct queue *q, const u32 *p, bool any)
{
	int waiting = 0, done = 0;

	for (int i = 0; i < 5; i++) {
		u64 signal = pair(p + PKT_DEPENDENCIES + 2 * i);

		if (signal && vm_read64(q->vm, signal + SIGNAL_VALUE))
			waiting++;
		else if (signal)
			done++;
	}
	return !waiting || (any && done);
}

/* The descriptor picks, bit by bit, which values fill the first SGPRs. Arguments may follow. */
static void set_user_data(struct queue *q, const u32 *p, u32 properties)
{
	const struct {
		u64 value;
		u32 dwords;
	} inputs[] = {
		{ 0, 4 }, /* scratch buffer: gfx942 has no use for it */
		{ packet_va(q, q->rptr), 2 },
		{ q->rptr_addr - QUEUE_READ_INDEX, 2 },
		{ pair(p + PKT_KERNARG), 2 },
		{ q->rptr / PACKET_SIZE, 2 },
		{ 0, 2 }, /* flat scratch: likewise */
		{ p[PKT_PRIVATE_BYTES], 1 },
	};
	u32 *data = &q->compute[COMPUTE_USER_DATA], used = 0, preload = field(properties, 16, 7);

	for (size_t i = 0; i < ARRAY_SIZE(inputs); i++)
		for (u32 n = 0; properties & BIT(i) && n < inputs[i].dwords; n++)
			data[used++] = n < 2 ? inputs[i].value >> 32 * n : 0;
	if (used + preload > NUM_USER_DATA)
		fatal("process %u: a kernel wants %u user SGPRs", q->process, used + preload);
	vm_read(q->vm, pair(p + PKT_KERNARG) + 4 * field(properties, 23, 9), data + used,
		4 * preload);
}

/* Turns the packet into the registers that DISPATCH_DIRECT would have used. */
static void set_registers(struct queue *q, const u32 *p)
{
	u64 kernel = pair(p + PKT_KERNEL), entry;
	u32 kd[16], *r = q->compute;

	if (p[PKT_LDS_BYTES] > CU_LDS_BYTES)
		fatal("process %u: a kernel wants %u bytes of LDS", q->process, p[PKT_LDS_BYTES]);
	vm_read(q->vm, kernel, kd, sizeof(kd));
	for (int i = 0; i < 3; i++) {
		r[COMPUTE_DIM_X + i] = p[PKT_GRID_SIZE + i];
		r[COMPUTE_NUM_THREAD_X + i] = field(pair(p + PKT_GROUP_SIZE), 16 * i, 16);
	}
	entry = kernel + pair(kd + KD_ENTRY) + (field(kd[KD_PROPERTIES], 16, 7) ? PRELOAD_SKIP : 0);
	set_pair(&r[COMPUTE_PGM_LO], entry >> 8);
	r[COMPUTE_DISPATCH_INITIATOR] = DISPATCH_IN_THREADS;
	r[COMPUTE_PGM_RSRC1] = kd[KD_RSRC1];
	r[COMPUTE_PGM_RSRC2] =
		(kd[KD_RSRC2] & ~RSRC2_LDS_SIZE) | div_round_up(p[PKT_LDS_BYTES], 512) << 15;
	r[COMPUTE_PGM_RSRC3] = kd[KD_RSRC3];
	set_user_data(q, p, kd[KD_PROPERTIES]);
}

/* Each XCC has a descriptor of the queue, with its own CU masks and its share of the groups. */
static void dispatch(struct queue *q, const u32 *p, struct job *job)
{
	u32 stride = vm_read32(q->hiq->vm, q->mqd + 4 * MQD_STRIDE);

	set_registers(q, p);
	for (u32 i = 0; i < partition_size(); i++) {
		struct launch launch = queue_launch(q, q->hiq->engine + i);
		u64 mqd = q->mqd + i * stride;

		vm_read(q->hiq->vm, mqd + 4 * (MQD_COMPUTE + COMPUTE_SE0_CUS),
			&launch.regs[COMPUTE_SE0_CUS], 4 * (COMPUTE_SE3_CUS + 1 - COMPUTE_SE0_CUS));
		launch.share = vm_read32(q->hiq->vm, mqd + 4 * MQD_LOGICAL_XCC);
		launch.shares = partition_size();
		launch.packet = packet_va(q, q->rptr);
		if (launch.regs[COMPUTE_PGM_RSRC2] & RSRC2_SCRATCH)
			launch.scratch_bytes = round_up(p[PKT_PRIVATE_BYTES], 16);
		job_dispatch(job, &launch);
	}
}

enum progress aql_step(struct queue *q)
{
	u32 p[PACKET_SIZE / 4], type;
	struct task *task;

	if (queue_pending(q))
		return pm4_step(q);
	if (q->rptr >= q->wptr)
		return IDLE;
	/* The producer writes the header last. */
	type = field(vm_read32(q->vm, packet_va(q, q->rptr)), 0, 8);
	if (type == INVALID)
		return STALLED;
	vm_read(q->vm, packet_va(q, q->rptr), p, sizeof(p));
	if (p[0] & HEADER_BARRIER && tasks_running(q))
		return STALLED;

	if (type == BARRIER_AND || type == BARRIER_OR) {
		if (!barrier_open(q, p, type == BARRIER_OR))
			return STALLED;
	} else if (type == VENDOR && field(p[0], 16, 8) == VENDOR_PM4_IB) {
		/* Seen twice: to enter the buffer, and to retire the packet. */
		q->packet_begun = !q->packet_begun;
		if (q->packet_begun) {
			queue_call(q, 0, pair(p + 2), field(p[4], 0, 20));
			return ADVANCED;
		}
	} else if (type != KERNEL_DISPATCH) {
		fatal("process %u: unknown AQL packet %#010x", q->process, p[0]);
	}

	trace(1, "process %u: aql %#010x", q->process, p[0]);
	task = task_new(q, "aql", q->process, q->pasid);
	task->complete = complete_packet;
	task->packet = q->rptr;
	task->signal = pair(p + PKT_SIGNAL);
	task->began = gpu_clock();
	if (type == KERNEL_DISPATCH)
		dispatch(q, p, &task->job);
	q->rptr += PACKET_SIZE;
	return ADVANCED;
}
