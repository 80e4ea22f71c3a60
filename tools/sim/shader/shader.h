/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The shader engines, as the command processor and the tests see them. */
#ifndef SIM_SHADER_H
#define SIM_SHADER_H

#include "vm.h"

#define FIRMWARE_PROCESS 0

struct tally {
	u64 begin, end; /* on the XCC's clock */
	u64 instructions, waves;
};

/* The dispatches that one fence or signal stands for. */
struct job {
	const char *source; /* "pm4", "aql" or "cleaner" */
	const void *queue; /* only compared: a queue's dispatches keep their order */
	u32 process, pasid;
	u32 running; /* dispatches that have not ended */
	u32 xccs; /* those that it was sent to */
	bool paused;
	struct tally tally[NUM_XCCS];
};

/* What only firmware can ask of a launch. */
struct firmware_launch {
	u32 first_sgpr, end_sgpr; /* the rest of the file is fenced off */
	bool after_idle; /* wait for the queue's earlier dispatches to end */
	bool releases_halt; /* once every wave has started */
};

struct launch {
	u32 xcc;
	struct vm vm;
	u32 regs[NUM_COMPUTE_REGS];
	u32 share, shares; /* run workgroup n if n % shares == share */
	bool trap; /* whatever RSRC2 says */
	u64 packet; /* the AQL packet's address */
	u64 shared_aperture, private_aperture;
	u32 scratch_bytes; /* for each lane */
	const struct firmware_launch *firmware; /* then: one group on each CU */
};

/* chip.c */
void shader_power_on(void);
void shader_power_off(void);
/* Calls options_apply() on a running GPU, from @base if that is not NULL. */
struct options;
const char *shader_set_options(const struct options *base, const char *words);
void shader_erase(void);
/* Issues about @instructions. Returns false if nothing can move. */
bool shader_run(u32 instructions);
u64 shader_clock(u32 xcc);
/* All that an XCC has done since the last call with @restart. */
struct tally shader_tally(u32 xcc, bool restart);

/* topology.c */
u32 active_cus(u32 xcc, u32 se); /* a bit for each */
u32 partition_size(void);
void set_partition_size(u32 xccs);

/* dispatch.c */
void job_dispatch(struct job *job, const struct launch *launch);
/* Ends its waves where they stand, if it has any, and logs it. */
void job_end(struct job *job);
/* Saves its waves and frees their registers, which keep their contents. */
void job_pause(struct job *job);
/* The page tables may have moved meanwhile. */
void job_resume(struct job *job, struct vm vm);
void shader_kill(u32 xcc, u32 vmid);

/* cleaner.c */
void job_dispatch_cleaner(struct job *job, u32 xcc, u64 address);

/* audit.c: in cells */
struct sim_audit audit_of(u32 process);
u64 audit_nonzero(enum sim_file file, bool with_firmware);

/* The sums of the log's start and resume lines. */
struct leak_sums {
	u64 starts, cells[SIM_FILES];
};

extern struct leak_sums leak_sums;

#endif
