// SPDX-License-Identifier: GPL-2.0 OR MIT
//
// A drop-in for the cleaner that amdgpu hands to the firmware. That launches it twice on each CU:
//
//	s0 = 1: one group of 16 waves, each with 128 VGPRs and 96 SGPRs, and all of the LDS
//	else:	24 waves of 96 SGPRs, which halt until the firmware has started them all
//
// It has no receipts, so it relies on no more than AMD's shader does: on s0 and a full exec, but
// on no other launch value, no hardware register and no memory.

	.include "zero.inc"

	.set	MAX_DWORDS, 192
	.set	SGPRS, 96
	// The second launch leaves these to its idle vector unit, at two dwords a pair.
	.set	VECTOR_SGPRS, 42

// Zeroes the next VGPR pairs.
	.set	next_vgpr, 2
.macro	vector_pairs count
	zero_vgprs next_vgpr, (next_vgpr+2*\count)
	.set	next_vgpr, next_vgpr + 2 * \count
.endm

	.section .text.gfx_9_4_3_cleaner_shader, "ax"
.Lentry:
	s_cmp_eq_u32	s0, 1
	s_cbranch_scc0	.Lsecond_launch

	// The waves share out the LDS through counters in the LDS itself, one for each lane. From
	// whatever value, 16 increments give 16 different numbers modulo 16. So each of a lane's
	// 16 blocks of 4 KiB falls to one wave.
	s_mov_b32	m0, -1
	v_mbcnt_lo_u32_b32 v0, -1, 0
	v_mbcnt_hi_u32_b32 v0, -1, v0
	v_lshlrev_b32	v0, 4, v0
	v_mov_b32	v1, 1
	ds_add_rtn_u32	v1, v0, v1

	// Vector and scalar moves in strict turn keep both units busy. The remaining vector moves
	// come in one run, which the older waves' scalar run at the end cannot hold up.
	.set	.Lpair, 0
	.rept	VECTOR_SGPRS / 2 - 1
	vector_pairs 1
	s_mov_b64	s[.Lpair:.Lpair+1], 0
	.set	.Lpair, .Lpair + 2
	.endr

	// Every wave exists, and has its number, before any wipes the counters or ends.
	s_waitcnt	lgkmcnt(0)
	s_barrier
	v_lshlrev_b16	v1, 12, v1			// clears the upper half
	v_or_b32	v0, v1, v0
	ds_write_b128	v0, v[2:5]
	.irp	pair, s[.Lpair:.Lpair+1], ttmp[0:1], ttmp[2:3], ttmp[4:5], ttmp[6:7], ttmp[8:9], ttmp[10:11], ttmp[12:13], ttmp[14:15]
	vector_pairs 1
	s_mov_b64	\pair, 0
	.endr
	vector_pairs 4
	ds_write_b128	v0, v[2:5] offset:1024
	vector_pairs 4
	ds_write_b128	v0, v[2:5] offset:2048
	vector_pairs 6
	ds_write_b128	v0, v[2:5] offset:3072
	zero_vgprs next_vgpr, 128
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
