/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The command processors and copy engines: queues, and the packets in them. */
#ifndef SIM_CP_H
#define SIM_CP_H

#include "options.h"
#include "shader/shader.h"

#define NUM_AIDS  4
#define NUM_SDMAS 16

enum queue_kind {
	QUEUE_FREE,
	QUEUE_PM4,
	QUEUE_AQL,
	QUEUE_SDMA
};

enum progress {
	IDLE,
	STALLED,
	ADVANCED
};

struct queue;

struct ib {
	struct vm vm;
	u64 va;
	u32 left; /* dwords */
};

/* Work that a queue has begun and not yet reported. */
struct task {
	struct task *next;
	struct job job;
	bool open; /* more dispatches may join it */

	/* For an AQL packet: what its end does */
	void (*complete)(struct queue *q, const struct task *task);
	u64 packet, signal, began;
};

struct queue {
	enum queue_kind kind;
	u32 engine; /* XCC or SDMA instance */
	u32 slot; /* ME, pipe and queue as an interrupt names them */
	u32 doorbell; /* dword index */
	struct vm vm;
	u64 base, size; /* bytes */
	u64 rptr, wptr; /* bytes; take them modulo size */
	u64 rptr_addr;
	struct ib ib[2];
	u32 depth; /* of ib[] */
	u32 compute[NUM_COMPUTE_REGS];
	struct task *tasks; /* oldest first */
	bool packet_begun; /* the AQL packet or cleaner packet at hand */
	bool flushing; /* the PM4 packet at hand waits for idle */

	/* KFD's queues only */
	struct queue *hiq;
	u64 mqd;
	u32 pasid, process;
	u32 apertures; /* SH_MEM_BASES */
	bool isolated;
	u64 waiting_since; /* for its process's turn */
	u32 saved_as; /* not 0 while it is unmapped with work in flight */

	/* HIQs only */
	u32 vmid_mask;
	u32 running_process;
	u64 turn_began; /* 0 until the cleaner is done */
};

/* queue.c */
extern struct queue queues[];
extern u32 num_queues;
#define for_each_queue(q)                                            \
	for (struct queue *q = queues; q < queues + num_queues; q++) \
		if (q->kind != QUEUE_FREE)

struct queue *queue_new(enum queue_kind kind, u32 engine, u32 doorbell);
struct queue *queue_from_hqd(u32 xcc, u32 slot, const u32 *hqd);
struct queue *queue_from_mqd(u32 xcc, u32 slot, const u32 *mqd);
void queue_free(struct queue *q);
void queue_drop(u32 doorbell);
void queues_reset(void);
void queue_ring(struct queue *q, u64 value);
void doorbell_write(u32 index, u64 value);
struct vm queue_vm(const struct queue *q);
u64 queue_pending(struct queue *q);
bool queue_has_work(struct queue *q);
u32 queue_peek(const struct queue *q, u32 index);
void queue_consume(struct queue *q, u32 dwords);
void queue_call(struct queue *q, u32 vmid, u64 va, u32 dwords);
bool compare(u32 function, u64 value, u64 reference);
enum progress queues_run(void);

/* task.c */
struct task *task_new(struct queue *q, const char *source, u32 process, u32 pasid);
/* The open task of the process whose packet is at hand. */
struct task *task_current(struct queue *q, u32 pasid);
bool tasks_running(const struct queue *q);
void tasks_close(struct queue *q);
void tasks_retire(struct queue *q);
void tasks_kill(struct queue *q);
void tasks_pause(struct queue *q);
void tasks_resume(struct queue *q);
/* What the queue adds to a launch's registers. */
struct launch queue_launch(const struct queue *q, u32 xcc);

/* pm4.c, aql.c, sdma.c: one packet a call */
enum progress pm4_step(struct queue *q);
enum progress aql_step(struct queue *q);
enum progress sdma_step(struct queue *q);
struct queue *sdma_queue(u32 engine, u32 doorbell, const u32 *rb);

/* hws.c */
void hws_set_resources(struct queue *q, const u32 *p);
void hws_map_queue(struct queue *kiq, const u32 *p);
void hws_unmap_queues(struct queue *q, const u32 *p);
void hws_run_list(struct queue *hiq, const u32 *p);
void hws_run_cleaner(struct queue *q, u32 first_xcc, u32 count);

/* isolation.c */
bool isolation_admits(struct queue *q);
void isolation_note_job(u32 xcc);

#endif
