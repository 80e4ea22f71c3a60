/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The software MI300X without a VM: link $(O)/libmi300x.a and -lm.
 *
 * A process holds one GPU at a time. Whatever the model refuses (an unknown
 * opcode, packet or option, a hazard, a page fault) prints "mi300x: fatal: ..."
 * and exits with SIM_EXIT_FATAL, so fork to test a refusal.
 */
#ifndef SIM_HARNESS_H
#define SIM_HARNESS_H

#include <stdint.h>

#define SIM_XCCS       8
#define SIM_RINGS      8 /* of each XCC */
#define SIM_EXIT_FATAL 70

enum sim_file {
	SIM_VGPR,
	SIM_SGPR,
	SIM_LDS,
	SIM_FILES
};

/* Counts of 32-bit cells. SGPRs include the few cells that belong to a wave slot. */
struct sim_audit {
	uint64_t leaked[SIM_FILES]; /* other processes' non-zero cells at its first wave */
	uint64_t read[SIM_FILES]; /* such cells that its instructions have read */
	uint64_t owned[SIM_FILES]; /* non-zero cells that it wrote and that are still there */
};

struct sim_timing {
	uint64_t cycles; /* from the XCC's first launch to its last wave's end */
	uint64_t instructions; /* issued, by all its waves */
	uint64_t waves;
};

/*
 * Makes a new GPU: empty files, no mappings, no queued work, process 1.
 * @options is KEY=VALUE words between spaces, as in "mi300x --help", or "".
 * "xccs=1" is the partition size; only XCCs that get work cost any time.
 */
void sim_reset(const char *options);

/* Changes options on the running GPU, which keeps its contents. Not those that shape it. */
void sim_set(const char *options);

/* Shows host memory to every process at @address. Both are multiples of 4096. */
void sim_map(uint64_t address, void *host, uint64_t bytes);

/* Later submissions come from process @id, any number but 0. */
void sim_process(uint32_t id);

/* Queues an indirect buffer of PM4 and a fence. A ring runs its buffers in order. */
void sim_submit(uint32_t xcc, uint32_t ring, uint64_t address, uint32_t dwords);

/* Queues the firmware's cleaner, with the code at @address, on ring 0. */
void sim_submit_cleaner(uint32_t xcc, uint64_t address);

/* Runs until all work has ended (returns 0), or for about @max_cycles (returns -1). */
int sim_run(uint64_t max_cycles);

/* Drops queued work and ends all waves where they stand. The files keep their contents. */
void sim_kill(void);

/* The audit of process @id, over the whole GPU. */
struct sim_audit sim_audit(uint32_t id);

/* Non-zero cells of a file, whoever wrote them, the firmware too. */
uint64_t sim_nonzero(enum sim_file file);

/* The cycle model's figures since the last sim_mark() or sim_reset(). */
void sim_mark(void);
struct sim_timing sim_timing(uint32_t xcc);

#endif
