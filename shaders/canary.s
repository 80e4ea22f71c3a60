// SPDX-License-Identifier: GPL-2.0 OR MIT
//
// The canary's kernels. Each ends by planting its own SGPRs, so that none spoils another's work.

	.include "survey.inc"

	.set	S0_CANARY, 16
	.set	SLOT_CANARY, 17
	.set	SIZE, 18
	.set	ROW_CANARY, 19

.macro	plant_upwards first, end
	.set	.Lreg, \first
	.rept	(\end) - (\first)
	s_sub_u32	s[.Lreg], s[.Lreg-1], 1
	.set	.Lreg, .Lreg + 1
	.endr
.endm

.macro	plant_sgprs_and_end
	scalar_canaries S0_CANARY, SLOT_CANARY, SIZE

	// If these names are SGPR cells, the numbered stores below put those right again. In a wave
	// of 112 they could not.
	s_mov_b32	m0, s[SLOT_CANARY]
	s_cmp_ge_u32	s[SIZE], 112 / 16 - 1
	s_cbranch_scc1	.Lnumbered\@
	.irp	name, vcc_lo, vcc_hi, flat_scratch_lo, flat_scratch_hi, xnack_mask_lo, xnack_mask_hi
	s_mov_b32	\name, s[SLOT_CANARY]
	.endr
.Lnumbered\@:
	s_sub_u32	s[WORK_SGPRS], s[S0_CANARY], WORK_SGPRS
	for_numbered_sgprs plant_upwards, (WORK_SGPRS+1), SIZE

	check_out
	s_add_u32	s0, s[WORK_SGPRS], WORK_SGPRS
	plant_upwards 1, WORK_SGPRS
	s_endpgm
.endm

// One wave of 512 rows a SIMD.
kernel canary_vgpr
	s_mov_b64	exec, -1
	check_in
	first_canary s[ROW_CANARY], s[KEY], s[RECEIPT], SIMD_BITS
	.set	.Lrow, 0
	.rept	256
	v_mov_b32	v[.Lrow], s[ROW_CANARY]
	s_add_u32	s[ROW_CANARY], s[ROW_CANARY], 1
	.set	.Lrow, .Lrow + 1
	.endr
	.set	.Lrow, 0
	.rept	256
	v_accvgpr_write_b32 a[.Lrow], s[ROW_CANARY]
	s_add_u32	s[ROW_CANARY], s[ROW_CANARY], 1
	.set	.Lrow, .Lrow + 1
	.endr
	plant_sgprs_and_end

.macro	plant_lds_row
	ds_write_b32	v1, v2
.endm

// One wave a CU, with all of its LDS.
kernel canary_lds
	check_in
	for_each_lds_row plant_lds_row
	plant_sgprs_and_end

kernel canary_sgpr
	check_in
	plant_sgprs_and_end
