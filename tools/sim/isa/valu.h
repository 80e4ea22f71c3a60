/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the parts of the vector ALU share. */
#ifndef SIM_ISA_VALU_H
#define SIM_ISA_VALU_H

#include "wave.h"

/* One table holds all encodings, under their VOP3 opcodes. */
#define VOPC(op)   (op)
#define VOP2(op)   (256 + (op))
#define VOP1(op)   (320 + (op))
#define VOP3(op)   (op)
#define VOP3P(op)  (896 + (op))
#define VALU_CODES 1024

typedef u32 lanes_t[WAVE_LANES] __attribute__((aligned(64)));

/* Low and high dwords of each source. A mask is 0 or 1 in each lane. */
struct lane_inputs {
	const u32 *source[3][2];
	u64 vcc;
};

struct lane_outputs {
	lanes_t result[2];
	lanes_t carry;
};

/* valu_table.c */
extern const struct opcode valu_opcodes[VALU_CODES];

/* valu.c */
handler_fn run_valu, run_modified_valu, run_packed, run_packed_move;
handler_fn run_mix;
handler_fn read_lane, write_lane, swap_vgprs;

/* dpp.c: the lane that @lane reads, or one of these. */
#define DPP_NO_LANE -1
#define DPP_UNKNOWN -2
int dpp_source_lane(unsigned int control, int lane);

#endif
