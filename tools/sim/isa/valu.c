// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Runs a vector ALU instruction: fetches and modifies its sources, and writes its results. */
#include "float.h"
#include "integer.h"
#include "valu.h"

#define for_all_lanes(lane) for (unsigned int lane = 0; lane < WAVE_LANES; lane++)
#define HALF_WAVE	    (WAVE_LANES / 2)
#define INLINE		    inline __attribute__((always_inline))

/* Room for the low and high dwords of an operand that cannot be used where it lies. */
typedef lanes_t operand_copy[2];

enum denormals {
	KEEP_INPUT = 1,
	KEEP_OUTPUT = 2,
};

static INLINE void broadcast(u32 *cells, u32 value)
{
	for_all_lanes(lane)
		cells[lane] = value;
}

static INLINE void unpack_mask(u32 *flags, u64 mask)
{
	for (unsigned int i = 0; i < HALF_WAVE; i++) {
		flags[i] = (u32)mask >> i & 1;
		flags[HALF_WAVE + i] = (u32)(mask >> 32) >> i & 1;
	}
}

static INLINE u64 pack_mask(const u32 *flags)
{
	u32 low = 0, high = 0;

	for (unsigned int i = 0; i < HALF_WAVE; i++) {
		low |= flags[i] << i;
		high |= flags[HALF_WAVE + i] << i;
	}
	return low | (u64)high << 32;
}

static INLINE void store_lanes(u32 *restrict cells, const u32 *restrict values, u64 lanes)
{
	if (lanes == ALL_LANES) {
		for_all_lanes(lane)
			cells[lane] = values[lane];
		return;
	}
	for_each_lane(lane, lanes)
		cells[lane] = values[lane];
}

static INLINE void fetch(struct wave *w, const struct insn *insn, unsigned int n, u64 lanes,
			 const u32 **source, operand_copy copy)
{
	struct operand src = insn->d.src[n];
	enum type type = insn->d.op->src[n];
	u64 value;

	if (is_vector(src)) {
		source[0] = row_to_read(w, row_of(w, src), lanes);
		source[1] = src.dwords > 1 ? row_to_read(w, row_of(w, src) + 1, lanes) : NULL;
		return;
	}
	value = read_scalar(w, insn, n);
	source[0] = copy[0];
	source[1] = copy[1];
	if (type == MASK) {
		unpack_mask(copy[0], value);
		return;
	}
	broadcast(copy[0], value);
	if (src.dwords > 1 || dwords_of(type) > 1)
		broadcast(copy[1], value >> 32);
}

static INLINE void commit(struct wave *w, const struct insn *insn, const struct lane_outputs *out,
			  u64 lanes)
{
	const struct decoded *d = &insn->d;
	struct operand dst = d->dst[0];

	if (is_vector(dst)) {
		for (unsigned int i = 0; i < dst.dwords; i++)
			store_lanes(row_to_write(w, row_of(w, dst) + i, lanes), out->result[i],
				    lanes);
	} else {
		u64 mask = pack_mask(out->result[0]) & lanes;

		write_scalar(w, dst, mask);
		if (d->flags & WRITES_EXEC)
			w->exec = mask;
	}
	if (d->flags & CARRY_OUT)
		write_scalar(w, d->dst[1], pack_mask(out->carry) & lanes);
}

/* Integers, and no modifier: nearly all that a verification executes. */
VECTORISED enum step run_valu(struct wave *w, const struct insn *insn)
{
	const struct opcode *op = insn->d.op;
	struct lane_outputs out;
	struct lane_inputs in;
	operand_copy copies[3];

	for (unsigned int n = 0; n < 3 && op->src[n]; n++)
		fetch(w, insn, n, w->exec, in.source[n], copies[n]);
	op->lanes(&out, &in);
	commit(w, insn, &out, w->exec);
	return STEP_NEXT;
}

static u64 get_lane(const u32 *const *dwords, enum type type, unsigned int lane)
{
	return dwords[0][lane] | (type == F64 ? (u64)dwords[1][lane] << 32 : 0);
}

static void set_lane(operand_copy copy, unsigned int lane, u64 raw)
{
	copy[0][lane] = raw;
	copy[1][lane] = raw >> 32;
}

static unsigned int part_width(enum part part)
{
	return part < PART_WORD_0 ? 8 : 16;
}

static unsigned int part_shift(enum part part)
{
	return part % PART_WORD_0 * part_width(part);
}

static void select_part(const u32 **source, operand_copy copy, enum part part, bool sext)
{
	unsigned int shift = part_shift(part), width = part_width(part);

	if (part == PART_DWORD)
		return;
	for_all_lanes(lane) {
		u32 value = bits(source[0][lane], shift, width);

		copy[0][lane] = sext ? sign_extend(value, width) : value;
	}
	source[0] = copy[0];
}

static void place_part(const struct wave *w, const struct insn *insn, u32 *result)
{
	const struct valu_modifiers *mod = &insn->d.mod;
	unsigned int shift = part_shift(mod->result_part), width = part_width(mod->result_part);
	u32 mask = low_bits(width) << shift;
	const u32 *old;

	if (mod->result_part == PART_DWORD)
		return;
	old = row_cells(w, row_of(w, insn->d.dst[0]));
	for_all_lanes(lane) {
		u32 moved = (u32)sign_extend(result[lane], width) << shift;

		if (mod->rest != REST_SIGN)
			moved &= mask;
		result[lane] = mod->rest == REST_KEPT ? moved | (old[lane] & ~mask) : moved;
	}
}

static enum denormals denormal_mode(const struct wave *w, const struct insn *insn, enum type type)
{
	if (insn->d.flags & BITWISE)
		return KEEP_INPUT | KEEP_OUTPUT;
	if (type == F32 && insn->d.flags & TRANSCENDENTAL)
		return 0;
	/* v_div_fmas never flushes its inputs. */
	return bits(w->mode, type == F32 ? 4 : 6, 2) | (insn->d.flags & READS_VCC ? KEEP_INPUT : 0);
}

static void modify_float_source(const struct wave *w, const struct insn *insn, enum type type,
				const u32 **source, operand_copy copy, bool abs, bool neg)
{
	bool flush;
	u64 sign;

	if (!is_float(type))
		return;
	flush = !(denormal_mode(w, insn, type) & KEEP_INPUT);
	if (!abs && !neg && !flush)
		return;

	sign = float_sign_bit(type);
	for_all_lanes(lane) {
		u64 raw = (get_lane(source, type, lane) & ~(abs ? sign : 0)) ^ (neg ? sign : 0);

		set_lane(copy, lane, flush ? flush_denormal(raw, type) : raw);
	}
	source[0] = copy[0];
	source[1] = copy[1];
}

static double clamp_to_unit(const struct wave *w, double value)
{
	if (isnan(value))
		return w->mode & MODE_DX10_CLAMP ? 0 : value;
	return float_min(float_max(value, 0), 1);
}

static void modify_float_result(const struct wave *w, const struct insn *insn, operand_copy result)
{
	static const double factors[] = { 1, 2, 4, 0.5 };
	const u32 *dwords[] = { result[0], result[1] };
	enum type type = insn->d.op->dst;
	bool flush = !(denormal_mode(w, insn, type) & KEEP_OUTPUT), clamp = insn->d.mod.clamp;
	unsigned int omod = flush && !(w->mode & MODE_IEEE) ? insn->d.mod.omod : 0;

	if (bits(w->mode, type == F32 ? 0 : 2, 2))
		refuse(w, insn, "only rounding to nearest is modelled");
	if (!flush && !clamp)
		return;
	for_all_lanes(lane) {
		u64 raw = get_lane(dwords, type, lane);

		if (omod || clamp) {
			double value = float_value(raw, type) * factors[omod];

			raw = float_bits(clamp ? clamp_to_unit(w, value) : value, type);
		}
		set_lane(result, lane, flush ? flush_denormal(raw, type) : raw);
	}
}

static void compute(const struct wave *w, const struct insn *insn, struct lane_outputs *out,
		    struct lane_inputs *in)
{
	const struct opcode *op = insn->d.op;

	in->vcc = read_sregs(w, SREG_VCC, 2);
	if (insn->d.mod.clamp && op->saturating_lanes)
		op->saturating_lanes(out, in);
	else
		op->lanes(out, in);
	if (is_float(op->dst))
		modify_float_result(w, insn, out->result);
}

/* Fetches the first source from other lanes, and returns the lanes that are to be written. */
static u64 fetch_dpp(struct wave *w, const struct insn *insn, const u32 **source, operand_copy copy)
{
	const struct valu_modifiers *mod = &insn->d.mod;
	struct operand src = insn->d.src[0];
	u64 lanes = 0;

	memset(copy, 0, sizeof(operand_copy));
	for_each_lane(lane, w->exec) {
		int from = dpp_source_lane(mod->dpp_ctrl, lane);
		bool valid = from != DPP_NO_LANE && bits(w->exec, from, 1);

		if (!bits(mod->row_mask, lane / 16, 1) || !bits(mod->bank_mask, lane / 4 % 4, 1))
			continue;
		for (unsigned int i = 0; valid && i < src.dwords; i++)
			copy[i][lane] = row_to_read(w, row_of(w, src) + i, 1ULL << from)[from];
		lanes |= (u64)(valid || mod->bound_ctrl) << lane;
	}
	source[0] = copy[0];
	source[1] = copy[1];
	return lanes;
}

enum step run_modified_valu(struct wave *w, const struct insn *insn)
{
	const struct valu_modifiers *mod = &insn->d.mod;
	const struct opcode *op = insn->d.op;
	struct lane_outputs out;
	struct lane_inputs in;
	operand_copy copies[3];
	u64 lanes = w->exec;

	for (unsigned int n = 0; n < 3 && op->src[n]; n++) {
		if (n == 0 && insn->d.flags & DPP)
			lanes = fetch_dpp(w, insn, in.source[n], copies[n]);
		else
			fetch(w, insn, n, lanes, in.source[n], copies[n]);
		select_part(in.source[n], copies[n], mod->part[n], bits(mod->sext, n, 1));
		modify_float_source(w, insn, op->src[n], in.source[n], copies[n],
				    bits(mod->abs, n, 1), bits(mod->neg, n, 1));
	}
	compute(w, insn, &out, &in);
	place_part(w, insn, out.result[0]);
	commit(w, insn, &out, lanes);
	return STEP_NEXT;
}

/* Half of a packed source: 16 bits of a dword, or one dword of two. */
static void fetch_half(struct wave *w, const struct insn *insn, unsigned int n, enum type type,
		       bool high, const u32 **source, operand_copy copy)
{
	struct operand src = insn->d.src[n];

	if (is_16_bit(type)) {
		fetch(w, insn, n, w->exec, source, copy);
		select_part(source, copy, high ? PART_WORD_1 : PART_WORD_0, false);
	} else if (is_vector(src)) {
		source[0] = row_to_read(w, row_of(w, src) + high, w->exec);
	} else {
		broadcast(copy[0], read_scalar(w, insn, n) >> 32 * high);
		source[0] = copy[0];
	}
}

static void compute_half(struct wave *w, const struct insn *insn, struct lane_outputs *out,
			 unsigned int op_sel, unsigned int neg)
{
	const struct opcode *op = insn->d.op;
	struct lane_inputs in;
	operand_copy copies[3];

	for (unsigned int n = 0; n < 3 && op->src[n]; n++) {
		fetch_half(w, insn, n, op->src[n], bits(op_sel, n, 1), in.source[n], copies[n]);
		modify_float_source(w, insn, op->src[n], in.source[n], copies[n], false,
				    bits(neg, n, 1));
	}
	compute(w, insn, out, &in);
}

enum step run_packed(struct wave *w, const struct insn *insn)
{
	const struct valu_modifiers *mod = &insn->d.mod;
	struct lane_outputs out, high;

	compute_half(w, insn, &out, mod->op_sel, mod->neg);
	compute_half(w, insn, &high, mod->op_sel_hi, mod->neg_hi);
	for_all_lanes(lane) {
		if (is_16_bit(insn->d.op->dst))
			out.result[0][lane] |= high.result[0][lane] << 16;
		else
			out.result[1][lane] = high.result[0][lane];
	}
	commit(w, insn, &out, w->exec);
	return STEP_NEXT;
}

/* Each source gives one dword of the result. */
enum step run_packed_move(struct wave *w, const struct insn *insn)
{
	struct lane_outputs out;
	const u32 *source[2];
	operand_copy copy;

	for (unsigned int n = 0; n < 2; n++) {
		fetch_half(w, insn, n, U32, bits(insn->d.mod.op_sel, n, 1), source, copy);
		store_lanes(out.result[n], source[0], ALL_LANES);
	}
	commit(w, insn, &out, w->exec);
	return STEP_NEXT;
}

/* op_sel_hi marks the sources that are f16, and op_sel which half those lie in. */
enum step run_mix(struct wave *w, const struct insn *insn)
{
	const struct valu_modifiers *mod = &insn->d.mod;
	struct lane_outputs out;
	struct lane_inputs in;
	operand_copy copies[3];

	for (unsigned int n = 0; n < 3; n++) {
		fetch(w, insn, n, w->exec, in.source[n], copies[n]);
		if (bits(mod->op_sel_hi, n, 1)) {
			unsigned int shift = 16 * bits(mod->op_sel, n, 1);

			for_all_lanes(lane)
				copies[n][0][lane] =
					f32_bits(f16_value(in.source[n][0][lane] >> shift));
			in.source[n][0] = copies[n][0];
		}
		modify_float_source(w, insn, F32, in.source[n], copies[n], bits(mod->abs, n, 1),
				    bits(mod->neg, n, 1));
	}
	compute(w, insn, &out, &in);
	place_part(w, insn, out.result[0]);
	commit(w, insn, &out, w->exec);
	return STEP_NEXT;
}

/* The second source if there is one, or else the first active lane. */
static unsigned int chosen_lane(const struct wave *w, const struct insn *insn)
{
	if (insn->d.op->src[1])
		return read_scalar(w, insn, 1) % WAVE_LANES;
	return w->exec ? lowest_one(w->exec) : 0;
}

enum step read_lane(struct wave *w, const struct insn *insn)
{
	unsigned int lane = chosen_lane(w, insn);
	const u32 *cells = row_to_read(w, row_of(w, insn->d.src[0]), 1ULL << lane);

	write_scalar(w, insn->d.dst[0], cells[lane]);
	return STEP_NEXT;
}

enum step write_lane(struct wave *w, const struct insn *insn)
{
	unsigned int lane = chosen_lane(w, insn);

	row_to_write(w, row_of(w, insn->d.dst[0]), 1ULL << lane)[lane] = read_scalar(w, insn, 0);
	return STEP_NEXT;
}

enum step swap_vgprs(struct wave *w, const struct insn *insn)
{
	const struct decoded *d = &insn->d;
	lanes_t values[2];

	for (unsigned int n = 0; n < 2; n++)
		store_lanes(values[n], row_to_read(w, row_of(w, d->dst[n]), w->exec), ALL_LANES);
	for (unsigned int n = 0; n < 2; n++)
		store_lanes(row_to_write(w, row_of(w, d->dst[n]), w->exec), values[!n], w->exec);
	return STEP_NEXT;
}
