// SPDX-License-Identifier: GPL-2.0 OR MIT
//
// Both kernels raise a flag if more waves than LIMIT are resident at once. See core/gauge.c.

	.include "zero.inc"

	.set	FLAG, 0			// pair
	.set	TALLY, 2		// pair: struct tally
	.set	LIMIT, 4
	.set	ONE, 5
	.set	OTHERS, 6
	.set	COUNTER, 7		// offset into the tally
	.set	POLLS, 8

	.set	TALLY_OVER, 1024

.macro	count_in
	s_mov_b32	s[ONE], 1
	s_mov_b32	s[OTHERS], 1
	s_atomic_add	s[OTHERS], s[TALLY:TALLY+1], s[COUNTER] glc
	s_waitcnt	lgkmcnt(0)
	s_cmp_lt_u32	s[OTHERS], s[LIMIT]
.endm

// With a result to wait for, the count has fallen before this wave makes room.
.macro	count_out_and_end sgprs
	s_mov_b32	s[OTHERS], -1
	s_atomic_add	s[OTHERS], s[TALLY:TALLY+1], s[COUNTER] glc
	s_waitcnt	lgkmcnt(0)
	v_mov_b32	v0, 0
	zero_sgprs 0, \sgprs
	s_endpgm
.endm

// Counts on each CU. The waves stay until one has raised the flag, or waited half a millisecond.
	.section .text.gauge_room, "ax"
	s_getreg_b32	s[COUNTER], hwreg(HW_REG_HW_ID, 8, 8)
	s_lshl_b32	s[COUNTER], s[COUNTER], 2
	s_movk_i32	s[POLLS], 127
	count_in
	s_cbranch_scc1	.Lpoll
	s_store_dword	s[ONE], s[FLAG:FLAG+1], 0 glc
.Lover:
	s_atomic_add	s[ONE], s[TALLY:TALLY+1], TALLY_OVER
.Lleave:
	count_out_and_end 10
.Lpoll:
	s_load_dword	s[OTHERS], s[TALLY:TALLY+1], TALLY_OVER glc
	s_waitcnt	lgkmcnt(0)
	s_cmp_lg_u32	s[OTHERS], 0
	s_cbranch_scc1	.Lleave
	s_sleep		127
	s_sub_u32	s[POLLS], s[POLLS], 1		// SCC = out of polls
	s_cbranch_scc0	.Lpoll
	s_branch	.Lover

// Counts over the whole XCC.
	.section .text.gauge_brim, "ax"
	s_mov_b32	s[COUNTER], 0
	count_in
	s_cbranch_scc1	.Lstay
	s_store_dword	s[ONE], s[FLAG:FLAG+1], 0 glc
.Lstay:
	// A quarter of a millisecond: time for all the rest to be launched, and counted one by one.
	s_movk_i32	s[OTHERS], 63
.Lsleep:
	s_sleep		127
	s_sub_u32	s[OTHERS], s[OTHERS], 1
	s_cbranch_scc0	.Lsleep
	count_out_and_end 8
