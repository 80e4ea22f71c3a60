// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The scalar ALU: SOP2, SOPK, SOP1 and SOPC. */
#include "integer.h"
#include "wave.h"

/* One table holds the four encodings. */
#define SOP2(op)   (op)
#define SOPK(op)   (96 + (op))
#define SOP1(op)   (128 + (op))
#define SOPC(op)   (384 + (op))
#define SALU_CODES 512

enum hwreg {
	HWREG_MODE = 1,
	HWREG_STATUS,
	HWREG_HW_ID = 4,
	HWREG_GPR_ALLOC,
	HWREG_LDS_ALLOC,
	HWREG_SH_MEM_BASES = 15,
	HWREG_XCC_ID = 20,
};

#define MODE_VSKIP (1U << 28)

static bool set_scc(struct wave *w, bool value)
{
	w->scc = value;
	return value;
}

static u32 carry_to_scc(struct wave *w, u64 exact)
{
	w->scc = exact >> 32;
	return exact;
}

static s32 overflow_to_scc(struct wave *w, s64 exact)
{
	w->scc = exact != (s32)exact;
	return exact;
}

static u64 set_exec(struct wave *w, u64 exec)
{
	w->exec = exec;
	w->scc = exec;
	return exec;
}

static u64 swap_exec(struct wave *w, u64 exec)
{
	u64 old = w->exec;

	set_exec(w, exec);
	return old;
}

static u32 any_of_quads(u64 mask)
{
	u32 quads = 0;

	for (unsigned int i = 0; i < 16; i++)
		quads |= !!bits(mask, 4 * i, 4) << i;
	return quads;
}

static u64 spread_bits(u32 value, unsigned int copies)
{
	u64 spread = 0;

	for (unsigned int i = 0; i < 64; i++)
		spread |= (u64)bits(value, i / copies, 1) << i;
	return spread;
}

static u32 status_register(const struct wave *w)
{
	return w->scc | w->privileged << 5 | !!w->ttmp << 6 | read_status(w, SRC_EXECZ) << 9 |
	       read_status(w, SRC_VCCZ) << 10 | 1 << 16 /* VALID */;
}

static u32 read_hwreg(const struct wave *w, const struct insn *insn, unsigned int id)
{
	switch (id) {
	case HWREG_MODE:
		return w->mode;
	case HWREG_STATUS:
		return status_register(w);
	case HWREG_HW_ID:
		return w->hw_id;
	case HWREG_GPR_ALLOC:
		return w->gpr_alloc;
	case HWREG_LDS_ALLOC:
		return w->lds_alloc;
	case HWREG_SH_MEM_BASES:
		return pack_halves(w->private_aperture >> 48, w->shared_aperture >> 48);
	case HWREG_XCC_ID:
		return w->xcc_id;
	default:
		refuse(w, insn, "unknown hardware register %u", id);
	}
}

/* The immediate of s_getreg and s_setreg. */
struct hwreg_field {
	unsigned int id, shift;
	u32 mask;
};

static struct hwreg_field hwreg_field(const struct insn *insn)
{
	unsigned int shift = bits(insn->argument, 6, 5), width = bits(insn->argument, 11, 5) + 1;

	return (struct hwreg_field){ bits(insn->argument, 0, 6), shift, low_bits(width) << shift };
}

static enum step get_hwreg(struct wave *w, const struct insn *insn)
{
	struct hwreg_field field = hwreg_field(insn);

	write_scalar(w, insn->d.dst[0],
		     (read_hwreg(w, insn, field.id) & field.mask) >> field.shift);
	return STEP_NEXT;
}

static enum step set_hwreg(struct wave *w, const struct insn *insn)
{
	struct hwreg_field field = hwreg_field(insn);
	u32 value = (read_hwreg(w, insn, field.id) & ~field.mask) |
		    (read_scalar(w, insn, 0) << field.shift & field.mask);

	if (field.id != HWREG_MODE || value & MODE_VSKIP)
		refuse(w, insn, "cannot write 0x%x to hardware register %u", value, field.id);
	w->mode = value;
	return STEP_NEXT;
}

static enum step link_and_jump(struct wave *w, const struct insn *insn, u64 target)
{
	if (target % 4)
		refuse(w, insn, "misaligned jump");
	write_scalar(w, insn->d.dst[0], w->pc + insn->size);
	w->pc = target;
	return STEP_JUMP;
}

static enum step call(struct wave *w, const struct insn *insn)
{
	return link_and_jump(w, insn, w->pc + 4 + 4 * read_scalar(w, insn, 1));
}

static enum step swap_pc(struct wave *w, const struct insn *insn)
{
	return link_and_jump(w, insn, read_scalar(w, insn, 0));
}

static enum step set_gpr_index(struct wave *w, const struct insn *insn)
{
	*w->m0 = (*w->m0 & ~0xff) | bits(read_scalar(w, insn, 0), 0, 8);
	return STEP_NEXT;
}

static enum step start_gpr_index(struct wave *w, const struct insn *insn)
{
	set_gpr_index(w, insn);
	*w->m0 = (*w->m0 & ~0xf000) | bits(insn->d.words[0], 8, 4) << 12;
	w->mode |= MODE_GPR_INDEX;
	return STEP_NEXT;
}

#define HANDLED(code, name, D, A, B, flags, handler)
#define SALU(code, name, D, A, B, flags, expression)                                     \
	static enum step name(struct wave *w, const struct insn *insn)                   \
	{                                                                                \
		UNUSED C_TYPE_##A a = (A) ? read_scalar(w, insn, 0) : 0;                 \
		UNUSED C_TYPE_##B b = (B) ? read_scalar(w, insn, 1) : 0;                 \
		UNUSED C_TYPE_##D d = (flags) & READS_DST ? read_scalar(w, insn, 2) : 0; \
		C_TYPE_##D result = (expression);                                        \
                                                                                         \
		if ((flags) & SETS_NONZERO)                                              \
			w->scc = result;                                                 \
		write_scalar(w, insn->d.dst[0], result);                                 \
		return STEP_NEXT;                                                        \
	}
#include "salu.def"
#undef HANDLED
#undef SALU

#define HANDLED(code, name, D, A, B, flags, handler) \
	[code] = { #name, flags, D, { A, B }, .run = handler },
#define SALU(code, name, D, A, B, flags, expression) HANDLED(code, name, D, A, B, flags, name)
static const struct opcode opcodes[SALU_CODES] = {
#include "salu.def"
};

static unsigned int code_of(u32 word)
{
	if (word >> 23 == 0x17d)
		return SOP1(bits(word, 8, 8));
	if (word >> 23 == 0x17e)
		return SOPC(bits(word, 16, 7));
	return bits(word, 23, 7); /* SOPK's opcodes carry on where SOP2's end */
}

void decode_salu(struct insn *insn)
{
	struct decoded *d = &insn->d;
	u32 word = d->words[0], code = code_of(word), sdst = bits(word, 16, 7);
	const struct opcode *op = &opcodes[code];

	if (!set_opcode(insn, op, NULL))
		return;
	insn->issue = ISSUE_SALU;
	if (op->run == call || op->run == swap_pc)
		insn->issue = ISSUE_BRANCH;
	if (op->flags & GETS_HWREG)
		insn->cost = COST_GETREG;

	d->dst[0] = scalar_operand(sdst, dwords_of(op->dst));
	if (op->flags & READS_DST)
		d->src[2] = d->dst[0];
	if (code >= SOPK(0) && code < SOP1(0)) {
		insn->argument = word;
		set_source(insn, 0, insn->size == 8 ? SRC_LITERAL : sdst, op->src[0]);
		set_constant(insn, 1, op->src[1] == I32 ? (s16)word : (u16)word);
	} else {
		set_source(insn, 0, bits(word, 0, 8), op->src[0]);
		set_source(insn, 1, bits(word, 8, 8), op->src[1]);
	}
	if (op->flags & RELATIVE_SRC && d->src[0].kind != OPERAND_SREG)
		d->flaw = "the source must be an SGPR";
	if (op->run == start_gpr_index && bits(word, 12, 4))
		d->flaw = "unknown modifier";
}
