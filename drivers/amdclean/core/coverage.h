/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Which cells of a partition the receipts account for. */
#ifndef AMDCLEAN_COVERAGE_H
#define AMDCLEAN_COVERAGE_H

#include "gfx942.h"
#include "gpu.h"
#include "receipt.h"

#define AMDCLEAN_MAX_CUS (AMDCLEAN_MAX_XCCS * GFX942_MAX_CUS_PER_XCC)

/*
 * One bit a granule. The numbered SGPRs of a 112-SGPR wave end within a granule, so each of those
 * has a bit for the cells before that point and one for the rest.
 */
struct amdclean_simd_coverage {
	u64 vgprs;
	u64 sgpr_heads;
	u64 sgpr_tails;
	u8 slots;
};

struct amdclean_cu_coverage {
	struct amdclean_simd_coverage simd[GFX942_SIMDS];
	bool lds;
	u8 xcc;
	u8 se;
	u8 cu;
};

/* Disabled CUs leave holes in the numbering, so @cu lists CUs as their first receipts come. */
struct amdclean_coverage {
	u32 expected_xccs;
	u32 expected_cus;
	u32 xcc_mask;
	u32 cus;
	u16 number[16][8][16]; /* by XCC, SE and CU: the index into @cu plus one, or 0 */
	struct amdclean_cu_coverage cu[AMDCLEAN_MAX_CUS];
};

/* Returns -EINVAL if no gfx942 partition has @gpu's CU count. */
int amdclean_coverage_init(struct amdclean_coverage *coverage, const struct amdclean_gpu *gpu);
/* Returns the index of @wave's CU, or -EPROTO if it is one CU or XCC more than there should be. */
int amdclean_coverage_find(struct amdclean_coverage *coverage, const struct amdclean_wave *wave);

void amdclean_cover_vgprs(struct amdclean_cu_coverage *cu, const struct amdclean_wave *wave,
			  u32 rows);
/* Of a wave that holds @sgprs, covers the numbered ones and the slot. */
void amdclean_cover_sgprs(struct amdclean_cu_coverage *cu, const struct amdclean_wave *wave,
			  u32 sgprs);

u32 amdclean_file_bytes_per_cu(enum amdclean_file file);
u32 amdclean_cu_covered_bytes(const struct amdclean_cu_coverage *cu, enum amdclean_file file);
u64 amdclean_covered_bytes(const struct amdclean_coverage *coverage, enum amdclean_file file);
/* Every byte on every CU of every XCC; for the SGPRs, every wave slot too. */
bool amdclean_file_covered(const struct amdclean_coverage *coverage, enum amdclean_file file);

/* Some shader engines of an XCC, and their CUs in all. */
struct amdclean_target {
	u32 engines;
	u32 cus;
};

/*
 * A chip may deal workgroups to its engines strictly in turn, and then fills only engines of one
 * size at a time. Narrows @target, a whole XCC, to those as large as the first of @xcc with a gap in @files.
 * While some of its CUs have not been seen, it is one engine for each @turn.
 */
void amdclean_aim_at_gap(const struct amdclean_coverage *coverage, u32 xcc, u32 files, u32 turn,
			 struct amdclean_target *target);

#endif
