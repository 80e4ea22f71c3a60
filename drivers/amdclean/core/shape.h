/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The dispatches that fill a CU's files. What their waves do there is up to the kernel. */
#ifndef AMDCLEAN_SHAPE_H
#define AMDCLEAN_SHAPE_H

#include "base.h"

enum amdclean_shape_id {
	/* Together these two fill all of a SIMD's VGPRs, SGPRs and wave slots, and the LDS. */
	AMDCLEAN_SPACER,
	AMDCLEAN_FILLER,
	/* Visits the spacers' unnumbered SGPRs, if allocation starts from one end of the file. */
	AMDCLEAN_PATCH,
	/* Visits every SGPR in time, in whatever order they are allocated. */
	AMDCLEAN_SWEEP,
	/* One group fills the VGPRs and the LDS. */
	AMDCLEAN_VECTOR,
	/* One wave, of one thread, holds a SIMD's VGPRs. */
	AMDCLEAN_WHOLE_SIMD,
	/* One wave holds the LDS. */
	AMDCLEAN_WHOLE_LDS,
	AMDCLEAN_SHAPES
};

/**
 * struct amdclean_shape - one dispatch
 * @groups_per_cu: workgroups that fit on a CU at once
 * @threads: of a workgroup
 * @vgprs: of a wave
 * @sgprs: of a wave
 * @lds: a workgroup holds all of the LDS
 * @joins_next: it is resident together with the next dispatch, and they meet at one rendezvous
 * @moves_in: it need not wait for idle: it fits on a CU only once the right waves have left
 * @spare_cus: launch for this many more CUs than the driver counts, to find any that it hides
 */
struct amdclean_shape {
	u8 groups_per_cu;
	u16 threads;
	u16 vgprs;
	u8 sgprs;
	bool lds;
	bool joins_next;
	bool moves_in;
	u8 spare_cus;
};

extern const struct amdclean_shape amdclean_shapes[AMDCLEAN_SHAPES];

u32 amdclean_waves_per_group(const struct amdclean_shape *shape);

#endif
