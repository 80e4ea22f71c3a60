// SPDX-License-Identifier: GPL-2.0 OR MIT
// For tests/host/loader.c: kernels that copy their first 16 SGPRs to the variable "seen".

	.macro report
	s_getpc_b64 s[20:21]
	s_add_u32 s20, s20, seen@rel32@lo + 4
	s_addc_u32 s21, s21, seen@rel32@hi + 12
	v_mov_b32 v1, 0
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	v_mov_b32 v2, s\n
	global_store_dword v1, v2, s[20:21] offset:4 * \n
	.endr
	s_endpgm
	.endm

	.macro start name
	.text
	.globl \name
	.protected \name
	.p2align 8
\name:
	.endm

	start everything
	report

	// Firmware skips the prologue, so a loader must.
	start preloaded
	.rept 64
	s_endpgm
	.endr
	report

	// An amd_kernel_code_t. The test gives the symbol and the file the marks of version 2.
	start old
	.type old, @object
	.long 1, 2
	.short 1, 9, 4, 2
	.quad 256, 0, 0, 0
	.long 3 << 6, 11 << 1		// 32 SGPRs, of which 11 are the user's
	.long 0x3a9			// scratch buffer, kernarg, flat scratch, three group counts
	.long 0, 0, 0
	.quad 16			// bytes of arguments
	.p2align 8
	report

	.data
	.globl seen
	.protected seen
seen:
	.zero 64
	.size seen, 64

	.rodata
	.p2align 6
	.amdhsa_kernel everything
		.amdhsa_user_sgpr_dispatch_ptr 1
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 1
		.amdhsa_user_sgpr_private_segment_size 1
		.amdhsa_system_sgpr_workgroup_info 1
		.amdhsa_kernarg_size 16
		.amdhsa_next_free_vgpr 3
		.amdhsa_next_free_sgpr 22
		.amdhsa_accum_offset 4
	.end_amdhsa_kernel

	.amdhsa_kernel preloaded
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_private_segment_size 1
		.amdhsa_user_sgpr_kernarg_preload_offset 1
		.amdhsa_user_sgpr_kernarg_preload_length 3
		.amdhsa_kernarg_size 16
		.amdhsa_next_free_vgpr 3
		.amdhsa_next_free_sgpr 22
		.amdhsa_accum_offset 4
	.end_amdhsa_kernel
