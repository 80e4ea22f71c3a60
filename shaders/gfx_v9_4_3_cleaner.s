// SPDX-License-Identifier: GPL-2.0 OR MIT
//
// A drop-in for the cleaner that amdgpu hands to the firmware. That launches it twice on each CU:
//
//	s0 = 1: one group of 16 waves, each with 128 VGPRs and 96 SGPRs, and all of the LDS
//	else:	24 waves of 96 SGPRs, which halt until the firmware has started them all
//
// It has no receipts, so it relies on nothing else: no other launch value, no hardware register
// and no memory.

	.include "zero.inc"

	.set	MAX_DWORDS, 192
	.set	SGPRS, 96
	// The second launch leaves these to its idle vector unit, at two dwords a pair.
	.set	VECTOR_SGPRS, 40

// Both kinds in turn, so that the four waves of a SIMD keep both units busy.
.macro	zero_both first_vgpr, end_vgpr, first_sgpr, end_sgpr
	.set	.Lvector_pairs, (\end_vgpr - \first_vgpr) / 2
	.set	.Lscalar_pairs, (\end_sgpr - \first_sgpr) / 2
	.set	.Lstep, 0
	.rept	.Lvector_pairs
	zero_vgprs (\first_vgpr+2*.Lstep), (\first_vgpr+2*.Lstep+2)
	.set	.Lfrom, \first_sgpr + 2 * (.Lstep * .Lscalar_pairs / .Lvector_pairs)
	.set	.Lto, \first_sgpr + 2 * ((.Lstep + 1) * .Lscalar_pairs / .Lvector_pairs)
	zero_sgprs .Lfrom, .Lto
	.set	.Lstep, .Lstep + 1
	.endr
.endm

	.section .text.gfx_9_4_3_cleaner_shader, "ax"
.Lentry:
	s_cmp_eq_u32	s0, 1
	s_cbranch_scc0	.Lsecond_launch

	// The waves share out the LDS through counters in the LDS itself, one for each lane. From
	// whatever value, 16 increments give 16 different numbers modulo 16. So each of a lane's
	// 16 blocks of 4 KiB falls to one wave.
	s_mov_b64	exec, -1
	s_mov_b32	m0, -1
	v_mbcnt_lo_u32_b32 v0, -1, 0
	v_mbcnt_hi_u32_b32 v0, -1, v0
	v_lshlrev_b32	v0, 4, v0
	v_mov_b32	v1, 1
	ds_add_rtn_u32	v1, v0, v1
	zero_both 2, 16, 0, 14
	s_waitcnt	lgkmcnt(0)
	// Every wave exists, and has its number, before any wipes the counters or ends.
	s_barrier
	v_and_b32	v1, 15, v1
	v_lshl_or_b32	v0, v1, 12, v0

	ds_write_b128	v0, v[2:5]
	zero_both 16, 40, 14, 22
	ds_write_b128	v0, v[2:5] offset:1024
	zero_both 40, 64, 22, 30
	ds_write_b128	v0, v[2:5] offset:2048
	zero_both 64, 88, 30, VECTOR_SGPRS
	ds_write_b128	v0, v[2:5] offset:3072
	zero_vgprs 88, 112
	.irp	pair, ttmp[0:1], ttmp[2:3], ttmp[4:5], ttmp[6:7], ttmp[8:9], ttmp[10:11], ttmp[12:13], ttmp[14:15]
	s_mov_b64	\pair, 0
	.endr
	zero_vgprs 112, 128
	zero_vgprs 0, 2

.Lboth_launches:
	zero_sgprs VECTOR_SGPRS, SGPRS
	zero_slot_state
	s_endpgm

.Lsecond_launch:
	s_sethalt	1
	.set	.Lpair, 0
	.rept	VECTOR_SGPRS / 2
	v_cmp_ne_u32_e64 s[.Lpair:.Lpair+1], 0, 0
	.set	.Lpair, .Lpair + 2
	.endr
	s_branch	.Lboth_launches

	.if	. - .Lentry > 4 * MAX_DWORDS
	.error	"too long for the firmware"
	.endif
