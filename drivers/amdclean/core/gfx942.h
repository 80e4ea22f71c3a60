/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The on-chip state of a gfx942 compute unit. */
#ifndef AMDCLEAN_GFX942_H
#define AMDCLEAN_GFX942_H

#define GFX942_MAX_CUS_PER_XCC 40
#define GFX942_ENGINES	       4
#define GFX942_SIMDS	       4
#define GFX942_WAVE_SLOTS      8
#define GFX942_LANES	       64
#define GFX942_VGPR_ROWS       512
#define GFX942_VGPR_GRANULE    8
#define GFX942_SGPRS	       800
#define GFX942_SGPR_GRANULE    16
/* s0 to s101. A wave may hold 112, but cannot name the rest by number. */
#define GFX942_NUMBERED_SGPRS 102
#define GFX942_LDS_BYTES      65536

enum amdclean_file {
	AMDCLEAN_VGPR,
	AMDCLEAN_SGPR,
	AMDCLEAN_LDS,
	AMDCLEAN_FILES
};

#endif
