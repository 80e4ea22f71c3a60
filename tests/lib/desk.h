/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/**
 * DOC: The desk
 *
 * core/ and the tool's verification on the simulator, with no VM. The desk stands in for amdgpu:
 * it has the buffers, and places jobs on rings by the DRM scheduler's rule.
 */
#ifndef DESK_H
#define DESK_H

#include "clean.h"
#include "harness.h"
#include "verify/verify.h"

#define DESK_RINGS    (SIM_XCCS * SIM_RINGS)
#define DESK_CONTEXTS 4095
#define DESK_MIN_CUS  4
/* Of a verification with our cleaner. */
#define DESK_CLEANING_STEP 2

/**
 * struct desk - one partition
 * @gpu: as core/ sees it
 * @load: of each ring; a test may add other processes' entities
 * @hasty: some jobs end before the next is submitted
 * @contexts: the ring of each entity plus one, or 0
 * @in_use: of @contexts
 * @process: the last one started
 * @step: of the verification under way, from 1
 * @jobs: submitted so far
 * @hangs: how often a job of ours never ended, so that amdgpu would have reset the GPU
 * @written: bytes written to the program buffer so far
 * @tamper: if set, may change what is written to the program buffer
 * @drop: if set, says whether a job is to be ended without running
 * @firmware: the code that the firmware's cleaner runs; at first our drop-in
 * @firmware_bytes: its size
 * @leaked: by the simulator's audit, the cells that the last verification's cleaner left unwiped
 */
struct desk {
	struct amdclean_gpu gpu;
	u32 load[DESK_RINGS];
	bool hasty;
	u8 contexts[DESK_CONTEXTS][AMDCLEAN_ENTITIES_PER_CONTEXT];
	bool in_use[DESK_CONTEXTS];
	u32 process;
	u32 step;
	u32 jobs;
	u32 hangs;
	u32 written;
	void (*tamper)(struct desk *desk, u32 offset, u32 *dwords, u32 count);
	bool (*drop)(struct desk *desk, u32 xcc);
	const u32 *firmware;
	u32 firmware_bytes;
	u64 leaked;
};

/* A new GPU, whose first partition has @xccs XCCs of @cus CUs. @format gives more options. */
struct desk *desk_new(u32 xccs, u32 cus, const char *format, ...)
	__attribute__((format(printf, 3, 4)));
/* Later jobs are another process's, with fresh buffers and none of the last one's contexts. */
void desk_next_process(struct desk *desk);

/* A process is killed with @jobs queued, which its ring's load keeps for good. */
void desk_kill_backlog(struct desk *desk, u32 jobs);

/* Runs @desk->firmware on every XCC. */
void desk_run_firmware(struct desk *desk);
/* As amdclean --verify. CLEANER_DRIVER is desk_run_firmware(). */
const struct outcome *desk_verify(struct desk *desk, enum cleaner cleaner);
/* Plants canaries wherever they will go. */
void desk_soil(struct desk *desk);
/* By the simulator's audit: the non-zero cells that @process wrote, and that are still there. */
u64 desk_cells_of(u32 process);

#endif
