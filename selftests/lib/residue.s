// SPDX-License-Identifier: GPL-2.0 OR MIT
// An ordinary tenant's kernel, which shares nothing with amdclean's own. A group of four waves
// fills a CU. It leaves a pattern in a sample of each file, or counts the cells that have it.
// Its arguments are struct kernel_args of client.h.
.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.amdhsa_code_object_version 5

.set READ, 1
.set WRITE_AND_SPIN, 2
.set LDS_SAMPLE, 0xf000

// A runtime's own small kernels overwrite the low registers, so take the high ones.
.macro for_each first, last, body
	.set index, \first
	.rept \last - \first + 1
	\body
	.set index, index + 1
	.endr
.endm

.macro tally count, cell
	v_cmp_eq_u32 vcc, s9, \cell
	s_nop 1
	v_addc_co_u32 \count, vcc, 0, \count, vcc
.endm

.macro write_vectors
	v_mov_b32 v[index], s9
	v_accvgpr_write_b32 a[index], v2
.endm

.macro read_vectors
	v_accvgpr_read_b32 v2, a[index]
	tally v5, v[index]
	tally v6, v2
.endm

.macro write_scalar
	s_mov_b32 s[index], s9
.endm

.macro read_scalar
	s_cmp_eq_u32 s[index], s9
	s_addc_u32 s10, s10, 0
.endm

.text
.globl residue
.p2align 8
.type residue, @function
residue:
	s_load_dwordx4 s[4:7], s[0:1], 0	// counts, latch
	s_load_dwordx2 s[8:9], s[0:1], 16	// action, pattern
	v_lshlrev_b32 v1, 2, v0
	s_mov_b32 s10, 0
	s_waitcnt lgkmcnt(0)
	s_cmp_eq_u32 s8, READ
	s_cbranch_scc1 .Lread

	v_mov_b32 v2, s9
	ds_write_b32 v1, v2 offset:LDS_SAMPLE
	for_each 248, 255, write_vectors
	for_each 64, 95, write_scalar
	s_waitcnt lgkmcnt(0)
	s_cmp_eq_u32 s8, WRITE_AND_SPIN
	s_cbranch_scc0 .Lend

	v_mov_b32 v1, 0
	global_store_dword v1, v2, s[6:7] sc0 sc1
.Lspin:
	s_sleep 127
	global_load_dword v3, v1, s[6:7] offset:4 sc0 sc1
	s_waitcnt vmcnt(0)
	v_readfirstlane_b32 s11, v3
	s_add_u32 s10, s10, 256			// gives up after 2^24 polls
	s_cbranch_scc1 .Lend
	s_cmp_eq_u32 s11, 0
	s_cbranch_scc1 .Lspin
.Lend:
	s_endpgm

.Lread:
	ds_read_b32 v3, v1 offset:LDS_SAMPLE
	v_mov_b32 v4, 0
	v_mov_b32 v5, 0
	v_mov_b32 v6, 0
	s_waitcnt lgkmcnt(0)
	tally v4, v3
	for_each 248, 255, read_vectors
	for_each 64, 95, read_scalar
	v_mov_b32 v7, s10
	v_lshl_add_u32 v1, s2, 8, v0
	v_lshlrev_b32 v1, 4, v1
	global_store_dwordx4 v1, v[4:7], s[4:5] sc0 sc1
	s_waitcnt vmcnt(0)
	s_endpgm
.size residue, . - residue

.rodata
.p2align 6
.amdhsa_kernel residue
	.amdhsa_user_sgpr_kernarg_segment_ptr 1
	.amdhsa_kernarg_size 24
	.amdhsa_group_segment_fixed_size 65536
	.amdhsa_next_free_vgpr 512
	.amdhsa_next_free_sgpr 96
	.amdhsa_accum_offset 256
.end_amdhsa_kernel

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: residue
    .symbol: residue.kd
    .kernarg_segment_size: 24
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 65536
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 102
    .vgpr_count: 512
    .max_flat_workgroup_size: 256
.end_amdgpu_metadata
