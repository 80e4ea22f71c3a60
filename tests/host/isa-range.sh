#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# A wave reaches its own cells and no others, and the audit learns which.
. tests/isa/wave.bash

gives 'allocations wrap round their files' 's_mov_b32 s20, s3; v_mov_b64 v[8:9], v[6:7]' \
	s20=503 v8.1=70601 v9.1=70701
gives 'AGPRs follow the accumulation offset' \
	'v_accvgpr_write_b32 a1, 7; v_accvgpr_read_b32 v1, a7; v_accvgpr_mov_b32 a2, a3' \
	v17.0=7 v1.2=71702 v18.0=71300
gives 'the special pairs are SGPR cells' 's_mov_b64 vcc, 9; s_mov_b32 s4, flat_scratch_hi' \
	s30=9 s31=0 s4=51b

gives 'a source beyond the SGPRs is s0' 's_mov_b32 s4, s32; v_mov_b32 v1, s101' s4=500 v1.0=500
gives 'a source beyond the VGPRs is v0' 'v_mov_b32 v1, v24; v_accvgpr_read_b32 v2, a8' \
	v1.5=70005 v2.5=70005
gives 'nothing is written beyond the SGPRs' \
	's_mov_b32 s32, 0; v_readlane_b32 s33, v0, 0; s_mov_b64 s[0:1], 0; s_load_dword s34, s[0:1], 0' \
	s32=520 s33=521 s34=522
gives 'nor beyond the VGPRs' \
	'v_mov_b32 v24, 0; v_accvgpr_write_b32 a9, 0; v_writelane_b32 v26, 0, 0' \
	v24.0=71800 v25.0=71900 v26.0=71a00 v0.0=70000
gives 'a load partly beyond them writes nothing' 'v_mov_b32 v0, 0; ds_read_b128 a[6:9], v0' \
	v22.0=71600 v24.0=71800
gives 'one result out of range cancels the other' \
	'v_add_co_u32 v1, s[40:41], 0, 0; v_add_co_u32 v30, s[4:5], 0, 0' v1.0=70100 s4=504
stops 'a v register among the AGPRs' 'v_mov_b32 v16, 0' 'accumulation offset'
gives 'ttmp needs privilege' 's_mov_b32 ttmp0, 5; s_mov_b32 s4, ttmp0' s4=0 s0=500

gives 's_movreld' 's_mov_b32 m0, 28; s_nop 0; s_movreld_b32 s3, 1; s_movreld_b32 s4, 1' \
	s31=1 s32=520 s4=504
gives 's_movreld cannot reach the named registers' \
	's_mov_b32 m0, 106; s_nop 0; s_movreld_b32 s0, 1; s_mov_b32 m0, -4; s_nop 0; s_movreld_b32 s4, 1' \
	s30=51e s0=500
gives 's_movrels' 's_mov_b32 m0, 8; s_nop 0; s_movrels_b32 s4, s1; s_movrels_b32 s5, s30' s4=509 s5=500
gives 'indexed VGPRs' 's_set_gpr_idx_on 8, gpr_idx(DST); v_mov_b32 v1, v2
	s_set_gpr_idx_mode gpr_idx(SRC0); v_mov_b32 v3, v2
	s_set_gpr_idx_idx 24; s_set_gpr_idx_mode gpr_idx(DST); v_mov_b32 v0, 0
	s_set_gpr_idx_off; v_mov_b32 v4, 0' v9.0=70200 v1.0=70100 v3.0=70a00 v24.0=71800 v4.0=0

gives 'the LDS ends with the allocation' \
	'v_mov_b32 v0, 1016; ds_read_b128 v[4:7], v0; ds_write_b128 v0, v[8:11]' \
	v5.0=d00ff v6.0=0 lds3fc=7093f lds400=d0100
gives 'an LDS atomic beyond it' 'v_mov_b32 v0, 1024; ds_add_rtn_u32 v1, v0, v2' v1.0=0 lds400=d0100
gives 'm0 does not limit the LDS' 's_mov_b32 m0, 0; v_mov_b32 v0, 8; ds_read_b32 v1, v0' v1.0=d0002
gives 'a buffer ends with its records' 's_mov_b64 s[0:1], 0; s_mov_b64 s[2:3], 8
	buffer_load_dwordx2 v[4:5], off, s[0:3], 0 offset:4; s_buffer_load_dwordx2 s[4:5], s[0:3], 4
	buffer_store_dwordx2 v[8:9], off, s[0:3], 0 offset:4' v4.0=e0001 v5.0=0 s4=e0001 s5=0 mem4=7083f mem8=e0002
stops 'scratch has an end' 'scratch_store_dword off, v0, off offset:1024' 'beyond .* scratch'

gives 'idle lanes are left alone' 's_mov_b64 exec, 2; v_mov_b32 v1, 0; v_cmp_eq_u32 s[4:5], 0, 0' \
	v1.0=70100 v1.1=0 v1.2=70102 s4=2 s5=0
gives 'audit: lanes read before they were written' \
	's_mov_b64 exec, 3; v_mov_b32 v1, 0; s_mov_b64 exec, 15; v_mov_b32 v2, v1' \
	read1=c wrote1=3 read2=0 wrote2=f
gives 'audit: single lanes' 'v_writelane_b32 v1, 0, 4; v_readlane_b32 s4, v2, 5' wrote1=10 read2=20
gives 'audit: SGPRs, under both names' 's_mov_b32 vcc_lo, s1; s_add_u32 s2, s30, s3' \
	sread=a swrote=40000004
gives 'audit: LDS' 'v_mov_b32 v0, 4; ds_write_b32 v0, v0; ds_read_b96 v[4:6], v0' ldswrote=2 ldsread=c
tap_done
