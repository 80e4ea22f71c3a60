// SPDX-License-Identifier: GPL-2.0 OR MIT
// Direct fp32 convolution with a filter 5 high and 10 wide, and stride 2.
//
// A workgroup of 64 x 8 makes 64 columns and 4 rows of 16 output channels: a wave makes two of the
// channels, and a lane one column. For each input channel the group stages a window in LDS, each
// lane takes its part of that into VGPRs, and the two filters pass through SGPRs in turn.
//
// Grid, in groups: x: blocks of columns; y: blocks of rows, times blocks of channels; z: images.
// The arguments have no room for the shape, so the host writes it to conv5x10_shape.

	.set FILTER_ROWS, 5
	.set FILTER_COLUMNS, 10
	.set OUT_ROWS, 4
	.set WINDOW_ROWS, 2 * (OUT_ROWS - 1) + FILTER_ROWS
	.set WINDOW_COLUMNS, 136
	.set THREADS, 512
	.set CELLS, 3			// of the window, that one thread stages
	.set LDS_BYTES, 4 * CELLS * THREADS

	// SGPRs
	.set kernarg, 0
	.set group_x, 2
	.set group_y, 3
	.set image, 4
	.set first_row, 5
	.set first_filter, 6
	.set pad_value, 7
	.set in, 8
	.set weights, 10
	.set out, 12
	.set address, 14
	.set width, 16			// from here, struct conv5x10_shape
	.set height, 17
	.set channels, 18
	.set filters, 19
	.set pad_x, 20
	.set pad_y, 21
	.set out_width, 22
	.set out_height, 23
	.set filter_stride, 24
	.set channel_stride, 25
	.set plane_bytes, 26
	.set temp, 27
	.set in_image, 28		// a lane mask for each cell
	.set filter_blocks, 34
	.set left, 35
	.set top, 36
	.set weight, 48
	.set SGPRS, weight + FILTER_ROWS * FILTER_COLUMNS

	// VGPRs
	.set lane, 0
	.set stage_at, 1
	.set read_at, 2
	.set cell_offset, 3		// for each cell
	.set sum, 8			// for each of two filters and four rows
	.set window, 16
	.set scratch, window		// while that is not in use
	.set VGPRS, window + WINDOW_ROWS * FILTER_COLUMNS

	.macro advance pointer, bytes
	s_add_u32 s[\pointer], s[\pointer], \bytes
	s_addc_u32 s[\pointer + 1], s[\pointer + 1], 0
	.endm

	// Finds where a cell of the window lies in an input plane, and whether it does.
	.macro place_cell cell
	v_lshrrev_b32 v[scratch], 2, v[stage_at]
	v_add_u32 v[scratch], \cell * THREADS, v[scratch]
	// Divides by WINDOW_COLUMNS, exactly for so small a number.
	v_mul_u32_u24 v[scratch + 1], 65536 / WINDOW_COLUMNS + 1, v[scratch]
	v_lshrrev_b32 v[scratch + 1], 16, v[scratch + 1]
	v_mul_u32_u24 v[scratch + 2], WINDOW_COLUMNS, v[scratch + 1]
	v_sub_u32 v[scratch], v[scratch], v[scratch + 2]
	v_add_u32 v[scratch], s[left], v[scratch]
	v_add_u32 v[scratch + 1], s[top], v[scratch + 1]
	// Unsigned, so these rule out the negative side too.
	v_cmp_gt_u32 vcc, s[width], v[scratch]
	v_cmp_gt_u32 s[address:address + 1], s[height], v[scratch + 1]
	v_mul_lo_u32 v[scratch + 1], v[scratch + 1], s[width]
	v_add_lshl_u32 v[cell_offset + \cell], v[scratch + 1], v[scratch], 2
	s_and_b64 s[in_image + 2 * \cell:in_image + 2 * \cell + 1], vcc, s[address:address + 1]
	.endm

	.macro stage_window
	.irp cell, 0, 1, 2
	v_mov_b32 v[scratch + \cell], s[pad_value]
	.endr
	.irp cell, 0, 1, 2
	s_mov_b64 exec, s[in_image + 2 * \cell:in_image + 2 * \cell + 1]
	global_load_dword v[scratch + \cell], v[cell_offset + \cell], s[in:in + 1]
	.endr
	s_mov_b64 exec, -1
	s_waitcnt vmcnt(0)
	// All waves have read the window before.
	s_barrier
	.irp cell, 0, 1, 2
	ds_write_b32 v[stage_at], v[scratch + \cell] offset:4 * THREADS * \cell
	.endr
	s_waitcnt lgkmcnt(0)
	s_barrier
	.endm

	.macro read_window
	.set i, 0
	.rept WINDOW_ROWS * FILTER_COLUMNS / 2
	.set at, 4 * (i / FILTER_COLUMNS * WINDOW_COLUMNS + i % FILTER_COLUMNS)
	ds_read_b64 v[window + i:window + i + 1], v[read_at] offset:at
	.set i, i + 2
	.endr
	s_waitcnt lgkmcnt(0)
	.endm

	.macro skip_unless_filter which, label
	s_add_u32 s[temp], s[first_filter], \which
	s_cmp_ge_u32 s[temp], s[filters]
	s_cbranch_scc1 \label
	.endm

	.macro apply_filter which
	skip_unless_filter \which, .Lnext_channel
	s_mul_i32 s[temp], s[temp], s[filter_stride]
	s_mov_b64 s[address:address + 1], s[weights:weights + 1]
	advance address, s[temp]
	.irp first, 0, 16, 32
	s_load_dwordx16 s[weight + \first:weight + \first + 15], s[address:address + 1], 4 * \first
	.endr
	s_load_dwordx2 s[weight + 48:weight + 49], s[address:address + 1], 4 * 48
	s_waitcnt lgkmcnt(0)
	.set i, 0
	.rept FILTER_ROWS * FILTER_COLUMNS
	.irp row, 0, 1, 2, 3
	.set at, window + 2 * \row * FILTER_COLUMNS + i
	v_fmac_f32 v[sum + OUT_ROWS * \which + \row], s[weight + i], v[at]
	.endr
	.set i, i + 1
	.endr
	.endm

	.macro store_filter which
	skip_unless_filter \which, .Lend
	// The index of the first row, among all rows of the output.
	s_mul_i32 s[top], s[image], s[filters]
	s_add_u32 s[top], s[top], s[temp]
	s_mul_i32 s[top], s[top], s[out_height]
	.irp row, 0, 1, 2, 3
	s_add_u32 s[temp], s[first_row], \row
	s_cmp_ge_u32 s[temp], s[out_height]
	s_cbranch_scc1 .Lstored\which
	s_add_u32 s[temp], s[temp], s[top]
	s_mul_i32 s[temp], s[temp], s[out_width]
	v_add_lshl_u32 v[stage_at], s[temp], v[lane], 2
	global_store_dword v[stage_at], v[sum + OUT_ROWS * \which + \row], s[out:out + 1]
	.endr
.Lstored\which:
	.endm

	.text
	.globl conv5x10
	.protected conv5x10
	.type conv5x10, @function
	.p2align 8
conv5x10:
	s_load_dwordx4 s[in:weights + 1], s[kernarg:kernarg + 1], 0
	s_load_dwordx2 s[out:out + 1], s[kernarg:kernarg + 1], 16
	s_load_dword s[pad_value], s[kernarg:kernarg + 1], 24
	s_getpc_b64 s[address:address + 1]
	s_add_u32 s[address], s[address], conv5x10_shape@rel32@lo + 4
	s_addc_u32 s[address + 1], s[address + 1], conv5x10_shape@rel32@hi + 12
	s_load_dwordx8 s[width:out_height], s[address:address + 1], 0
	s_load_dwordx2 s[filter_stride:channel_stride], s[address:address + 1], 32

	// v0 has the local x in bits 9:0, and y, which numbers the wave, in 19:10.
	v_bfe_u32 v[scratch], v0, 10, 10
	v_and_b32 v[lane], 63, v0
	v_lshl_add_u32 v[stage_at], v[scratch], 6, v[lane]
	v_lshlrev_b32 v[stage_at], 2, v[stage_at]
	v_lshlrev_b32 v[read_at], 3, v[lane]
	v_readfirstlane_b32 s[first_filter], v[scratch]
	s_waitcnt lgkmcnt(0)

	s_add_u32 s[filter_blocks], s[filters], 15
	s_lshr_b32 s[filter_blocks], s[filter_blocks], 4
	s_mov_b32 s[first_row], 0
.Ldivide:
	s_cmp_lt_u32 s[group_y], s[filter_blocks]
	s_cbranch_scc1 .Ldivided
	s_sub_u32 s[group_y], s[group_y], s[filter_blocks]
	s_add_u32 s[first_row], s[first_row], OUT_ROWS
	s_branch .Ldivide
.Ldivided:
	s_lshl_b32 s[group_y], s[group_y], 3
	s_add_u32 s[first_filter], s[first_filter], s[group_y]
	s_lshl_b32 s[first_filter], s[first_filter], 1

	s_lshl_b32 s[left], s[group_x], 7
	s_sub_u32 s[left], s[left], s[pad_x]
	s_lshl_b32 s[top], s[first_row], 1
	s_sub_u32 s[top], s[top], s[pad_y]
	.irp cell, 0, 1, 2
	place_cell \cell
	.endr

	s_mul_i32 s[plane_bytes], s[width], s[height]
	s_lshl_b32 s[plane_bytes], s[plane_bytes], 2
	s_mul_i32 s[temp], s[image], s[channels]
	s_mul_i32 s[temp], s[temp], s[plane_bytes]
	advance in, s[temp]
	.irp i, 0, 1, 2, 3, 4, 5, 6, 7
	v_mov_b32 v[sum + \i], 0
	.endr

.Lchannel:
	stage_window
	read_window
	apply_filter 0
	apply_filter 1
.Lnext_channel:
	advance in, s[plane_bytes]
	advance weights, s[channel_stride]
	s_sub_u32 s[channels], s[channels], 1
	s_cmp_lg_u32 s[channels], 0
	s_cbranch_scc1 .Lchannel

	v_lshl_add_u32 v[lane], s[group_x], 6, v[lane]
	v_cmp_gt_u32 vcc, s[out_width], v[lane]
	s_and_b64 exec, exec, vcc
	store_filter 0
	store_filter 1
.Lend:
	s_endpgm
	.size conv5x10, . - conv5x10

	.data
	.globl conv5x10_shape
	.protected conv5x10_shape
	.type conv5x10_shape, @object
	.p2align 6
conv5x10_shape:
	.zero 40
	.size conv5x10_shape, . - conv5x10_shape

	.rodata
	.p2align 6
	.amdhsa_kernel conv5x10
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_system_sgpr_workgroup_id_y 1
		.amdhsa_system_sgpr_workgroup_id_z 1
		.amdhsa_system_vgpr_workitem_id 1
		.amdhsa_kernarg_size 56
		.amdhsa_group_segment_fixed_size LDS_BYTES
		.amdhsa_next_free_vgpr VGPRS
		.amdhsa_next_free_sgpr SGPRS
		.amdhsa_accum_offset 128
	.end_amdhsa_kernel

	.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.target: 'amdgcn-amd-amdhsa--gfx942:xnack-'
amdhsa.kernels:
  - .name: conv5x10
    .symbol: conv5x10.kd
    .kernarg_segment_size: 56
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 6144
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .reqd_workgroup_size: [64, 8, 1]
    .max_flat_workgroup_size: 512
    .vgpr_count: 126
    .sgpr_count: 104
    .args:
      - { .name: in, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: weights, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: out, .offset: 16, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: padding_val, .offset: 24, .size: 4, .value_kind: by_value }
      - { .offset: 32, .size: 8, .value_kind: hidden_global_offset_x }
      - { .offset: 40, .size: 8, .value_kind: hidden_global_offset_y }
      - { .offset: 48, .size: 8, .value_kind: hidden_global_offset_z }
	.end_amdgpu_metadata
