/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/**
 * DOC: Tasks
 *
 * A task runs its kernels over every cell of some files. A round is one job on each XCC, made of
 * the dispatches of a plan. Rounds add up until the receipts cover the files, which is sound only
 * while no other process runs on the partition.
 */
#ifndef AMDCLEAN_RUNNER_H
#define AMDCLEAN_RUNNER_H

#include "coverage.h"
#include "pm4.h"
#include "walk.h"

#define AMDCLEAN_MAX_DISPATCHES 6
#define AMDCLEAN_MAX_ROUNDS	20

/* Each job has a slice of both buffers. A task owns the program slice from AMDCLEAN_TASK_AREA. */
#define AMDCLEAN_PROGRAM_SLICE	AMDCLEAN_PROGRAM_BYTES(1)
#define AMDCLEAN_RECEIPTS_SLICE AMDCLEAN_RECEIPTS_BYTES(1)
#define AMDCLEAN_RECEIPTS_ROOM	(AMDCLEAN_RECEIPTS_SLICE - 128) /* the gauge has the rest */
#define AMDCLEAN_TASK_AREA	0x1000
#define AMDCLEAN_CODE_ALIGNMENT 256

struct amdclean_kernel {
	const u32 *code;
	u32 bytes;
};

#define AMDCLEAN_KERNEL(name) { amdclean_##name##_hex, sizeof(amdclean_##name##_hex) }

struct amdclean_plan {
	u32 count;
	u8 shapes[AMDCLEAN_MAX_DISPATCHES];
};

/* What every kernel starts from; shaders/receipt.inc has the other side. */
struct amdclean_wave_args {
	u64 receipts_va;
	u64 arrivals_va;
	u32 goal;
	u32 polls;
	u32 nonce;
};

#define AMDCLEAN_NONCE_SGPR (offsetof(struct amdclean_wave_args, nonce) / 4)

/* One dispatch of one job. @receipts is an offset into that buffer. */
struct amdclean_dispatch {
	enum amdclean_shape_id id;
	const struct amdclean_shape *shape;
	u32 job;
	u32 index;
	u32 groups;
	u32 receipts;
};

struct amdclean_runner;

/**
 * struct amdclean_task - what to run, and how to read the result
 * @files: a bit for each enum amdclean_file that must end up covered
 * @first: the plan of the first round
 * @retry: the plan of the others
 * @waves_arrive: the rendezvous counts waves, not workgroups
 * @replays: its kernels take the nonce from AMDCLEAN_NONCE_SGPR, so a job can be used again
 * @receipt_bytes: room that one workgroup of a shape needs
 * @prepare: adds the code and its arguments to a launch that has the shape already
 * @collect: reads a dispatch's receipts, by amdclean_runner_accept(), and marks what they earn
 */
struct amdclean_task {
	u32 files;
	struct amdclean_plan first;
	struct amdclean_plan retry;
	bool waves_arrive;
	bool replays;
	u32 (*receipt_bytes)(const struct amdclean_shape *shape);
	int (*prepare)(struct amdclean_runner *runner, const struct amdclean_dispatch *dispatch,
		       const struct amdclean_wave_args *args, struct amdclean_launch *launch);
	int (*collect)(struct amdclean_runner *runner, const struct amdclean_dispatch *dispatch);
};

/* @built is the plan whose first round the jobs hold; their nonce is dword @nonce_dword. */
struct amdclean_runner {
	struct amdclean_gpu *gpu;
	struct amdclean_coverage *coverage;
	struct amdclean_walk walk;
	u32 rounds;
	u32 xccs_this_round;
	u8 xcc_of_job[AMDCLEAN_MAX_XCCS];
	struct amdclean_dispatch dispatches[AMDCLEAN_MAX_XCCS][AMDCLEAN_MAX_DISPATCHES];
	const struct amdclean_plan *built;
	struct amdclean_ib ibs[AMDCLEAN_MAX_XCCS];
	u32 nonce_dword;
	u32 packets[320];
};

int amdclean_runner_init(struct amdclean_runner *runner, struct amdclean_gpu *gpu,
			 struct amdclean_coverage *coverage);
/* Adds to the coverage. Returns -ENODATA if the task's files still have a gap in the end. */
int amdclean_runner_run(struct amdclean_runner *runner, const struct amdclean_task *task);
/* Returns the index of the wave's CU, or an error of amdclean_receipt_decode(). */
int amdclean_runner_accept(struct amdclean_runner *runner, const struct amdclean_dispatch *dispatch,
			   const struct amdclean_receipt *receipt, struct amdclean_wave *wave);

#endif
