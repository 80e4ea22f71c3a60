// SPDX-License-Identifier: GPL-2.0 OR MIT
//
// The cleaner's kernels. core/clean.c says how each is launched and what its receipt earns.
// On entry: s0 to s6 as in receipt.inc, s7 the workgroup id, v0 the work-item id.
// A workgroup has 16 receipt slots of 16 bytes.

	.include "receipt.inc"
	.include "zero.inc"

	.set	GROUP, 7
	.set	WAVE, 12		// number in the workgroup; wave 0 leads
	.set	WORK_SGPRS, 14
	.set	LDS_BYTES, 65536

// The scalar unit is the bottleneck, so the vector unit takes `carried` SGPR pairs off it: the
// carry-out of 0 + 0 zeroes a pair, while the sum zeroes a VGPR. The three kinds of store are
// dealt evenly, so that the waves of a CU keep every unit busy.
.macro	wipe first_row, rows, sgprs, carried, lds_stores
	.set	.Lcarry_rows, \rows - \first_row
	.if	.Lcarry_rows > \carried
	.set	.Lcarry_rows, \carried
	.endif
	.set	.Lmoves, (\rows - \first_row - .Lcarry_rows) / 2
	.set	.Lscalars, (\sgprs - WORK_SGPRS) / 2 - \carried
	.if	.Lcarry_rows % 2 || .Lscalars < 0
	.error	"the carried pairs must be even, and fit"
	.endif

	.set	.Lsteps, 128
	.set	.Lstep, 0
	.rept	.Lsteps
	.set	.Li, .Lstep * \lds_stores / .Lsteps
	.if	(.Lstep * \lds_stores) % .Lsteps == 0 && \lds_stores
	ds_write_b128	v0, v[2:5] offset:.Li * LDS_BYTES / \lds_stores
	.endif

	.set	.Li, .Lstep * \carried / .Lsteps
	.if	(.Lstep + 1) * \carried / .Lsteps > .Li
	.set	.Lpair, \sgprs - 2 * .Li - 2
	v_add_co_u32_e64 v[\rows - 1 - .Li % .Lcarry_rows], s[.Lpair:.Lpair+1], 0, 0
	.endif

	.set	.Lfrom, \first_row + 2 * (.Lstep * .Lmoves / .Lsteps)
	.set	.Lto, \first_row + 2 * ((.Lstep + 1) * .Lmoves / .Lsteps)
	zero_vgprs .Lfrom, .Lto

	.set	.Lfrom, WORK_SGPRS + 2 * (.Lstep * .Lscalars / .Lsteps)
	.set	.Lto, WORK_SGPRS + 2 * ((.Lstep + 1) * .Lscalars / .Lsteps)
	zero_sgprs .Lfrom, .Lto
	.set	.Lstep, .Lstep + 1
	.endr
.endm

// Wipes `rows` VGPRs and `sgprs` SGPRs; and the LDS, if a group of `lds_waves` is to share it.
.macro	cleaner name, rows, sgprs, carried, lds_waves=0
	kernel	\name
	v_readfirstlane_b32 s[WAVE], v0
	s_barrier					// the whole group exists
	s_lshr_b32	s[WAVE], s[WAVE], 6		// SCC = not the leader
	s_cbranch_scc1	.Lwipe\@
	arrive
.Lwipe\@:
	.if	\lds_waves
	v_lshlrev_b32	v0, 4, v0
	zero_vgprs 2, 6
	wipe	6, \rows, \sgprs, \carried, (LDS_BYTES/1024/\lds_waves)
	zero_vgprs 0, 2
	.else
	wipe	0, \rows, \sgprs, \carried, 0
	.endif
	zero_slot_state

	// From here on, each cell that the receipt stands for is zero or holds a value of ours.
	s_lshl4_add_u32	s[GROUP], s[GROUP], s[WAVE]
	s_lshl_b32	s[GROUP], s[GROUP], 4
	sign	s[GROUP]
	s_cmp_lg_u32	s[WAVE], 0
	s_cbranch_scc1	.Lhold\@
	await_the_rest 2
.Lhold\@:
	zero_sgprs 2, 6
	zero_sgprs WAVE, WORK_SGPRS
	s_barrier
	s_waitcnt	lgkmcnt(0)			// the store is done with its registers
	zero_sgprs 0, 2
	zero_sgprs 6, WAVE
	s_endpgm
.endm

	// Cells 102 to 111 of a spacer's 112 have no number, and are left to the sweeper.
	cleaner	spacer, rows=184, sgprs=102, carried=12, lds_waves=8
	cleaner	filler, rows=24, sgprs=96, carried=24
	cleaner	sweeper, rows=8, sgprs=80, carried=32
	cleaner	vector, rows=128, sgprs=80, carried=0, lds_waves=16
