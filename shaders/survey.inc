// SPDX-License-Identifier: GPL-2.0 OR MIT
//
// What canary and probe share. A launch destroys the SGPRs that it fills, so these kernels take
// none: their arguments lie just before their code, as struct survey_args in survey.c.
//
// A canary is key + (place << 14) + index, where place names the XCC, CU and SIMD. The key lies
// between 2^30 and 2^31, so no canary is zero or a small constant. A wave works it out from its
// own hardware registers, so canary and probe need not be placed alike.

	.include "receipt.inc"

	.set	ARGS_BEFORE_CODE, 256
	.set	ARG_KEY, 28
	.set	ARG_LAST_TICKET, 32
	.set	ARG_TICKETS, 64
	.set	RECORD_BYTES, 48	// the receipt, then the probe's findings

	.set	SIMD_BITS, 0xef30	// of HW_ID: SE, CU, SIMD
	.set	CU_BITS, 0xef00
	.set	SGPR_0_INDEX, 0x13ff	// VGPR rows and LDS dwords count up from 0; SGPRs, down
	.set	SLOT_INDEX, 0x2000	// m0 and its kin
	.set	LDS_BYTES, 65536

	.set	KEY, 7
	.set	RECORD, 12		// offset of this wave's record
	.set	ARGS, 14		// pair
	.set	WORK_SGPRS, 24

.macro	find_args pair
	s_getpc_b64	s[\pair:\pair+1]
.Lpc\@:
	s_sub_u32	s[\pair], s[\pair], .Lpc\@ - 1b + ARGS_BEFORE_CODE
	s_subb_u32	s[\pair+1], s[\pair+1], 0
.endm

// Loads the arguments, counts this wave in, and draws the ticket that names its record.
.macro	check_in
	find_args ARGS
	s_load_dwordx8	s[0:7], s[ARGS:ARGS+1], 0
	s_load_dword	s[RECEIPT], s[ARGS:ARGS+1], ARG_LAST_TICKET
	s_mov_b32	s[RECORD], 1
	s_atomic_add	s[RECORD], s[ARGS:ARGS+1], ARG_TICKETS glc
	s_waitcnt	lgkmcnt(0)
	arrive
	s_min_u32	s[RECORD], s[RECORD], s[RECEIPT]	// never store past the buffer
	s_mul_i32	s[RECORD], s[RECORD], RECORD_BYTES
.endm

.macro	check_out
	sign	s[RECORD]
	await_the_rest 16
.endm

// dst = the canary of index 0 here. dst may be key.
.macro	first_canary dst, key, temp, bits
	s_getreg_b32	\temp, hwreg(HW_REG_HW_ID)
	s_and_b32	\temp, \temp, \bits
	s_lshl_b32	\temp, \temp, 14
	s_add_u32	\dst, \key, \temp
	s_getreg_b32	\temp, hwreg(HW_REG_XCC_ID, 0, 4)
	s_lshl_b32	\temp, \temp, 14
	s_add_u32	\dst, \dst, \temp
.endm

// s[s0_canary] and s[slot_canary] get the canaries of this wave's s0 and slot state, and s[size]
// the number of SGPRs that it holds, in sixteens, less one.
.macro	scalar_canaries s0_canary, slot_canary, size
	first_canary s[\s0_canary], s[KEY], s[\size], SIMD_BITS
	s_add_u32	s[\slot_canary], s[\s0_canary], SLOT_INDEX
	s_getreg_b32	s[\size], hwreg(HW_REG_GPR_ALLOC, 18, 6)
	s_lshl_b32	s[\size], s[\size], 4
	s_sub_u32	s[\s0_canary], s[\s0_canary], s[\size]
	s_add_u32	s[\s0_canary], s[\s0_canary], SGPR_0_INDEX
	s_getreg_b32	s[\size], hwreg(HW_REG_GPR_ALLOC, 24, 4)
.endm

// Runs `body first, end` over the SGPRs from `first` that have a number in a wave of 80, 96 or 112.
.macro	for_numbered_sgprs body, first, size
	\body	\first, 80
	s_cmp_lt_u32	s[\size], 96 / 16 - 1
	s_cbranch_scc1	.Lend\@
	\body	80, 96
	s_cmp_lt_u32	s[\size], 112 / 16 - 1
	s_cbranch_scc1	.Lend\@
	\body	96, 102
.Lend\@:
.endm

.macro	add_lane_id dst, src
	v_mbcnt_lo_u32_b32 \dst, -1, \src
	v_mbcnt_hi_u32_b32 \dst, -1, \dst
.endm

// One wave walks the whole LDS, with the address in v1 and its canary in v2.
.macro	for_each_lds_row body
	first_canary s[RECEIPT], s[KEY], s[RECEIPT+1], CU_BITS
	add_lane_id v1, 0
	v_add_u32	v2, s[RECEIPT], v1
	v_lshlrev_b32	v1, 2, v1
	s_movk_i32	s[ARGS], LDS_BYTES / 256 - 1
.Lrow\@:
	\body
	v_add_u32	v1, 256, v1
	v_add_u32	v2, 64, v2
	s_sub_u32	s[ARGS], s[ARGS], 1
	s_cbranch_scc0	.Lrow\@
.endm
