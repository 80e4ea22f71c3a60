// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "receipt.h"
#include "gfx942.h"

#define LDS_UNIT 256

static u32 bits(u32 value, u32 high, u32 low)
{
	return value >> low & ((2U << (high - low)) - 1);
}

/*
 * The units of the base fields are not documented. If they are not the granules, some range of a
 * full SIMD passes the end of its file or a gap stays open; neither passes for a proof.
 */
int amdclean_receipt_decode(const struct amdclean_receipt *receipt, u32 nonce,
			    const struct amdclean_shape *shape, struct amdclean_wave *wave)
{
	u32 vgprs = (bits(receipt->gpr_alloc, 11, 6) + 1) * GFX942_VGPR_GRANULE;
	u32 sgprs = (bits(receipt->gpr_alloc, 27, 24) + 1) * GFX942_SGPR_GRANULE;
	u32 first_lds = bits(receipt->lds_alloc, 7, 0) * LDS_UNIT;
	u32 lds = bits(receipt->lds_alloc, 20, 12) * LDS_UNIT;
	u32 shader_array = bits(receipt->hw_id, 12, 12);

	if (receipt->nonce_and_xcc / AMDCLEAN_NONCE_STEP != nonce / AMDCLEAN_NONCE_STEP)
		return -ENOENT;

	wave->xcc = receipt->nonce_and_xcc % AMDCLEAN_NONCE_STEP;
	wave->se = bits(receipt->hw_id, 15, 13);
	wave->cu = bits(receipt->hw_id, 11, 8);
	wave->simd = bits(receipt->hw_id, 5, 4);
	wave->slot = bits(receipt->hw_id, 3, 0);
	wave->first_vgpr = bits(receipt->gpr_alloc, 5, 0) * GFX942_VGPR_GRANULE;
	wave->first_sgpr = bits(receipt->gpr_alloc, 23, 18) * GFX942_SGPR_GRANULE;

	if (shader_array || wave->slot >= GFX942_WAVE_SLOTS)
		return -EPROTO;
	if (vgprs != shape->vgprs || wave->first_vgpr + vgprs > GFX942_VGPR_ROWS)
		return -EPROTO;
	if (sgprs != shape->sgprs || wave->first_sgpr + sgprs > GFX942_SGPRS)
		return -EPROTO;
	if (shape->lds && (first_lds || lds != GFX942_LDS_BYTES))
		return -EPROTO;
	return 0;
}
