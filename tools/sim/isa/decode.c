// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Tells the encodings apart, and decodes what they share: operands and constants. */
#include <string.h>

#include "opcode.h"

#define SETREG_IMM32 0xba000000

static bool is_vector_alu(u32 word)
{
	return !(word >> 31);
}

static bool scalar_has_literal(u32 word)
{
	bool src0 = bits(word, 0, 8) == SRC_LITERAL, src1 = bits(word, 8, 8) == SRC_LITERAL;

	switch (word >> 23) {
	case 0x17d: /* SOP1 */
		return src0;
	case 0x17e: /* SOPC */
		return src0 || src1;
	case 0x160 ... 0x17c: /* SOPK */
	case 0x17f: /* SOPP */
		return word >> 23 == SETREG_IMM32 >> 23;
	default:
		return src0 || src1;
	}
}

static bool vector_has_second_word(u32 word)
{
	u32 src0 = bits(word, 0, 9), op = word >> 25;

	/* v_fmamk_f32, v_fmaak_f32, v_madmk_f16 and v_madak_f16 always have a literal. */
	return src0 == SRC_LITERAL || src0 == SRC_SDWA || src0 == SRC_DPP || op == 23 || op == 24 ||
	       op == 36 || op == 37;
}

unsigned int isa_size(u32 word)
{
	if (is_vector_alu(word))
		return vector_has_second_word(word) ? 8 : 4;
	return word >> 30 == 3 || scalar_has_literal(word) ? 8 : 4;
}

/* Returns false if the table has no such opcode. */
bool set_opcode(struct insn *insn, const struct opcode *op, handler_fn *usual)
{
	if (!op->name)
		return false;
	insn->dwords = (op->bytes + 3) / 4 * (op->flags & TWO_PLACES ? 2 : 1);
	insn->d.op = op;
	insn->d.flags = op->flags;
	insn->d.run = op->run ?: usual;
	return true;
}

struct operand scalar_operand(unsigned int code, unsigned int dwords)
{
	return (struct operand){ dwords ? OPERAND_SREG : OPERAND_NONE, dwords, code };
}

struct operand vector_operand(unsigned int index, unsigned int dwords, bool accumulation)
{
	enum operand_kind kind = accumulation ? OPERAND_AGPR : OPERAND_VGPR;

	return (struct operand){ dwords ? kind : OPERAND_NONE, dwords, index };
}

void set_constant(struct insn *insn, unsigned int n, u64 value)
{
	insn->d.src[n] = (struct operand){ .kind = OPERAND_CONSTANT };
	insn->d.constant[n] = value;
}

static u64 float_constant(unsigned int index, enum type type)
{
	static const struct {
		u16 f16;
		u32 f32;
		u64 f64;
	} constants[] = {
		{ 0x3800, 0x3f000000, 0x3fe0000000000000 }, /* 0.5 */
		{ 0xb800, 0xbf000000, 0xbfe0000000000000 },
		{ 0x3c00, 0x3f800000, 0x3ff0000000000000 }, /* 1 */
		{ 0xbc00, 0xbf800000, 0xbff0000000000000 },
		{ 0x4000, 0x40000000, 0x4000000000000000 }, /* 2 */
		{ 0xc000, 0xc0000000, 0xc000000000000000 },
		{ 0x4400, 0x40800000, 0x4010000000000000 }, /* 4 */
		{ 0xc400, 0xc0800000, 0xc010000000000000 },
		{ 0x3118, 0x3e22f983, 0x3fc45f306dc9c882 }, /* 1 / 2 pi */
	};

	if (dwords_of(type) == 2)
		return constants[index].f64;
	return type == F16 ? constants[index].f16 : constants[index].f32;
}

static u64 widen_literal(u32 literal, enum type type)
{
	if (type == F64)
		return (u64)literal << 32;
	return type == I64 ? (u64)(s32)literal : literal;
}

void set_source(struct insn *insn, unsigned int n, unsigned int code, enum type type)
{
	struct decoded *d = &insn->d;

	if (type == NONE)
		return;

	switch (code) {
	case 0 ... SREG_CODES - 1:
		d->src[n] = scalar_operand(code, dwords_of(type));
		break;
	case SRC_ZERO ... 192:
		set_constant(insn, n, code - SRC_ZERO);
		break;
	case 193 ... 208:
		set_constant(insn, n, 192 - (s64)code);
		break;
	case 240 ... 248:
		set_constant(insn, n, float_constant(code - 240, type));
		break;
	case SRC_SHARED_BASE ... SRC_PRIVATE_LIMIT:
	case SRC_VCCZ ... SRC_SCC:
		d->src[n] = (struct operand){ OPERAND_STATUS, dwords_of(type), code };
		break;
	case SRC_LITERAL:
		if (d->words[0] >> 30 == 3)
			d->flaw = "this encoding has no room for a literal";
		set_constant(insn, n, widen_literal(d->words[1], type));
		break;
	case SRC_VGPR ... SRC_VGPR + 255:
		d->src[n] = vector_operand(code - SRC_VGPR, dwords_of(type), d->flags & FROM_AGPR);
		break;
	default:
		d->flaw = "unknown operand";
	}
}

static void summarise_operand(struct decoded *d, struct operand named, sreg_set *sregs)
{
	unsigned int end = named.index + named.dwords;
	unsigned int alignment = named.dwords > 1 ? 2 : 1;

	switch (named.kind) {
	case OPERAND_SREG:
		if (named.dwords > 2)
			alignment = 4;
		if (end > SREG_CODES || (named.index <= SREG_M0 + 1 && end > SREG_M0 + 1))
			d->flaw = "unknown operand";
		else
			*sregs |= sreg_range(named.index, named.dwords);
		break;
	case OPERAND_VGPR:
		if (end > d->vgpr_end)
			d->vgpr_end = end;
		break;
	case OPERAND_AGPR:
		if (end > d->agpr_end)
			d->agpr_end = end;
		break;
	case OPERAND_STATUS:
		if (named.index == SRC_VCCZ)
			*sregs |= sreg_range(SREG_VCC, 2);
		return;
	default:
		return;
	}
	if (named.index % alignment)
		d->flaw = "misaligned register tuple";
}

/* Works out what isa_step() needs to know of the operands as a whole. */
void summarise_operands(struct insn *insn)
{
	struct decoded *d = &insn->d;

	d->vgpr_end = 0;
	d->agpr_end = 0;
	d->reads = sreg_range(SREG_M0, !!(d->flags & READS_M0)) |
		   sreg_range(SREG_VCC, d->flags & READS_VCC ? 2 : 0);
	d->writes = sreg_range(SREG_M0, !!(d->flags & WRITES_M0)) |
		    sreg_range(SREG_EXEC, d->flags & WRITES_EXEC ? 2 : 0);
	for (int n = 0; n < MAX_SOURCES; n++)
		summarise_operand(d, d->src[n], &d->reads);
	for (int n = 0; n < MAX_RESULTS; n++)
		summarise_operand(d, d->dst[n], &d->writes);
}

static void decode_family(struct insn *insn, u32 word)
{
	if (is_vector_alu(word))
		decode_valu(insn);
	else if (word >> 23 == 0x17f)
		decode_sopp(insn);
	else if (word >> 30 == 2)
		decode_salu(insn);
	else if (word >> 26 == 0x30)
		decode_smem(insn);
	else if (word >> 26 == 0x34)
		decode_vop3(insn);
	else if (word >> 26 == 0x36)
		decode_lds(insn);
	else if (word >> 26 == 0x37)
		decode_flat(insn);
	else if (word >> 26 == 0x38)
		decode_buffer(insn);
}

void isa_decode(struct insn *insn, const u32 *words)
{
	memset(insn, 0, sizeof(*insn));
	insn->size = isa_size(words[0]);
	memcpy(insn->d.words, words, insn->size);
	decode_family(insn, words[0]);
	summarise_operands(insn);
	if (!insn->d.op)
		insn->d.flaw = "unknown opcode";
	if (insn->d.flaw)
		insn->d.run = NULL;
}

const char *isa_mnemonic(const struct insn *insn)
{
	return insn->d.op ? insn->d.op->name : "unknown";
}
