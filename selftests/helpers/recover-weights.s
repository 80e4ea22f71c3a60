// SPDX-License-Identifier: GPL-2.0 OR MIT
// Each wave stores the SGPRs that it finds, s4 to s101, but only those that carry the test's tag in
// their low half. All others come back as zero.

	.text
	.globl collect
	.protected collect
	.type collect, @function
	.p2align 8
collect:
	v_mov_b32 v2, 0
	.set n, 0
	.rept 98
	v_writelane_b32 v[1 + n / 64], s[4 + n], n % 64
	.set n, n + 1
	.endr

	s_load_dwordx2 s[4:5], s[0:1], 0
	s_load_dword s6, s[0:1], 8
	v_lshl_add_u32 v0, s2, 7, v0
	v_lshlrev_b32 v0, 2, v0
	s_waitcnt lgkmcnt(0)
	.irp half, 0, 1
	v_and_b32 v3, 0xffff, v[1 + \half]
	v_cmp_eq_u32 vcc, s6, v3
	s_nop 1
	v_cndmask_b32 v[1 + \half], 0, v[1 + \half], vcc
	global_store_dword v0, v[1 + \half], s[4:5] offset:256 * \half
	.endr
	// Stay, so that later waves get other registers.
	s_sleep 127
	s_endpgm
	.size collect, . - collect

	.rodata
	.p2align 6
	.amdhsa_kernel collect
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_kernarg_size 16
		.amdhsa_next_free_vgpr 4
		.amdhsa_next_free_sgpr 102
		.amdhsa_accum_offset 4
	.end_amdhsa_kernel
