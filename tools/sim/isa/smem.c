// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Scalar memory: the SMEM encoding. There is no cache, so cache control does nothing. */
#include "memory.h"

static enum step access_place(struct wave *w, const struct insn *insn, struct place place)
{
	struct operand src = insn->d.src[SRC_DATA], dst = insn->d.dst[0];
	struct accessor accessor = { .w = w, .insn = insn };
	u32 data[MAX_ACCESS_DWORDS];

	place.address &= ~3ULL;
	for (unsigned int i = 0; i < src.dwords; i++)
		data[i] = *w->sreg[src.index + i];
	access_memory(&accessor, 0, place, data);
	for (unsigned int i = 0; i < dst.dwords; i++)
		*w->sreg[dst.index + i] = data[i];
	return STEP_NEXT;
}

static s64 offset_of(const struct wave *w, const struct insn *insn)
{
	return read_scalar(w, insn, SRC_OFFSET) + insn->d.at.offset;
}

static enum step run_address(struct wave *w, const struct insn *insn)
{
	u64 base = read_scalar(w, insn, SRC_BASE);

	return access_place(w, insn, global_place(base + offset_of(w, insn)));
}

static enum step run_buffer(struct wave *w, const struct insn *insn)
{
	struct buffer buffer = read_descriptor(w, insn);
	struct place place = global_place(buffer.base + offset_of(w, insn));

	place.room = room_below((u64)buffer.records * (buffer.stride ?: 1), offset_of(w, insn));
	return access_place(w, insn, place);
}

static enum step read_cycles(struct wave *w, const struct insn *insn)
{
	write_scalar(w, insn->d.dst[0], wave_clock(w, false));
	return STEP_NEXT;
}

static enum step read_real_time(struct wave *w, const struct insn *insn)
{
	write_scalar(w, insn->d.dst[0], wave_clock(w, true));
	return STEP_NEXT;
}

#define SMEM(code, name, operation, size, handler) \
	[code] = { name, .access = operation, .bytes = size, .run = handler },
static const struct opcode opcodes[256] = {
#include "smem.def"
};

void decode_smem(struct insn *insn)
{
	struct decoded *d = &insn->d;
	u32 low = d->words[0], high = d->words[1], sdata = bits(low, 6, 7);
	bool has_soffset = bits(low, 14, 1), glc = bits(low, 16, 1), immediate = bits(low, 17, 1);
	const struct opcode *op = &opcodes[bits(low, 18, 8)];

	if (!set_opcode(insn, op, run_address))
		return;
	insn->issue = ISSUE_SMEM;
	insn->counts = COUNTS_LGKM;
	if (op->access == NO_ACCESS || (is_atomic(op) && glc))
		d->flags |= RETURNS;
	d->dst[0] = scalar_operand(sdata, result_dwords(d));
	if (op->access == NO_ACCESS)
		return;

	d->src[SRC_DATA] = scalar_operand(sdata, data_dwords(op));
	d->src[SRC_BASE] = scalar_operand(2 * bits(low, 0, 6), op->run == run_buffer ? 4 : 2);
	if (immediate)
		d->at.offset = sign_extend(high, 21);
	if (has_soffset || !immediate)
		d->src[SRC_OFFSET] = scalar_operand(bits(high, has_soffset ? 25 : 0, 7), 1);
}
