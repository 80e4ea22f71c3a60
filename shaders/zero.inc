// SPDX-License-Identifier: GPL-2.0 OR MIT
//
// Zeroing registers. Each range runs from first to end - 1, and both bounds are even.

.macro	zero_sgprs first, end
	.set	.Lsgpr, \first
	.rept	((\end) - (\first)) / 2
	s_mov_b64	s[.Lsgpr:.Lsgpr+1], 0
	.set	.Lsgpr, .Lsgpr + 2
	.endr
.endm

.macro	zero_vgprs first, end
	.set	.Lvgpr, \first
	.rept	((\end) - (\first)) / 2
	v_mov_b64	v[.Lvgpr:.Lvgpr+1], 0
	.set	.Lvgpr, .Lvgpr + 2
	.endr
.endm

// State that may belong to the wave slot. Where these names alias the top of the wave's SGPRs,
// they only zero those again.
.macro	zero_slot_state
	s_mov_b32	m0, 0
	s_mov_b64	vcc, 0
	s_mov_b64	flat_scratch, 0
	s_mov_b64	xnack_mask, 0
.endm
