// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "coverage.h"

#define HEAD_SGPRS (GFX942_NUMBERED_SGPRS % GFX942_SGPR_GRANULE)
#define TAIL_SGPRS (GFX942_SGPR_GRANULE - HEAD_SGPRS)
#define ALL_SLOTS  ((1U << GFX942_WAVE_SLOTS) - 1)

int amdclean_coverage_init(struct amdclean_coverage *coverage, const struct amdclean_gpu *gpu)
{
	memset(coverage, 0, sizeof(*coverage));
	if (!gpu->xccs || gpu->xccs > AMDCLEAN_MAX_XCCS || gpu->cus < gpu->xccs ||
	    gpu->cus > gpu->xccs * GFX942_MAX_CUS_PER_XCC)
		return -EINVAL;
	coverage->expected_xccs = gpu->xccs;
	coverage->expected_cus = gpu->cus;
	return 0;
}

int amdclean_coverage_find(struct amdclean_coverage *coverage, const struct amdclean_wave *wave)
{
	u16 *number = &coverage->number[wave->xcc][wave->se][wave->cu];
	u32 xcc_mask = coverage->xcc_mask | 1U << wave->xcc;
	struct amdclean_cu_coverage *cu;

	if (*number)
		return *number - 1;
	if (coverage->cus == coverage->expected_cus ||
	    (u32)hweight32(xcc_mask) > coverage->expected_xccs)
		return -EPROTO;

	cu = &coverage->cu[coverage->cus];
	cu->xcc = wave->xcc;
	cu->se = wave->se;
	cu->cu = wave->cu;
	coverage->xcc_mask = xcc_mask;
	*number = ++coverage->cus;
	return *number - 1;
}

/* @count is 1 to 64. */
static u64 granules(u32 first, u32 count)
{
	return ~0ULL >> (64 - count) << first;
}

void amdclean_cover_vgprs(struct amdclean_cu_coverage *cu, const struct amdclean_wave *wave,
			  u32 rows)
{
	cu->simd[wave->simd].vgprs |=
		granules(wave->first_vgpr / GFX942_VGPR_GRANULE, rows / GFX942_VGPR_GRANULE);
}

void amdclean_cover_sgprs(struct amdclean_cu_coverage *cu, const struct amdclean_wave *wave,
			  u32 sgprs)
{
	struct amdclean_simd_coverage *simd = &cu->simd[wave->simd];
	u32 first = wave->first_sgpr / GFX942_SGPR_GRANULE;
	u32 count = sgprs / GFX942_SGPR_GRANULE;

	simd->sgpr_heads |= granules(first, count);
	simd->sgpr_tails |= granules(first, count - (sgprs > GFX942_NUMBERED_SGPRS));
	simd->slots |= 1U << wave->slot;
}

u32 amdclean_file_bytes_per_cu(enum amdclean_file file)
{
	static const u32 bytes[AMDCLEAN_FILES] = {
		[AMDCLEAN_VGPR] = GFX942_SIMDS * GFX942_VGPR_ROWS * GFX942_LANES * 4,
		[AMDCLEAN_SGPR] = GFX942_SIMDS * GFX942_SGPRS * 4,
		[AMDCLEAN_LDS] = GFX942_LDS_BYTES,
	};

	return bytes[file];
}

u32 amdclean_cu_covered_bytes(const struct amdclean_cu_coverage *cu, enum amdclean_file file)
{
	const struct amdclean_simd_coverage *simd;
	u32 cells = 0;

	if (file == AMDCLEAN_LDS)
		return cu->lds ? GFX942_LDS_BYTES : 0;

	for (simd = cu->simd; simd < cu->simd + GFX942_SIMDS; simd++) {
		if (file == AMDCLEAN_VGPR)
			cells += hweight64(simd->vgprs) * GFX942_VGPR_GRANULE * GFX942_LANES;
		else
			cells += hweight64(simd->sgpr_heads) * HEAD_SGPRS +
				 hweight64(simd->sgpr_tails) * TAIL_SGPRS;
	}
	return 4 * cells;
}

u64 amdclean_covered_bytes(const struct amdclean_coverage *coverage, enum amdclean_file file)
{
	u64 bytes = 0;
	u32 i;

	for (i = 0; i < coverage->cus; i++)
		bytes += amdclean_cu_covered_bytes(&coverage->cu[i], file);
	return bytes;
}

static bool cu_covered(const struct amdclean_cu_coverage *cu, enum amdclean_file file)
{
	u32 simd;

	for (simd = 0; file == AMDCLEAN_SGPR && simd < GFX942_SIMDS; simd++)
		if (cu->simd[simd].slots != ALL_SLOTS)
			return false;
	return amdclean_cu_covered_bytes(cu, file) == amdclean_file_bytes_per_cu(file);
}

static bool all_cus_seen(const struct amdclean_coverage *coverage)
{
	return coverage->cus && coverage->cus == coverage->expected_cus &&
	       hweight32(coverage->xcc_mask) == coverage->expected_xccs;
}

bool amdclean_file_covered(const struct amdclean_coverage *coverage, enum amdclean_file file)
{
	u32 i;

	for (i = 0; i < coverage->cus; i++)
		if (!cu_covered(&coverage->cu[i], file))
			return false;
	return all_cus_seen(coverage);
}

void amdclean_aim_at_gap(const struct amdclean_coverage *coverage, u32 xcc, u32 files, u32 turn,
			 struct amdclean_target *target)
{
	u32 sizes[GFX942_ENGINES] = {}, first = GFX942_ENGINES, seen = 0, se;
	const struct amdclean_cu_coverage *cu;
	enum amdclean_file file;

	for (cu = coverage->cu; cu < coverage->cu + coverage->cus; cu++) {
		if (cu->xcc != xcc)
			continue;
		if (cu->se >= GFX942_ENGINES)
			return;
		sizes[cu->se]++;
		seen++;
		for (file = 0; file < AMDCLEAN_FILES; file++)
			if (files & BIT(file) && cu->se < first && !cu_covered(cu, file))
				first = cu->se;
	}
	/* A dispatch for an engine with no CU would never end. */
	if (sizes[turn % GFX942_ENGINES] && seen < target->cus && !all_cus_seen(coverage)) {
		target->engines = BIT(turn % GFX942_ENGINES);
		target->cus = GFX942_MAX_CUS_PER_XCC / GFX942_ENGINES;
		return;
	}
	if (first == GFX942_ENGINES)
		return;

	*target = (struct amdclean_target){};
	for (se = 0; se < GFX942_ENGINES; se++) {
		if (sizes[se] == sizes[first]) {
			target->engines |= BIT(se);
			target->cus += sizes[se];
		}
	}
}
