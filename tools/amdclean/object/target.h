/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* AMD's GPU targets, as far as they decide what a descriptor means and what fits on a CU. */
#ifndef OBJECT_TARGET_H
#define OBJECT_TARGET_H

#include "base.h"

/* From gfx10 on, "CU" stands for a workgroup processor, which has four SIMDs too. */
#define SIMDS_PER_CU 4

enum agprs {
	AGPRS_NONE,
	AGPRS_OWN_FILE,
	AGPRS_AFTER_VGPRS,
};

/**
 * struct family - targets with the same register files
 * @slots: waves that a SIMD holds
 * @vgpr_bytes: of a SIMD
 * @vgpr_unit: of a descriptor's VGPR count, for 64 lanes
 * @vgpr_granule: of an allocation, for 64 lanes
 * @sgprs: of a SIMD; 0 if each wave has a fixed set
 * @sgpr_granule: of an allocation, or the size of that set
 * @lds_bytes: of a CU
 * @lds_granule: of an allocation
 * @agprs: where the accumulation registers are
 * @has_wave32: a descriptor may ask for 32 lanes
 */
struct family {
	u32 slots;
	u32 vgpr_bytes;
	u32 vgpr_unit;
	u32 vgpr_granule;
	u32 sgprs;
	u32 sgpr_granule;
	u32 lds_bytes;
	u32 lds_granule;
	enum agprs agprs;
	bool has_wave32;
};

/* @machine is the low byte of an ELF header's flags. */
struct target {
	u8 machine;
	const char *name;
	const struct family *family;
};

/* All return NULL for a target that is not known. */
const struct target *target_by_machine(u8 machine);
const struct target *target_by_name(const char *name);
/* As a note of code object version 2 gives it. */
const struct target *target_by_isa_version(u32 major, u32 minor, u32 stepping);

#endif
