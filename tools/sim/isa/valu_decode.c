// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Decodes the vector ALU's encodings: VOP1, VOP2 and VOPC with SDWA or DPP, VOP3 and VOP3P. */
#include "valu.h"

#define V_MOV_B64 VOP1(56)

/* The operands' codes, whichever encoding they came from. */
struct fields {
	unsigned int dst, carry_out, src[3];
};

static bool has_type(const struct opcode *op, enum type type)
{
	return op->dst == type || op->src[0] == type || op->src[1] == type;
}

static bool start(struct insn *insn, unsigned int code)
{
	const struct opcode *op = &valu_opcodes[code];

	if (!set_opcode(insn, op, run_valu))
		return false;
	insn->issue = ISSUE_VALU;
	if (op->flags & (SLOW | TRANSCENDENTAL) || has_type(op, F64))
		insn->cost = COST_SLOW_VALU;
	if (code == V_MOV_B64)
		insn->cost = COST_MOV_B64;
	insn->d.mod = (struct valu_modifiers){
		.part = { PART_DWORD, PART_DWORD, PART_DWORD },
		.result_part = PART_DWORD,
		.op_sel_hi = 7,
	};
	return true;
}

/* The sources that can take abs and neg, as a mask. */
static unsigned int float_sources(const struct opcode *op)
{
	return is_float(op->src[0]) | is_float(op->src[1]) << 1 | is_float(op->src[2]) << 2;
}

static bool is_modified(const struct decoded *d)
{
	const struct valu_modifiers *mod = &d->mod;

	return mod->abs || mod->neg || mod->clamp || mod->omod || d->flags & DPP ||
	       mod->part[0] != PART_DWORD || mod->part[1] != PART_DWORD ||
	       mod->part[2] != PART_DWORD || mod->result_part != PART_DWORD;
}

static bool modifiers_are_known(const struct decoded *d)
{
	const struct valu_modifiers *mod = &d->mod;
	const struct opcode *op = d->op;

	if ((mod->abs | mod->neg | mod->neg_hi) & ~float_sources(op))
		return false;
	if (!is_float(op->dst) && (mod->omod || (mod->clamp && !op->saturating_lanes)))
		return false;
	if (mod->part[0] > PART_DWORD || mod->part[1] > PART_DWORD ||
	    mod->result_part > PART_DWORD || mod->rest > REST_KEPT)
		return false;
	if (d->flags & DPP && dpp_source_lane(mod->dpp_ctrl, 0) == DPP_UNKNOWN)
		return false;
	return op->lanes || !is_modified(d);
}

static bool operands_are_known(const struct decoded *d)
{
	if (d->run == write_lane)
		return !is_vector(d->src[0]) && !is_vector(d->src[1]);
	if (d->run == read_lane || d->run == swap_vgprs || d->flags & FROM_AGPR)
		return is_vector(d->src[0]) && !is_vector(d->src[1]);
	return d->op->src[2] != MASK || !is_vector(d->src[2]);
}

/* In a mixed-precision instruction, op_sel_hi marks the sources that are f16. */
static enum type source_type(const struct decoded *d, unsigned int n)
{
	return d->run == run_mix && bits(d->mod.op_sel_hi, n, 1) ? F16 : d->op->src[n];
}

static void set_operands(struct insn *insn, const struct fields *fields)
{
	struct decoded *d = &insn->d;
	const struct opcode *op = d->op;
	bool packs_dwords = (d->run == run_packed && op->dst == F32) || d->run == run_packed_move;
	unsigned int dwords = packs_dwords ? 2 : dwords_of(op->dst);

	if (op->dst == MASK || d->run == read_lane)
		d->dst[0] = scalar_operand(fields->dst, dwords);
	else
		d->dst[0] = vector_operand(fields->dst, dwords, d->flags & TO_AGPR);
	if (d->flags & CARRY_OUT)
		d->dst[1] = scalar_operand(fields->carry_out, 2);

	for (unsigned int n = 0; n < 3; n++) {
		set_source(insn, n, fields->src[n], source_type(d, n));
		if (packs_dwords && op->src[n])
			d->src[n].dwords = 2;
	}
	if (d->flags & READS_DST)
		d->src[2] = d->dst[0];
	if (d->run == swap_vgprs)
		d->dst[1] = d->src[0];
}

static void finish(struct insn *insn, const struct fields *fields)
{
	struct decoded *d = &insn->d;

	set_operands(insn, fields);
	if (!operands_are_known(d))
		d->flaw = "unknown operand";
	if (!modifiers_are_known(d))
		d->flaw = "unknown modifier";
	if (d->run == run_valu && (is_modified(d) || is_float(d->op->dst) || float_sources(d->op)))
		d->run = run_modified_valu;
}

static void decode_sdwa(struct decoded *d, struct fields *fields)
{
	struct valu_modifiers *mod = &d->mod;
	u32 word = d->words[1];

	fields->src[0] = bits(word, 0, 8) + (bits(word, 23, 1) ? 0 : SRC_VGPR);
	if (bits(word, 31, 1))
		fields->src[1] -= SRC_VGPR;
	for (unsigned int n = 0; n < 2 && d->op->src[n]; n++) {
		u32 controls = word >> (16 + 8 * n);

		mod->part[n] = bits(controls, 0, 3);
		mod->sext |= bits(controls, 3, 1) << n;
		mod->neg |= bits(controls, 4, 1) << n;
		mod->abs |= bits(controls, 5, 1) << n;
		if (dwords_of(d->op->src[n]) > 1 || fields->src[n] == SRC_LITERAL)
			d->flaw = "unknown operand";
	}

	if (d->op->dst == MASK) {
		if (bits(word, 15, 1))
			fields->dst = bits(word, 8, 7);
		return;
	}
	mod->result_part = bits(word, 8, 3);
	mod->rest = bits(word, 11, 2);
	mod->clamp = bits(word, 13, 1);
	mod->omod = bits(word, 14, 2);
	if (mod->result_part != PART_DWORD)
		d->flags |= MOVES_RESULT;
}

static void decode_dpp(struct decoded *d, struct fields *fields)
{
	struct valu_modifiers *mod = &d->mod;
	u32 word = d->words[1];

	d->flags |= DPP | KEEPS_DST;
	fields->src[0] = SRC_VGPR + bits(word, 0, 8);
	mod->dpp_ctrl = bits(word, 8, 9);
	mod->bound_ctrl = bits(word, 19, 1);
	mod->neg = bits(word, 20, 1) | bits(word, 22, 1) << 1;
	mod->abs = bits(word, 21, 1) | bits(word, 23, 1) << 1;
	mod->bank_mask = bits(word, 24, 4);
	mod->row_mask = bits(word, 28, 4);
}

static unsigned int code_of(u32 word)
{
	if (word >> 25 == 0x3f)
		return bits(word, 9, 8) < 128 ? VOP1(bits(word, 9, 8)) : VOPC(0) /* unused */;
	return word >> 25 == 0x3e ? VOPC(bits(word, 17, 8)) : VOP2(word >> 25);
}

void decode_valu(struct insn *insn)
{
	struct decoded *d = &insn->d;
	u32 word = d->words[0], src0 = bits(word, 0, 9);
	struct fields fields = {
		.dst = bits(word, 17, 8),
		.carry_out = SREG_VCC,
		.src = { src0, SRC_VGPR + bits(word, 9, 8), SREG_VCC },
	};

	if (!start(insn, code_of(word)))
		return;
	if (d->op->dst == MASK)
		fields.dst = SREG_VCC;
	if (d->flags & (LITERAL_SRC1 | LITERAL_SRC2)) {
		fields.src[2] = fields.src[1];
		fields.src[d->flags & LITERAL_SRC1 ? 1 : 2] = SRC_LITERAL;
	} else if (src0 == SRC_SDWA && !d->op->run) {
		decode_sdwa(d, &fields);
	} else if (src0 == SRC_DPP && !d->op->run) {
		decode_dpp(d, &fields);
	}
	finish(insn, &fields);
}

static void put_result_in_half(struct decoded *d, bool high)
{
	d->mod.result_part = high ? PART_WORD_1 : PART_WORD_0;
	d->mod.rest = REST_KEPT;
	if (high && d->flags & OP_SEL)
		d->flags |= MOVES_RESULT;
}

static void decode_op_sel(struct decoded *d, unsigned int op_sel)
{
	if (!(d->flags & OP_SEL)) {
		if (op_sel)
			d->flaw = "unknown modifier";
		return;
	}
	for (unsigned int n = 0; n < 3; n++)
		if (is_16_bit(d->op->src[n]) && bits(op_sel, n, 1))
			d->mod.part[n] = PART_WORD_1;
	if (is_16_bit(d->op->dst))
		put_result_in_half(d, bits(op_sel, 3, 1));
}

static void decode_packed_modifiers(struct decoded *d)
{
	struct valu_modifiers *mod = &d->mod;

	mod->op_sel = bits(d->words[0], 11, 3);
	mod->op_sel_hi = bits(d->words[1], 27, 2) | bits(d->words[0], 14, 1) << 2;
	mod->neg_hi = bits(d->words[0], 8, 3);
	if (d->run == run_mix) {
		mod->abs = mod->neg_hi;
		if (d->op->dst == F16) {
			put_result_in_half(d, d->flags & D16_HI);
			d->flags |= KEEPS_DST;
		}
	} else if (d->flags & DOT && (mod->op_sel || mod->op_sel_hi != 7 || mod->neg_hi)) {
		d->flaw = "unknown modifier";
	}
	/* LLVM takes this bit for the op_sel of the result, and pads after it. */
	if (d->run != run_valu && mod->op_sel_hi & 1)
		d->flags |= MOVES_RESULT;
}

static bool has_vop3_form(unsigned int code)
{
	const struct opcode *op = &valu_opcodes[code];

	return code >= VOP1(128) ||
	       !(op->run || op->flags & (LITERAL_SRC1 | LITERAL_SRC2 | FROM_AGPR));
}

void decode_vop3(struct insn *insn)
{
	struct decoded *d = &insn->d;
	u32 low = d->words[0], high = d->words[1], code = bits(low, 16, 10);
	struct fields fields = {
		.dst = bits(low, 0, 8),
		.carry_out = bits(low, 8, 7),
		.src = { bits(high, 0, 9), bits(high, 9, 9), bits(high, 18, 9) },
	};

	if (!has_vop3_form(code) || !start(insn, code))
		return;
	d->mod.clamp = bits(low, 15, 1);
	d->mod.neg = bits(high, 29, 3);
	if (code >= VOP3P(0)) {
		decode_packed_modifiers(d);
	} else {
		d->mod.omod = bits(high, 27, 2);
		if (!(d->flags & CARRY_OUT)) {
			d->mod.abs = bits(low, 8, 3);
			decode_op_sel(d, bits(low, 11, 4));
		}
	}
	finish(insn, &fields);
}
