// SPDX-License-Identifier: GPL-2.0 OR MIT
// Holds a CU, by taking all of its LDS, while it counts. It touches no memory until the end, when
// it stores 2.0 to element 1 of its buffer.

	.text
	.globl spin
	.protected spin
	.type spin, @function
	.p2align 8
spin:
	s_load_dwordx2 s[2:3], s[0:1], 0
	s_load_dword s4, s[0:1], 8
	s_mov_b32 s5, 0
	s_waitcnt lgkmcnt(0)
.Lcount:
	s_add_u32 s5, s5, 1
	s_cmp_lt_u32 s5, s4
	s_cbranch_scc1 .Lcount

	v_mov_b32 v1, 4
	v_mov_b32 v2, 2.0
	global_store_dword v1, v2, s[2:3]
	s_endpgm
	.size spin, . - spin

	.rodata
	.p2align 6
	.amdhsa_kernel spin
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_system_sgpr_workgroup_id_x 0
		.amdhsa_kernarg_size 12
		.amdhsa_group_segment_fixed_size 65536
		.amdhsa_next_free_vgpr 3
		.amdhsa_next_free_sgpr 6
		.amdhsa_accum_offset 4
	.end_amdhsa_kernel

	.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.target: 'amdgcn-amd-amdhsa--gfx942:xnack-'
amdhsa.kernels:
  - .name: spin
    .symbol: spin.kd
    .kernarg_segment_size: 12
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 65536
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .max_flat_workgroup_size: 256
    .vgpr_count: 3
    .sgpr_count: 12
    .args:
      - { .name: done, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: count, .offset: 8, .size: 4, .value_kind: by_value }
	.end_amdgpu_metadata
