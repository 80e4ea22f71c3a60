// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The local data share: the DS encoding. */
#include "memory.h"

static const u32 *source_row(struct wave *w, const struct insn *insn, unsigned int n)
{
	return row_to_read(w, row_of(w, insn->d.src[n]), w->exec);
}

static u32 offset_of(const struct decoded *d, unsigned int n)
{
	if (!(d->flags & TWO_PLACES))
		return d->at.offset;
	return bits(d->at.offset, 8 * n, 8) * d->op->bytes * (d->flags & STRIDE_64 ? 64 : 1);
}

static enum step run_lds(struct wave *w, const struct insn *insn)
{
	const struct decoded *d = &insn->d;
	struct place places[2][WAVE_LANES];
	u32 by_lane[WAVE_LANES];
	const u32 *bases = by_lane;

	if (d->flags & READS_M0) {
		for (unsigned int lane = 0; lane < WAVE_LANES; lane++)
			by_lane[lane] = bits(*w->m0, 0, 16) + 4 * lane;
	} else {
		bases = source_row(w, insn, SRC_ADDRESS);
	}
	for (unsigned int n = 0; n < (d->flags & TWO_PLACES ? 2 : 1); n++) {
		u32 offset = offset_of(d, n);

		for (unsigned int lane = 0; lane < WAVE_LANES; lane++)
			places[n][lane] = lds_place(w, bases[lane] + offset);
	}
	access_lanes(w, insn, places);
	enqueue_access(w, insn, QUEUE_LDS);
	return STEP_NEXT;
}

static enum step deliver(struct wave *w, const struct insn *insn, const u32 *values)
{
	wave_set_vgpr(w, row_of(w, insn->d.dst[0]), values, w->exec);
	enqueue_access(w, insn, QUEUE_LDS);
	return STEP_NEXT;
}

static u32 value_if_active(const struct wave *w, const u32 *row, unsigned int lane)
{
	return bits(w->exec, lane, 1) ? row[lane] : 0;
}

static unsigned int swizzled_lane(u32 pattern, unsigned int lane)
{
	unsigned int keep = bits(pattern, 0, 5) | 32, set = bits(pattern, 5, 5);

	if (bits(pattern, 15, 1))
		return (lane & ~3) + bits(pattern, 2 * (lane % 4), 2);
	return ((lane & keep) | set) ^ bits(pattern, 10, 5);
}

static enum step swizzle(struct wave *w, const struct insn *insn)
{
	const u32 *data = source_row(w, insn, SRC_ADDRESS);
	u32 values[WAVE_LANES];

	if (insn->d.at.offset >= 0xc000)
		refuse(w, insn, "the rotate and FFT patterns are not modelled");
	for_each_lane(lane, w->exec)
		values[lane] = value_if_active(w, data, swizzled_lane(insn->d.at.offset, lane));
	return deliver(w, insn, values);
}

static unsigned int addressed_lane(const struct insn *insn, u32 address)
{
	return (address + insn->d.at.offset) / 4 % WAVE_LANES;
}

static enum step push_to_lanes(struct wave *w, const struct insn *insn)
{
	const u32 *addresses = source_row(w, insn, SRC_ADDRESS);
	const u32 *data = source_row(w, insn, SRC_DATA);
	u32 values[WAVE_LANES] = { 0 };

	for_each_lane(lane, w->exec)
		values[addressed_lane(insn, addresses[lane])] = data[lane];
	return deliver(w, insn, values);
}

static enum step pull_from_lanes(struct wave *w, const struct insn *insn)
{
	const u32 *addresses = source_row(w, insn, SRC_ADDRESS);
	const u32 *data = source_row(w, insn, SRC_DATA);
	u32 values[WAVE_LANES];

	for_each_lane(lane, w->exec)
		values[lane] = value_if_active(w, data, addressed_lane(insn, addresses[lane]));
	return deliver(w, insn, values);
}

#define LDS(code, name, operation, size, flags, handler) \
	[code] = { name, flags, .access = operation, .bytes = size, .run = handler },
static const struct opcode opcodes[256] = {
#include "lds.def"
};

static enum cost cost_of(enum access access, unsigned int dwords)
{
	enum cost narrowest = access == LOAD ? COST_LDS_READ_32 : COST_LDS_WRITE_32;

	return narrowest + (dwords > 1) + (dwords > 2);
}

void decode_lds(struct insn *insn)
{
	struct decoded *d = &insn->d;
	u32 low = d->words[0], high = d->words[1];
	const struct opcode *op = &opcodes[bits(low, 17, 8)];
	unsigned int places = op->flags & TWO_PLACES ? 2 : 1, dwords = value_dwords(op);
	bool accumulation = bits(low, 25, 1);

	if (!set_opcode(insn, op, run_lds))
		return;
	insn->issue = ISSUE_LDS;
	insn->counts = COUNTS_LGKM;
	insn->cost = cost_of(op->access, insn->dwords);
	if (bits(low, 16, 1))
		d->flaw = "there is no global data share";

	d->at.offset = bits(low, 0, 16);
	d->src[SRC_ADDRESS] = vector_operand(bits(high, 0, 8), !(op->flags & READS_M0), false);
	for (unsigned int n = 0; n < places * data_dwords(op) / dwords; n++)
		d->src[SRC_DATA + n] =
			vector_operand(bits(high, 8 + 8 * n, 8), dwords, accumulation);
	d->dst[0] = vector_operand(bits(high, 24, 8), places * result_dwords(d), accumulation);
}
