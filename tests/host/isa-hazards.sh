#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Each hazard stops the simulator one wait state short, and passes once it is padded.
. tests/isa/wave.bash

# Valid addresses in s[0:1], v0 and v[2:3], and a buffer descriptor in s[0:3].
setup='s_mov_b64 s[0:1], 0; s_mov_b64 s[2:3], 64; s_mov_b32 m0, 0; v_mov_b32 v0, 0
	v_mov_b64 v[2:3], 0; s_nop 7'

# waits STATES NAME FIRST THEN
waits() {
	local short=''

	(($1 > 1)) && short="s_nop $(($1 - 2))"
	stops "$2: one short" "$setup; $3; $short; $4" "hazard: needs $1 wait states"
	gives "$2: padded" "$setup; $3; s_nop $(($1 - 1)); $4"
}

# allows NAME CODE
allows() {
	gives "$1" "$setup; $2"
}

# awaits NAME LOADS TOO-WEAK ENOUGH USE
awaits() {
	stops "$1: too early" "$setup; $2; s_waitcnt $3; $5" 'hazard: uses .* before the s_waitcnt'
	allows "$1: in time" "$2; s_waitcnt $4; $5"
}

setreg='s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3'
waits 2 'setreg, getreg' "$setreg" 's_getreg_b32 s4, hwreg(HW_REG_MODE)'
waits 2 'setreg, setreg' "$setreg" "$setreg"
allows 'setreg, getreg of another' "$setreg; s_getreg_b32 s4, hwreg(HW_REG_HW_ID)"

for use in 's_movreld_b32 s4, 0' 's_movrels_b32 s4, s5' 's_sendmsg sendmsg(MSG_INTERRUPT)' \
	'ds_write_addtid_b32 v1' 'ds_read_addtid_b32 v1' 'global_load_lds_dword v[2:3], off' \
	'buffer_load_dword off, s[0:3], 0 lds'; do
	waits 1 "m0, ${use%% *}" 's_mov_b32 m0, 0' "$use"
done
allows 'indexed move after s_set_gpr_idx_on' 's_set_gpr_idx_on 1, gpr_idx(DST); v_mov_b32 v1, 0'

to_sgpr='v_readfirstlane_b32 s0, v0'
to_vcc='v_cmp_eq_u32 vcc, v0, v0'
to_exec='v_cmpx_eq_u32 s[4:5], v0, v0'
waits 5 'SGPR, global load' "$to_sgpr" 'global_load_dword v1, v0, s[0:1]'
waits 5 'SGPR, buffer store' "$to_sgpr" 'buffer_store_dword v1, off, s[0:3], 0'
waits 4 'SGPR, readlane select' "$to_sgpr" 'v_readlane_b32 s4, v1, s0'
waits 4 'SGPR, writelane select' "$to_sgpr" 'v_writelane_b32 v1, 0, s0'
waits 2 'SGPR, writelane data' "$to_sgpr" 'v_writelane_b32 v1, s0, 0'
waits 2 'SGPR, VALU' "$to_sgpr" 'v_mov_b32 v1, s0'
waits 2 'carry-out, VALU' 'v_add_co_u32 v1, s[4:5], 0, 0' 'v_mov_b32 v4, s5'
waits 2 'vcc, select' "$to_vcc" 'v_cndmask_b32 v1, v0, v0, vcc'
waits 4 'vcc, div_fmas' "$to_vcc" 'v_div_fmas_f32 v1, v0, v0, v0'
waits 5 'vcc, vccz' "$to_vcc" 'v_mov_b32 v1, vccz'
allows 'vcc, carry-in' "$to_vcc; v_addc_co_u32 v1, vcc, 0, v0, vcc"
allows 'SGPR, scalar units' "$to_sgpr; s_mov_b32 s4, s0; s_load_dword s5, s[0:1], 0"
allows 'any instruction is a wait state' "$to_sgpr; s_mov_b32 s4, 0; v_nop; v_mov_b32 v1, s0"
stops 'a hazard crosses a branch' "$setup; $to_sgpr; s_branch 1; s_nop 7; v_mov_b32 v1, s0" hazard
stops 'a hazard outlasts another write' \
	"$setup; $to_sgpr; $to_vcc; v_nop; v_nop; global_load_dword v1, v0, s[0:1]" hazard

waits 5 'exec, execz' "$to_exec" 'v_mov_b32 v1, execz'
waits 2 'exec, as data' "$to_exec" 'v_mov_b32 v1, exec_lo'
waits 4 'exec, readlane' "$to_exec" 'v_readlane_b32 s6, v1, 0'
waits 4 'exec, readfirstlane' 'v_cmp_eq_u32 exec, v0, v0' 'v_readfirstlane_b32 s6, v1'
waits 4 'exec, writelane' "$to_exec" 'v_writelane_b32 v1, 0, 0'
waits 5 'exec, DPP' "$to_exec" 'v_mov_b32 v1, v4 row_shr:1'
waits 5 'exec, global load' "$to_exec" 'global_load_dword v1, v[2:3], off'
allows 'exec, LDS' "$to_exec; ds_read_b32 v1, v0"
allows 'exec, plain VALU' "$to_exec; v_mov_b32 v1, 0"

waits 1 'VGPR, readlane' 'v_mov_b32 v1, 0' 'v_readlane_b32 s4, v1, 0'
waits 1 'VGPR, readfirstlane' 'v_mov_b64 v[4:5], 0' 'v_readfirstlane_b32 s4, v5'
waits 2 'VGPR, DPP' 'v_mov_b32 v1, 0' 'v_mov_b32 v4, v1 row_shr:1'
waits 2 'VGPR, DPP keeps some lanes of it' 'v_mov_b32 v1, 0' 'v_mov_b32 v1, v4 row_shr:1'
waits 1 'swap, readlane of its second result' 'v_swap_b32 v1, v4' 'v_readlane_b32 s4, v4, 0'
allows 'VGPR, writelane' 'v_mov_b32 v1, 0; v_writelane_b32 v1, 0, 0'
stops 'VGPR, another, DPP' 'v_mov_b32 v1, 0; v_mov_b32 v5, 0; v_mov_b32 v4, v1 row_shr:1' hazard

waits 2 'wide store, overwrite' 'global_store_dwordx3 v0, v[4:6], s[0:1]' 'v_mov_b32 v6, 0'
waits 2 'wide buffer store, overwrite' 'buffer_store_dwordx4 v[4:7], off, s[0:3], 0' 'v_mov_b32 v4, 0'
allows 'the same with an SGPR offset' 'buffer_store_dwordx4 v[4:7], off, s[0:3], s0; v_mov_b32 v4, 0'
allows '64-bit store, overwrite' 'global_store_dwordx2 v0, v[4:5], s[0:1]; v_mov_b32 v4, 0'

waits 1 'transcendental, use' 'v_rcp_f32 v1, 1.0' 'v_add_f32 v4, v1, v1'
allows 'transcendental, transcendental' 'v_rcp_f32 v1, 1.0; v_sqrt_f32 v4, v1'
waits 1 'transcendental, writelane' 'v_rcp_f32 v1, 1.0' 'v_writelane_b32 v1, 0, 0'
waits 1 'transcendental, half kept' 'v_rcp_f32 v1, 1.0' 'v_fma_mixhi_f16 v1, v0, v0, v0'
allows 'transcendental, overwrite' 'v_rcp_f32 v1, 1.0; v_mov_b32 v1, 0'
waits 1 'SDWA, use' 'v_mov_b32_sdwa v1, v0 dst_sel:WORD_1' 'v_mov_b32 v4, v1'
waits 1 'op_sel, use' 'v_add_i16 v1, v0, v0 op_sel:[0,0,1]' 'v_mov_b32 v4, v1'
waits 1 'packed, use' 'v_pk_add_u16 v1, v0, v0' 'v_mov_b32 v4, v1'
allows 'packed without op_sel_hi, use' 'v_pk_add_u16 v1, v0, v0 op_sel_hi:[0,1]; v_mov_b32 v4, v1'

for dot in v_dot{2c_f32_f16,2c_i32_i16,4c_i32_i8,8c_i32_i4}' v1, v0, v0' \
	v_dot{2_f32_f16,2_i32_i16,2_u32_u16,4_i32_i8,4_u32_u8,8_i32_i4,8_u32_u4}' v1, v0, v0, v1'; do
	stops "${dot%% *}, twice and then used" "$dot; $dot; s_nop 1; v_mov_b32 v4, v1" \
		'v_mov_b32 .*needs 3 wait states'
done
for use in 'v_mov_b32 v1, 0' 'v_dot4_u32_u8 v1, v0, v0, v1' 'v_dot4_i32_i8 v4, v0, v1, v0' \
	'global_store_dword v0, v1, s[0:1]' 'ds_read_b32 v1, v0'; do
	waits 3 "dot product, $use" 'v_dot4_i32_i8 v1, v0, v0, v0' "$use"
done
stops 'a dot product outlasts four other results' \
	"$dot; v_swap_b32 v4, v5; v_swap_b32 v4, v5; v_mov_b32 v4, v1" 'needs 3 wait states'

# This wave's s[30:31] is vcc.
waits 1 'vcc by number, branch' 's_mov_b64 s[30:31], 0' 's_cbranch_vccz 0'
waits 1 'vcc by number, VALU' 's_mov_b32 s30, 0' 'v_mov_b32 v1, vcc_lo'
waits 1 'vcc, VALU by number' 's_mov_b64 vcc, 0' 'v_mov_b32 v1, s31'

load='global_load_dword v4, v0, s[0:1]'
sload='s_load_dword s4, s[0:1], 0'
awaits 'global load' "$load" 'lgkmcnt(0)' 'vmcnt(0)' 'v_mov_b32 v1, v4'
awaits 'overwriting a load' "$load" 'vmcnt(1)' 'vmcnt(0)' 'v_mov_b32 v4, 0'
awaits 'loads and stores return in order' "$load; global_store_dword v0, v1, s[0:1]" \
	'vmcnt(2)' 'vmcnt(1)' 'ds_write_b32 v0, v4'
awaits 'load to an AGPR' 'global_load_dwordx2 a[2:3], v0, s[0:1]' 'vmcnt(1)' 'vmcnt(0)' \
	'v_accvgpr_read_b32 v1, a3'
awaits 'LDS reads' 'ds_read_b32 v4, v0; ds_read_b32 v5, v0' 'lgkmcnt(2)' 'lgkmcnt(1)' 'v_mov_b32 v1, v4'
awaits 'a scalar load can overtake the LDS' "ds_read_b32 v4, v0; $sload" \
	'lgkmcnt(1)' 'lgkmcnt(0)' 'v_mov_b32 v1, v4'
awaits 'scalar loads return in any order' "$sload; s_load_dword s5, s[0:1], 0" \
	'lgkmcnt(1)' 'lgkmcnt(0)' 's_mov_b32 s6, s4'
awaits 'scalar load under another name' 's_load_dwordx2 s[30:31], s[0:1], 0' \
	'vmcnt(0)' 'lgkmcnt(0)' 's_mov_b32 s6, vcc_hi'
awaits 'returning atomic' 's_atomic_add s4, s[0:1], 0 glc' 'vmcnt(0)' 'lgkmcnt(0)' 's_mov_b32 s4, 0'
awaits 'two queues, one register' "$load" 'lgkmcnt(0)' 'vmcnt(0)' 'ds_read_b32 v4, v0'
awaits 'flat load from the LDS' 'v_mov_b64 v[2:3], src_shared_base; flat_load_dword v4, v[2:3]' \
	'vmcnt(0)' 'lgkmcnt(0)' 'v_mov_b32 v1, v4'
allows 'one queue, one register' "$load; $load"
allows 'ending with loads in flight' "$load; $sload"
stops 'a barrier does not wait for memory' "$setup; $load; s_barrier; v_mov_b32 v1, v4" s_waitcnt

stops 'odd SGPR pair' '.long 0xbe810180' 's_mov_b64 .*misaligned'
stops 'odd VGPR pair' '.long 0x7e027080' 'v_mov_b64 .*misaligned'
stops 'misaligned scalar load' '.long 0xc00a0080, 0' 's_load_dwordx4 .*misaligned'
stops 'MFMA' 'v_mfma_f32_4x4x1_16b_f32 a[0:3], v0, v1, a[0:3]' 'unknown opcode'
stops 'unknown encoding' '.long 0xffffffff, 0' 'unknown opcode'
stops 'unknown operand' '.long 0xbe8000d1' 's_mov_b32 .*unknown operand'
stops 'unknown modifier' '.long 0xd1130100, 0' 'v_and_b32 .*unknown modifier'
stops 'unknown hardware register' 's_getreg_b32 s0, hwreg(40)' 'unknown hardware register'
stops 'other rounding' 's_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 1; v_add_f32 v0, v0, v0' rounding
tap_done
