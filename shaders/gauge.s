// SPDX-License-Identifier: GPL-2.0 OR MIT
//
// Raises an alarm if more waves are resident at once than should fit. See core/gauge.c.

	.include "zero.inc"

	.set	ALARM, 0		// pair
	.set	RESIDENT, 2		// pair: the counter
	.set	CAPACITY, 4
	.set	ONE, 5
	.set	OTHERS, 6

	.section .text.gauge, "ax"
	s_mov_b32	s[ONE], 1
	s_mov_b32	s[OTHERS], 1
	s_atomic_add	s[OTHERS], s[RESIDENT:RESIDENT+1], 0 glc
	s_waitcnt	lgkmcnt(0)
	s_cmp_lt_u32	s[OTHERS], s[CAPACITY]
	s_cbranch_scc1	.Lstay
	s_store_dword	s[ONE], s[ALARM:ALARM+1], 0 glc
.Lstay:
	// Some 15 microseconds: time for all the rest to be launched.
	.rept	4
	s_sleep		127
	.endr
	// With a result to wait for, the count has fallen before this wave makes room.
	s_mov_b32	s[OTHERS], -1
	s_atomic_add	s[OTHERS], s[RESIDENT:RESIDENT+1], 0 glc
	s_waitcnt	lgkmcnt(0)
	v_mov_b32	v0, 0
	zero_sgprs 0, 8
	s_endpgm
