// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * How firmware launches the cleaner that amdgpu gives it. Only the comments in amdgpu's
 * gfx_v9_4_3_cleaner_shader.asm tell; what they leave open is chosen to be of no help.
 */
#include "xcc.h"

#define CLEANER_SGPRS 96
/* One user SGPR, then the group's information. */
#define CLEANER_RSRC2 (1 << 1 | 1 << 10)

static const struct stage {
	u32 s0, threads[2], vgprs, lds_bytes;
	struct firmware_launch launch;
} stages[] = {
	{ 1, { 64, 16 }, 128, CU_LDS_BYTES, { 0, 384, .after_idle = true } },
	{ 0, { 256, 6 }, 8, 0, { 224, 800, .after_idle = true, .releases_halt = true } },
};

void job_dispatch_cleaner(struct job *job, u32 xcc, u64 address)
{
	for (const struct stage *stage = stages; stage < stages + ARRAY_SIZE(stages); stage++) {
		struct launch launch = {
			.xcc = xcc,
			.vm = { .hub = GFXHUB_VM(xcc) },
			.shares = 1,
			.firmware = &stage->launch,
			.regs = {
				[COMPUTE_DISPATCH_INITIATOR] = 1,
				[COMPUTE_DIM_X] = xcc_get(xcc)->num_cus, 1, 1,
				[COMPUTE_NUM_THREAD_X] = stage->threads[0], stage->threads[1], 1,
				[COMPUTE_PGM_LO] = address >> 8, address >> 40,
				[COMPUTE_PGM_RSRC1] = (stage->vgprs / 8 - 1) |
						      (CLEANER_SGPRS / 8 - 1) << 6,
				[COMPUTE_PGM_RSRC2] = CLEANER_RSRC2 | stage->lds_bytes / 512 << 15,
				[COMPUTE_PGM_RSRC3] = stage->vgprs / 4 - 1,
				[COMPUTE_USER_DATA] = stage->s0,
			},
		};

		job_dispatch(job, &launch);
	}
}
