/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The KEY=VALUE options. options.c describes each; an enum follows the order of its words there. */
#ifndef SIM_OPTIONS_H
#define SIM_OPTIONS_H

#include <stdio.h>

#include "base.h"

#define OPTION_UNSET	   (~0U)
#define MAX_CLEANER_DWORDS 192

enum alloc_order {
	ALLOC_LOWEST,
	ALLOC_HIGHEST,
	ALLOC_NEXT,
	ALLOC_RANDOM,
	ALLOC_SCATTER
};

/* Among CUs, SIMDs or ready waves. */
enum choice {
	CHOOSE_FIRST,
	CHOOSE_ROTATE,
	CHOOSE_RANDOM
};

enum overlap {
	OVERLAP_ORDERED,
	OVERLAP_INTERLEAVED,
	OVERLAP_NEVER
};

enum base_units {
	UNITS_ASSUMED,
	UNITS_HALVED,
	UNITS_DOUBLED
};

enum power_down {
	POWER_DOWN_NEVER,
	POWER_DOWN_IDLE,
	POWER_DOWN_DELAY
};

enum harvest {
	HARVEST_EVEN,
	HARVEST_SES,
	HARVEST_XCCS
};

enum moved_fields {
	MOVED_NONE,
	MOVED_HW_ID,
	MOVED_GPR_ALLOC,
	MOVED_LDS_ALLOC,
	MOVED_XCC_ID
};

enum launch_zeroes {
	ZEROES_NONE,
	ZEROES_REGISTERS,
	ZEROES_ALL
};

struct options {
	u32 seed, mec, cus, gpu, xccs, log, trace;
	u32 sticky; /* enum sim_file, or SIM_FILES for none */
	u32 sticky_cell;
	u32 cleaner_dwords, cleaner[MAX_CLEANER_DWORDS];

	/* Unknown rules of silicon */
	u32 alloc, wrap, cu_order, strict_ses, simd_order, staggered, stagger_cycles, overlap;
	u32 base_units, specials_in_slot, launch_all_lanes, launch_sgprs, force_trap, firmware_priv;
	u32 xcc_id_per_partition, issue, launch_jitter, memory_jitter;
	u32 power_down, power_down_ms, reset_erases;

	/* The cycle model's assumed figures */
	u32 timing, mov_b64_cycles, branch_cycles, getreg_cycles, scalar_x16_cycles;
	u32 scalar_latency, vector_latency, lds_latency, launch_cycles, dispatch_cycles;
	u32 fetch_cycles;

	/* Other silicon */
	u32 vgpr_rows, sgpr_cells, lds_bytes, vgpr_granule, sgpr_granule, lds_granule, wave_slots;
	u32 harvest, moved_fields, resident_groups, launch_zeroes;

	/* Faults */
	u32 hang, hang_after, skip_cu, skip_xcc, skip_dispatch, lose_interrupts, dummy_page;
};

extern struct options opt;

void options_reset(void);

/*
 * Applies KEY=VALUE words between spaces, all or none, and returns NULL or what is wrong.
 * A GPU that is @running refuses those that shape it.
 */
const char *options_apply(const char *words, bool running);

/* The same for a command line, where an error is fatal. */
void options_from_argv(char **words);

void options_help(FILE *out);

#endif
