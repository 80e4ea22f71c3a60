// SPDX-License-Identifier: GPL-2.0 OR MIT
//
// What cleaner, canary and probe share: the receipt and the rendezvous.
// s0 to s6 are struct amdclean_wave_args, in core/runner.h.

	.set	RECEIPTS, 0		// pair: where this dispatch's receipts go
	.set	ARRIVALS, 2		// pair: the rendezvous counter
	.set	GOAL, 4			// its value once every wave is resident
	.set	POLLS, 5		// most polls to wait for that
	.set	NONCE, 6		// low four bits clear
	.set	RECEIPT, 8		// four: HW_ID, GPR_ALLOC, LDS_ALLOC, nonce | XCC_ID
	.set	COUNT, 13

// Each kernel is a section, and so an array, of its own. Label 1 is its entry.
.macro	kernel name
	.section .text.\name, "ax"
1:
.endm

.macro	arrive
	s_mov_b32	s[COUNT], 1
	s_atomic_add	s[COUNT], s[ARRIVALS:ARRIVALS+1], 0
.endm

// The wait puts the receipt after every earlier LDS store and scalar store of the wave.
.macro	sign offset
	s_getreg_b32	s[RECEIPT], hwreg(HW_REG_HW_ID)
	s_getreg_b32	s[RECEIPT+1], hwreg(HW_REG_GPR_ALLOC)
	s_getreg_b32	s[RECEIPT+2], hwreg(HW_REG_LDS_ALLOC)
	s_getreg_b32	s[RECEIPT+3], hwreg(HW_REG_XCC_ID, 0, 4)
	s_or_b32	s[RECEIPT+3], s[RECEIPT+3], s[NONCE]
	s_waitcnt	lgkmcnt(0)
	s_store_dwordx4	s[RECEIPT:RECEIPT+3], s[RECEIPTS:RECEIPTS+1], \offset glc
.endm

// A wave that ended early would free its cells for a later wave, and leave others unvisited.
// The poll limit means that this cannot hang.
.macro	await_the_rest nap
.Lpoll\@:
	s_load_dword	s[COUNT], s[ARRIVALS:ARRIVALS+1], 0 glc
	s_waitcnt	lgkmcnt(0)
	s_cmp_ge_u32	s[COUNT], s[GOAL]
	s_cbranch_scc1	.Ldone\@
	s_sleep		\nap
	s_sub_u32	s[POLLS], s[POLLS], 1		// SCC = out of polls
	s_cbranch_scc0	.Lpoll\@
.Ldone\@:
.endm
