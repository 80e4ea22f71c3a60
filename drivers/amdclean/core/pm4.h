/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* PM4 packets for a compute dispatch on GC 9.4.3. */
#ifndef AMDCLEAN_PM4_H
#define AMDCLEAN_PM4_H

#include "base.h"

#define AMDCLEAN_MAX_USER_SGPRS 16

/* Fields of COMPUTE_PGM_RSRC1, 2 and 3. */
#define RSRC1_VGPRS(count)	   ((count) / 8 - 1)
#define RSRC1_SGPRS(count)	   (((count) / 8 - 1) << 6)
#define RSRC2_USER_SGPRS(count)	   ((count) << 1)
#define RSRC2_TRAP_PRESENT	   (1U << 6)
#define RSRC2_GROUP_ID_X	   (1U << 7)
#define RSRC2_LDS(bytes)	   (((bytes) + 511) / 512 << 15)
#define RSRC3_ACCUM_OFFSET(number) ((number) / 4 - 1)
/* Past 256, the rows of a wave are accumulation registers. */
#define RSRC3_ALL_VGPRS(count) RSRC3_ACCUM_OFFSET((count) < 256 ? (count) : 256)

/* An indirect buffer in the making. Past @capacity, @count goes on and nothing is stored. */
struct amdclean_pm4 {
	u32 *dwords;
	u32 capacity;
	u32 count;
};

/*
 * @code_va is 256-byte aligned. @rsrc2 says how much of @user_data is used; the last
 * @user_data_kept of those stay as an earlier packet set them.
 */
struct amdclean_launch {
	u64 code_va;
	u32 groups[3];
	u32 threads[3];
	u32 rsrc1;
	u32 rsrc2;
	u32 rsrc3;
	u32 user_data[AMDCLEAN_MAX_USER_SGPRS];
	u32 user_data_kept;
};

/* Invalidates the caches, and resets what an earlier job may have left in the queue. */
void amdclean_pm4_begin(struct amdclean_pm4 *pm4);
/* The same, but dispatches use only the shader engines whose bits are in @engines. */
void amdclean_pm4_begin_on(struct amdclean_pm4 *pm4, u32 engines);
/* Sets one user SGPR for later dispatches. @value is the last dword so far. */
void amdclean_pm4_set_user_data(struct amdclean_pm4 *pm4, u32 index, u32 value);
/* Dispatches overlap, unless amdclean_pm4_wait_idle() is between them. */
void amdclean_pm4_dispatch(struct amdclean_pm4 *pm4, const struct amdclean_launch *launch);
void amdclean_pm4_wait_idle(struct amdclean_pm4 *pm4);
/* Waits for idle and writes the caches back. Returns -E2BIG if the packets did not fit. */
int amdclean_pm4_end(struct amdclean_pm4 *pm4);
/* For a ring of one's own: runs an indirect buffer; writes a dword of memory. */
void amdclean_pm4_call(struct amdclean_pm4 *pm4, u64 ib_va, u32 dwords);
void amdclean_pm4_store(struct amdclean_pm4 *pm4, u64 va, u32 value);
/* Pads with NOPs to a length that amdgpu accepts, which is never zero. */
void amdclean_pm4_pad(struct amdclean_pm4 *pm4);

#endif
