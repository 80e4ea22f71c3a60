// SPDX-License-Identifier: GPL-2.0 OR MIT
//
// The probe's kernels. They report which cells hold a canary, and which hold data: anything but
// zero and the constants that AMD's cleaner leaves. No register's contents reach memory.
//
// They put back every SGPR that they use, so SGPRs and LDS can be read any number of times. They
// spoil a few VGPRs, so probe_vgpr must have seen every SIMD before the other two run.

	.include "survey.inc"

	.set	FINDINGS, 16		// eight SGPRs, stored after the receipt
	.set	AMD_VCC, 0xee
	.set	AMD_LDS_CURSOR, 0x10000	// plus 8 * lane, in v1 of one wave a CU

.macro	park vgpr, first, end, lane
	.set	.Lreg, \first
	.rept	(\end) - (\first)
	v_writelane_b32	\vgpr, s[.Lreg], .Lreg - (\first) + (\lane)
	.set	.Lreg, .Lreg + 1
	.endr
.endm

// Stores the findings, signs, and takes the work SGPRs back from the lanes of vgpr.
.macro	report vgpr
	s_add_u32	s[ARGS], s[RECORD], 16
	s_add_u32	s[ARGS+1], s[RECORD], 32
	s_store_dwordx4	s[FINDINGS:FINDINGS+3], s[RECEIPTS:RECEIPTS+1], s[ARGS] glc
	s_store_dwordx4	s[FINDINGS+4:FINDINGS+7], s[RECEIPTS:RECEIPTS+1], s[ARGS+1] glc
	check_out
	.set	.Lreg, 0
	.rept	WORK_SGPRS
	v_readlane_b32	s[.Lreg], \vgpr, .Lreg
	.set	.Lreg, .Lreg + 1
	.endr
	v_mov_b32	\vgpr, 0
.endm

// Findings of the VGPR and LDS kernels: counts of cells.
	.set	CANARIES, FINDINGS
	.set	DATA, FINDINGS + 1
	.set	ROW_0, 2		// added to those two: a launch may overwrite this row
	.set	MASK, RECEIPT		// pair
	.set	OTHER_MASK, RECEIPT + 2	// pair

.macro	clear_findings
	.irp	pair, 0, 2, 4, 6
	s_mov_b64	s[FINDINGS+\pair:FINDINGS+\pair+1], 0
	.endr
.endm

.macro	count total
	s_bcnt1_i32_b64	s[MASK], s[MASK:MASK+1]
	s_add_u32	s[\total], s[\total], s[MASK]
.endm

// Row number .Lrow is in vgpr, and its canary in s[KEY]. v3 holds the lane id; v4 is free.
.macro	read_row vgpr
	.set	.Lapart, 0
	.if	.Lrow == 0
	.set	.Lapart, ROW_0
	.endif
	v_cmp_eq_u32_e64 s[MASK:MASK+1], s[KEY], \vgpr
	count	(CANARIES+.Lapart)

	v_cmp_ne_u32_e64 s[MASK:MASK+1], 0, \vgpr
	.if	.Lrow % 8 == 0			// some wave's v0: a work-item id is no data
	v_xor_b32	v4, \vgpr, v3
	v_and_b32	v4, ~0x3c0, v4
	.elseif	.Lrow % 128 == 1
	v_lshlrev_b32	v4, 3, v3
	v_or_b32	v4, AMD_LDS_CURSOR, v4
	v_xor_b32	v4, \vgpr, v4
	.endif
	.if	.Lrow % 8 == 0 || .Lrow % 128 == 1
	v_cmp_ne_u32_e64 s[OTHER_MASK:OTHER_MASK+1], 0, v4
	s_and_b64	s[MASK:MASK+1], s[MASK:MASK+1], s[OTHER_MASK:OTHER_MASK+1]
	.endif
	count	(DATA+.Lapart)

	s_add_u32	s[KEY], s[KEY], 1
	.set	.Lrow, .Lrow + 1
.endm

// One wave of 512 rows a SIMD, launched with one thread: then the launch need destroy only lane 0
// of v0. That cell and exec are all the room there is, until a row has been read.
kernel probe_vgpr
	s_mov_b64	exec, s[0:1]
	find_args 0
	s_load_dword	s0, s[0:1], ARG_KEY
	s_waitcnt	lgkmcnt(0)
	first_canary s0, s0, s1, SIMD_BITS
	s_add_u32	s0, s0, 2
	v_writelane_b32	v0, exec_lo, 0
	s_mov_b32	s1, exec_hi

	// Read v2, with both counts ending up in s0; then park the work SGPRs there.
	s_mov_b64	exec, -1
	v_cmp_eq_u32_e64 exec, s0, v2
	s_bcnt1_i32_b64	s0, exec
	s_mov_b64	exec, -1
	v_cmp_ne_u32_e64 exec, 0, v2
	s_bcnt1_i32_b64	exec_lo, exec
	s_pack_ll_b32_b16 s0, s0, exec_lo
	s_mov_b64	exec, -1
	s_nop		1
	v_mov_b32	v2, v0
	park	v2, 1, WORK_SGPRS, 1
	v_writelane_b32	v0, 0, 0

	clear_findings
	s_and_b32	s[CANARIES], s0, 0xffff
	s_lshr_b32	s[DATA], s0, 16
	check_in
	first_canary s[KEY], s[KEY], s[MASK], SIMD_BITS

	s_add_u32	s[KEY], s[KEY], 3
	.set	.Lrow, 3
	read_row v3
	read_row v4
	read_row v5
	add_lane_id v3, 0

	s_sub_u32	s[KEY], s[KEY], 6
	.set	.Lrow, 0
	read_row v0
	read_row v1

	s_add_u32	s[KEY], s[KEY], 4
	.set	.Lrow, 6
	.rept	250
	read_row v[.Lrow]
	.endr
	.rept	256
	v_accvgpr_read_b32 v5, a[.Lrow - 256]
	read_row v5
	.endr

	report	v2
	v_mov_b32	v3, 0
	v_mov_b64	v[4:5], 0
	s_endpgm

.macro	read_lds_row
	ds_read_b32	v3, v1
	s_waitcnt	lgkmcnt(0)
	v_cmp_eq_u32_e64 s[MASK:MASK+1], v2, v3
	count	CANARIES
	v_cmp_ne_u32_e64 s[MASK:MASK+1], 0, v3
	count	DATA
.endm

// One wave a CU, with all of its LDS.
kernel probe_lds
	park	v0, 0, WORK_SGPRS, 0
	clear_findings
	check_in
	for_each_lds_row read_lds_row
	report	v0
	v_mov_b32	v1, 0
	v_mov_b64	v[2:3], 0
	s_endpgm

// Findings of the SGPR kernel: masks of canaries and of data for s0 to s63; then the same for s64
// upwards, from bit WORK_SGPRS. Below that bit, the second canary mask is for the slot's state.
	.set	S0_CANARY, RECEIPT
	.set	SLOT_CANARY, RECEIPT + 1
	.set	SIZE, RECEIPT + 2
	.set	TEMP, RECEIPT + 3

// SGPR canaries count down, so cell + lane is the same in every lane that holds one.
.macro	read_lanes masks
	s_movk_i32	s[TEMP], AMD_VCC
	v_cmp_ne_u32_e64 s[\masks+2:\masks+3], 0, v0
	v_cmp_ne_u32_e64 s[\masks:\masks+1], s[TEMP], v0
	s_and_b64	s[\masks+2:\masks+3], s[\masks+2:\masks+3], s[\masks:\masks+1]
	add_lane_id v0, v0
	v_cmp_eq_u32_e64 s[\masks:\masks+1], s[S0_CANARY], v0
	v_not_b32	v0, v0				// ~(~x + lane) is x - lane
	add_lane_id v0, v0
	v_not_b32	v0, v0
.endm

.macro	park_upper first, end
	park	v0, \first, \end, (\first-64+WORK_SGPRS)
.endm

// Uses no VGPR but v0, which the launch has destroyed.
kernel probe_sgpr
	park	v0, 0, 64, 0
	check_in
	scalar_canaries S0_CANARY, SLOT_CANARY, SIZE
	read_lanes FINDINGS

	for_numbered_sgprs park_upper, 64, SIZE
	s_sub_u32	s[S0_CANARY], s[S0_CANARY], 64 - WORK_SGPRS
	read_lanes (FINDINGS+4)

	s_lshr_b32	s[FINDINGS+4], s[FINDINGS+4], WORK_SGPRS
	s_lshl_b32	s[FINDINGS+4], s[FINDINGS+4], WORK_SGPRS - 7
	.irp	name, m0, vcc_lo, vcc_hi, flat_scratch_lo, flat_scratch_hi, xnack_mask_lo, xnack_mask_hi
	s_cmp_eq_u32	\name, s[SLOT_CANARY]
	s_addc_u32	s[FINDINGS+4], s[FINDINGS+4], s[FINDINGS+4]
	.endr

	report	v0
	s_endpgm
