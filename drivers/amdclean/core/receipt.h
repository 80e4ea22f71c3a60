/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A wave's own account of where it ran. */
#ifndef AMDCLEAN_RECEIPT_H
#define AMDCLEAN_RECEIPT_H

#include "shape.h"

/* A nonce leaves its low bits to XCC_ID. */
#define AMDCLEAN_NONCE_STEP 16

/* Hardware registers, as the wave read them. */
struct amdclean_receipt {
	u32 hw_id;
	u32 gpr_alloc;
	u32 lds_alloc;
	u32 nonce_and_xcc;
};

struct amdclean_wave {
	u8 xcc;
	u8 se;
	u8 cu;
	u8 simd;
	u8 slot;
	u16 first_vgpr;
	u16 first_sgpr;
};

/* Returns -ENOENT if no wave signed with @nonce, and -EPROTO if no wave of @shape could have. */
int amdclean_receipt_decode(const struct amdclean_receipt *receipt, u32 nonce,
			    const struct amdclean_shape *shape, struct amdclean_wave *wave);

#endif
