// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "shape.h"
#include "gfx942.h"

/*
 * Eight waves of 96 SGPRs reach only 768 of 800, and seven of 112 only 784. But a SIMD holds
 * exactly two spacers and six fillers:
 *
 *	SGPRs: 2 * 112 + 6 * 96 = 800		VGPRs: 2 * 184 + 6 * 24 = 512
 *
 * The LDS allows one spacer group a CU, and its VGPRs two of its waves a SIMD, so no choice of CU
 * or SIMD can place them otherwise. A patch's VGPRs likewise force three waves on each SIMD, and
 * keep it out until the spacers have gone.
 */
const struct amdclean_shape amdclean_shapes[AMDCLEAN_SHAPES] = {
	[AMDCLEAN_SPACER] = { 1, 8 * GFX942_LANES, 184, 112, .lds = true, .joins_next = true },
	[AMDCLEAN_FILLER] = { 2, 12 * GFX942_LANES, 24, 96, .lds = false },
	[AMDCLEAN_PATCH] = { 1, 12 * GFX942_LANES, 136, 80, .moves_in = true },
	[AMDCLEAN_SWEEP] = { 2, 16 * GFX942_LANES, 8, 80, .lds = false },
	[AMDCLEAN_VECTOR] = { 1, 16 * GFX942_LANES, 128, 80, .lds = true, .spare_cus = 2 },
	[AMDCLEAN_WHOLE_SIMD] = { GFX942_SIMDS, 1, GFX942_VGPR_ROWS, 80, .spare_cus = 2 },
	[AMDCLEAN_WHOLE_LDS] = { 1, GFX942_LANES, 8, 80, .lds = true, .spare_cus = 2 },
};

u32 amdclean_waves_per_group(const struct amdclean_shape *shape)
{
	return (shape->threads + GFX942_LANES - 1) / GFX942_LANES;
}
