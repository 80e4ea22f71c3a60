#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Instructions and modifiers that no compiled kernel in isa-kernels.c is sure to use.
. tests/isa/wave.bash

lane='v_mbcnt_lo_u32_b32 v0, -1, 0; v_mbcnt_hi_u32_b32 v0, -1, v0'
gives 'lane numbers' "$lane" v0.0=0 v0.31=1f v0.32=20 v0.63=3f
gives 'first lane' 's_mov_b64 exec, 24; v_readfirstlane_b32 s4, v1; s_mov_b64 exec, 0
	v_readfirstlane_b32 s5, v1' s4=70103 s5=70100
gives 'v_cmpx' "$lane; v_cmpx_gt_u32 vcc, 3, v0" exec=7 s30=7
gives 'v_swap' 'v_swap_b32 v1, v2' v1.3=70203 v2.3=70103
gives 'a field of a hardware register' 's_getreg_b32 s4, hwreg(HW_REG_HW_ID, 8, 12)' s4=456
gives 'saveexec' 's_mov_b64 exec, 6; s_andn2_saveexec_b64 s[4:5], 3' s4=6 exec=1 scc=1
gives 'quads and bits' 's_wqm_b32 s4, 0x210; s_quadmask_b32 s5, 0x210; s_bitreplicate_b64_b32 s[6:7], 5
	s_absdiff_i32 s8, -2, 3; s_flbit_i32 s9, -2' s4=ff0 s5=6 s6=33 s8=5 s9=1f
gives 'shifted add carries' 's_lshl4_add_u32 s4, 0x10000001, 1' s4=11 scc=1
gives 'call and return' 's_call_b64 s[4:5], 2; s_mov_b32 s7, s6; s_endpgm; s_mov_b32 s6, 1
	s_setpc_b64 s[4:5]' s4=8004 s7=1
gives '64-bit constants' 's_mov_b64 s[4:5], 0x80000000; s_mov_b64 s[6:7], -2; v_mov_b64 v[2:3], 1.0
	v_ceil_f64 v[4:5], 0x40280000' s5=0 s7=ffffffff v3.0=3ff00000 v5.0=40280000

# dpp CONTROLS LANE=SOURCE...: v1 takes v2 from another lane, 0, or keeps its own (0x701nn).
dpp() {
	local controls=$1
	shift

	gives "DPP $controls" "v_mov_b32 v1, v2 $controls" "${@/#/v1.}"
}
dpp 'quad_perm:[3,0,0,1]' 4=70207 7=70205
dpp row_shl:2 0=70202 14=7010e
dpp 'row_shr:2 bound_ctrl:1' 18=70210 17=0
dpp row_ror:1 16=7021f 17=70210
dpp wave_shl:1 15=70210 63=7013f
dpp wave_rol:1 63=70200
dpp wave_shr:1 16=7020f 0=70100
dpp wave_ror:1 0=7023f
dpp row_mirror 17=7021e
dpp row_half_mirror 9=7020e
dpp 'row_bcast:15 row_mask:0xa' 20=7020f 40=70128 50=7022f
dpp row_bcast:31 20=70114 63=7021f
dpp 'row_newbcast:3 bank_mask:2' 20=70213 16=70110
gives 'DPP does not read idle lanes' 's_mov_b64 exec, 6; v_mov_b32 v1, v2 row_shr:1' v1.1=70101 v1.2=70201

gives 'swizzle' 'ds_swizzle_b32 v1, v2 offset:swizzle(SWAP, 4)
	ds_swizzle_b32 v3, v2 offset:swizzle(QUAD_PERM, 1, 1, 2, 0)
	ds_swizzle_b32 v4, v2 offset:swizzle(BROADCAST, 8, 3)' v1.33=70225 v3.7=70204 v4.47=7022b
gives 'permute' "$lane; v_lshlrev_b32 v0, 2, v0; ds_permute_b32 v1, v0, v2 offset:4
	ds_bpermute_b32 v3, v0, v2 offset:4" v1.0=7023f v1.5=70204 v3.5=70206 v3.63=70200

sdwa='v_mov_b32 v2, 0x1234f678; v_mov_b32_sdwa v1,'
gives 'SDWA source' "$sdwa sext(v2) src0_sel:BYTE_1" v1.0=fffffff6
gives 'SDWA pads' "$sdwa v2 dst_sel:BYTE_2 dst_unused:UNUSED_PAD" v1.0=780000
gives 'SDWA extends' "$sdwa v2 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT src0_sel:BYTE_1" v1.0=fffff600
gives 'SDWA preserves' "$sdwa v2 dst_sel:WORD_0 dst_unused:UNUSED_PRESERVE src0_sel:WORD_1" v1.0=71234
gives '16-bit results clear or keep the other half' 'v_add_u16 v1, 1, v2; v_add_i16 v3, 1, v2
	v_mad_u16 v4, v2, 2, 0 op_sel:[1,0,0,1]' v1.0=201 v3.0=70201 v4.0=e0400
gives 'packed halves' 'v_pk_sub_u16 v1, v2, v3 op_sel:[0,1] op_sel_hi:[1,0] clamp
	v_pk_mov_b32 v[4:5], v[6:7], v[8:9] op_sel:[1,0]' v1.0=1f9 v4.0=70700 v5.0=70800
gives 'bytes' 'v_mov_b32 v2, 0x80ff0103; v_perm_b32 v1, v2, 0, v2; v_sad_u8 v3, v2, 5, 1
	v_lerp_u8 v4, v2, 0, 1; v_dot4_i32_i8 v5, v2, v2, 0' v1.0=ffff0000 v3.0=183 v4.0=407f0002 v5.0=400b

gives 'float modifiers' 'v_add_f32 v1, -|-2.0|, 0.5; v_add_f32 v2, 2.0, 0.5 clamp' \
	v1.0=bfc00000 v2.0=3f800000
gives 'denormals and omod follow MODE' 'v_mul_f32 v1, 1.0, 1; v_add_f32 v2, 1.0, 0 mul:2
	s_setreg_imm32_b32 hwreg(HW_REG_MODE), 0; v_mul_f32 v3, 1.0, 1; v_add_f32 v4, 1.0, 0 mul:2' \
	v1.0=1 v2.0=3f800000 v3.0=0 v4.0=40000000
gives 'transcendentals' 'v_exp_f32 v1, 4.0; v_log_f32 v2, 0.5; v_rsq_f32 v3, 4.0; v_sin_f32 v4, 0.75
	v_cos_f32 v5, 0.5; v_sin_f16 v6, 0.25; v_rcp_f32 v7, 1' \
	v1.0=41800000 v2.0=bf800000 v3.0=3f000000 v4.0=bf800000 v5.0=bf800000 v6.0=3c00 v7.0=7f800000
gives 'conversions saturate' 'v_cvt_i32_f32 v1, 1e20; v_cvt_u32_f32 v2, -1.0; v_cvt_i32_f32 v3, -1
	v_mov_b32 v4, 1e20; v_cvt_pkrtz_f16_f32 v4, v4, 1.0; v_fract_f32 v5, -1e-20' \
	v1.0=7fffffff v2.0=0 v3.0=0 v4.0=3c007bff v5.0=3f7fffff
gives 'mixed precision' 'v_mov_b32 v2, 0x40003c00; v_fma_mixhi_f16 v1, 4.0, -v2, 0.5 op_sel:[0,1,0] op_sel_hi:[0,1,0]
	v_mov_b32 v3, v1' v3.0=c7800100
gives 'a huge quotient scales the denominator' 'v_mov_b32 v2, 0x71800000
	v_div_scale_f32 v1, s[4:5], 1.0, 1.0, v2' v1.0=5f800000 s4=ffffffff
gives '2 / pi' 'v_trig_preop_f64 v[2:3], 1.0, 0' v3.0=3fe45f30 v2.0=6dc9c882

buffer='s_mov_b32 s0, 0x100; s_mov_b32 s1, 0x80000; s_mov_b64 s[2:3], 4'
gives 'indexed buffer' "$buffer; $lane; v_mov_b32 v1, 4; buffer_load_dword v2, v[0:1], s[0:3], 16 idxen offen" \
	v2.0=e0045 v2.3=e004b v2.4=0
gives 'buffer atomic' "$buffer; s_mov_b64 exec, 3; v_mov_b32 v1, 5
	buffer_atomic_add v1, off, s[0:3], 0 sc0" v1.0=e0040 v1.1=e0045 mem100=e004a
gives 'wrapping atomics' 's_mov_b64 s[0:1], 0; s_mov_b32 s4, 9; s_atomic_inc s4, s[0:1], 0
	s_atomic_dec s4, s[0:1], 4; s_mov_b32 s5, 0xe0002; s_atomic_cmpswap s[4:5], s[0:1], 8' mem0=0 mem4=9 mem8=9
gives 'scalar offsets' 's_mov_b64 s[0:1], 64; s_mov_b32 s2, 8; s_load_dword s4, s[0:1], s2 offset:-4
	s_load_dword s5, s[0:1], s2' s4=e0011 s5=e0012
gives 'an unaligned load across pages' 'v_mov_b64 v[2:3], 0xffe; global_load_dword v1, v[2:3], off' v1.0=400000e
gives 'half loads' 'v_mov_b64 v[2:3], 0x200; global_load_sbyte_d16_hi v1, v[2:3], off
	global_load_short_d16 v4, v[2:3], off' v1.0=ff800100 v4.0=70080
gives 'scratch interleaves the lanes' 'scratch_store_dwordx2 off, v[2:3], off offset:4
	v_mov_b64 v[4:5], src_private_base; flat_load_dword v1, v[4:5] offset:8' \
	mem10104=70201 mem10204=70301 v1.9=70309
gives 'a load straight to the LDS' 's_mov_b32 m0, 16; v_mov_b64 v[2:3], 64
	global_load_lds_dword v[2:3], off offset:4' lds10=d0004 lds14=e0011 lds18=e0011
gives 'two LDS addresses' 'v_mov_b32 v0, 0; ds_read2st64_b32 v[2:3], v0 offset0:1 offset1:2
	ds_write2_b64 v0, v[4:5], v[6:7] offset1:3' v2.0=d0040 v3.0=d0080 lds4=7053f lds18=7063f
gives 'LDS addresses by lane' 's_mov_b32 m0, 8; s_nop 0; ds_read_addtid_b32 v1 offset:4' v1.2=d0005
tap_done
