/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The inside of an XCC. Private to this directory. */
#ifndef SIM_XCC_H
#define SIM_XCC_H

#include "pool.h"
#include "shader.h"

#define NEVER		(~0ULL)
#define CU_SIMDS	4
#define MAX_SLOTS	10
#define MAX_GROUP_WAVES 24 /* firmware's; a barrier serves 16 */
#define BARRIER_WAVES	16
#define TRAP_SGPRS	16
#define LINE_CELLS	64
#define MAX_SGPR_LINES	33 /* of the largest file, with its slots' cells */

/* Cells that belong to a wave slot. They follow the SIMD's SGPRs in its scalar file. */
enum slot_cell {
	SLOT_FLAT_SCRATCH = 0,
	SLOT_XNACK_MASK = 2,
	SLOT_M0 = 4,
	SLOT_CELLS = 6
};

/* The audit's record of a process. */
struct account;

/* Who wrote the non-zero cells among LINE_CELLS of a file: a list, mostly of one. */
struct share {
	u64 cells;
	struct account *owner;
	struct share *next;
};

/* Physical cells, which outlive their waves. */
struct file {
	u32 *cells;
	struct share *lines;
	u32 size;
	u8 kind; /* enum sim_file */
	u8 xcc;
};

/* What one wave holds on its CU. */
struct seat {
	u8 simd;
	struct range slot, vgprs, sgprs;
};

/* The free space of a CU, small enough to copy for a trial. */
struct room {
	struct pool slots[CU_SIMDS], vgprs[CU_SIMDS], sgprs[CU_SIMDS], lds;
	u8 next_simd;
};

/* When the last instructions that one s_waitcnt counter counts will have completed. */
#define VM_COUNTER_DEPTH   64
#define LGKM_COUNTER_DEPTH 16

struct counter {
	u32 issued;
	u64 done[VM_COUNTER_DEPTH];
};

enum slot_state {
	SLOT_RUNNING,
	SLOT_AT_BARRIER,
	SLOT_HALTED,
	SLOT_ENDING
};

/* A wave in its slot. */
struct slot {
	u64 ready; /* the cycle from which it may issue */
	const struct insn *insn; /* the next */
	struct code_page *code;
	struct dispatch *dispatch;
	struct group *group;
	struct simd *simd;
	u8 state, unit;
	u8 number; /* in the group */
	struct wave wave;
	struct counter vm, lgkm;
	u32 m0; /* unless it outlives the wave */
	void *scratch;
};

/* What takes one instruction at a time on a SIMD's turn. */
enum unit {
	UNIT_VALU,
	UNIT_SCALAR,
	UNIT_LDS,
	UNIT_VMEM,
	UNIT_BRANCH,
	UNIT_NONE,
	UNITS
};

struct simd {
	u8 index, waves, turn;
	struct slot *by_age[MAX_SLOTS];
	u64 unit_free[UNITS];
	struct cu *cu;
	struct file vgprs, sgprs;
	struct slot *slots;
};

struct cu {
	u8 index; /* in the XCC, where neighbours are of different SEs */
	u8 se, id; /* as HW_ID shows them */
	u8 rank; /* among the SE's active CUs: its bit in a CU mask */
	u32 groups;
	u64 lds_free, vmem_free;
	struct xcc *xcc;
	struct simd simds[CU_SIMDS];
	struct room room;
	struct file lds;
};

struct group {
	struct group *next; /* of its dispatch */
	struct dispatch *dispatch;
	struct cu *cu; /* NULL while it is saved */
	u32 id[3], size[3];
	u32 waves;
	u32 unstarted, live; /* a bit a wave; live ones include the unstarted */
	u32 at_barrier;
	u64 next_start;
	struct range lds;
	struct seat seats[MAX_GROUP_WAVES];
	struct slot *slots[MAX_GROUP_WAVES];
	struct saved_wave *saved[MAX_GROUP_WAVES];
	u32 *saved_lds;
	struct lds_usage lds_usage;
};

/* One launch on one XCC. */
struct dispatch {
	struct dispatch *next; /* of its XCC, oldest first */
	struct xcc *xcc;
	struct job *job;
	struct account *account;
	struct launch launch;
	u64 entry;
	u32 first_group[3], grid[3], last_size[3];
	u32 vgprs, sgprs, lds_bytes; /* as allocated, without the trap handler's */
	bool trap;

	u64 next_group, num_groups;
	struct group *waiting; /* for a CU: the next new one, or saved ones */
	struct group *resident;
	u32 starting; /* resident groups with unstarted waves */
	u64 allowed_cus, full_cus;
	u8 groups_on[MAX_CUS];
	u64 next_launch, first_launch;
	bool announced;
	u64 instructions;
	struct code_page *code;
};

struct xcc {
	u32 index, num_cus;
	u64 now;
	u64 launch_at; /* when the dispatcher must look again */
	bool job_ready; /* a dispatch has ended: the command processor has work */

	/* By SIMD number, which is also the cycle of four on which it issues. */
	u64 soonest[CU_SIMDS];
	u64 occupied[CU_SIMDS]; /* a bit a CU */
	u64 wake[CU_SIMDS][MAX_CUS];

	struct dispatch *dispatches;
	u32 groups, next_cu, next_se;
	u64 se_free[NUM_SES];
	u32 jobs;
	u64 idle_since; /* gpu_clock() */
	bool used; /* since its files were last erased */
	struct tally tally;
	struct cu cus[MAX_CUS];
	void *block, *memory; /* for all files and slots: as allocated, and aligned */
};

/* chip.c */
extern struct xcc *xccs[NUM_XCCS]; /* NULL until it is needed */
struct xcc *xcc_get(u32 index);
void xcc_power_check(struct xcc *xcc);

/* topology.c */
void topology_init(void);
void xcc_name_cus(struct xcc *xcc);
void describe_wave(struct slot *slot, const struct seat *seat);

/* dispatch.c */
void dispatch_end(struct dispatch *dispatch);
void dispatch_count(struct dispatch *dispatch);

/* dispatcher.c */
void dispatcher_run(struct xcc *xcc);
void dispatcher_wake(struct xcc *xcc);
bool dispatch_all_started(const struct dispatch *dispatch);
void wave_end(struct slot *slot);
/* Takes a resident group off its CU, with whatever waves it has left. */
void group_evict(struct group *group);

/* place.c */
void room_init(struct room *room);
bool place_group(struct group *group, struct cu *cu);
void reseat_wave(struct group *group, u32 number);
void unseat_wave(struct group *group, u32 number);

/* launch.c */
void group_launch(struct group *group);
struct slot *wave_launch(struct group *group, u32 number);
u32 *group_lds(const struct group *group);

/* save.c */
void group_save(struct group *group);
void group_restore_lds(struct group *group);
void wave_restore(struct slot *slot);
void group_free(struct group *group);

/* issue.c */
void wave_schedule(struct slot *slot);
void wave_unschedule(struct slot *slot);
void release_barrier(struct group *group);
void release_halt(struct dispatch *dispatch);
/* Returns false if nothing can move. */
bool xcc_run(struct xcc *xcc, u32 instructions);

/* timing.c: each returns the cycle from which the wave may go on */
u64 time_instruction(struct slot *slot, const struct insn *insn, enum step step, u64 now);
u64 time_fetch(const struct slot *slot);

/* fetch.c */
#define SCRATCH_ADDRESS (3ULL << 48)
const struct insn *fetch(struct slot *slot);
void forget_code(struct dispatch *dispatch);
void free_code(struct dispatch *dispatch);
void flush_translations(void);

/* audit.c */
struct account *account_of(u32 process);
void audit_reset(void);
void audit_start(const struct dispatch *dispatch);
void audit_wave(struct slot *slot);
void audit_lds(struct group *group);
/* Brings @cells of a line up to date, as written by @owner. */
void audit_claim(struct file *file, u32 line, u64 cells, struct account *owner);
struct account *audit_owner(const struct file *file, u32 cell);
void audit_erase(struct file *file);

/* sticky.c */
void sticky_choose(void);
void sticky_forget(void);
/* @holder, a wave or a group, has got or is leaving @count cells from @first. */
void sticky_enter(const struct file *file, u32 first, u32 count, const void *holder);
void sticky_leave(const void *holder);

#endif
