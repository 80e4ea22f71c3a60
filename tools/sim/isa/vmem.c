// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Vector memory: the FLAT encoding, with its scratch and global segments, and MUBUF. */
#include "memory.h"

#define VMEM_CODES   128
#define NO_SADDR     0x7f
#define LOADS_TO_LDS (TO_LDS | READS_M0 | M0_HAZARD)

enum segment {
	SEGMENT_FLAT,
	SEGMENT_SCRATCH,
	SEGMENT_GLOBAL,
	SEGMENTS = 4
};

#define VMEM(code, name, operation, size, flags) \
	[code] = { PREFIX name, flags, .access = operation, .bytes = size },

static const struct opcode flat_opcodes[SEGMENTS][VMEM_CODES] = {
	[SEGMENT_FLAT] = {
#define PREFIX "flat_"
#define WITH_ATOMICS
#include "vmem.def"
	},
	[SEGMENT_SCRATCH] = {
#define PREFIX "scratch_"
#define WITH_LDS_LOADS
#include "vmem.def"
	},
	[SEGMENT_GLOBAL] = {
#define PREFIX "global_"
#define WITH_LDS_LOADS
#define WITH_ATOMICS
#include "vmem.def"
	},
};

static const struct opcode buffer_opcodes[VMEM_CODES] = {
#define PREFIX "buffer_"
#define WITH_CACHE_CONTROL
#define WITH_ATOMICS
#include "vmem.def"
};

/* Dword @i of a lane's address VGPRs, or 0 if there are not that many. */
static u32 address_dword(struct wave *w, const struct insn *insn, unsigned int lane, unsigned int i)
{
	struct operand src = insn->d.src[SRC_ADDRESS];

	return i < src.dwords ? row_to_read(w, row_of(w, src) + i, 1ULL << lane)[lane] : 0;
}

static bool in_aperture(u64 address, u64 aperture)
{
	return aperture && address >> 32 == aperture >> 32;
}

static struct place flat_place(struct wave *w, const struct insn *insn, unsigned int lane)
{
	enum segment segment = bits(insn->d.words[0], 14, 2);
	u64 base = address_dword(w, insn, lane, 0) | (u64)address_dword(w, insn, lane, 1) << 32;
	u64 address = base + read_scalar(w, insn, SRC_BASE) + insn->d.at.offset;

	if (segment == SEGMENT_GLOBAL)
		return global_place(address);
	if (segment == SEGMENT_SCRATCH || in_aperture(base, w->private_aperture))
		return (struct place){ (u32)address, UINT32_MAX, SPACE_PRIVATE };
	if (in_aperture(base, w->shared_aperture))
		return lds_place(w, address);
	return global_place(address);
}

static enum step run_flat(struct wave *w, const struct insn *insn)
{
	struct place places[WAVE_LANES];
	u64 lds_lanes = 0;

	for_each_lane(lane, w->exec) {
		places[lane] = flat_place(w, insn, lane);
		lds_lanes |= (u64)(places[lane].space == SPACE_LDS) << lane;
	}
	access_lanes(w, insn, &places);
	if (lds_lanes)
		enqueue_access(w, insn, QUEUE_LDS);
	if (!lds_lanes || lds_lanes != w->exec)
		enqueue_access(w, insn, QUEUE_VECTOR_MEMORY);
	return STEP_NEXT;
}

/* The scalar offset takes no part in the range check. */
static enum step run_buffer(struct wave *w, const struct insn *insn)
{
	struct buffer buffer = read_descriptor(w, insn);
	u64 base = buffer.base + (u32)read_scalar(w, insn, SRC_OFFSET);
	bool indexed = insn->d.at.indexed;
	struct place places[WAVE_LANES];

	for_each_lane(lane, w->exec) {
		u64 index = indexed ? address_dword(w, insn, lane, 0) : 0;
		u32 offset = address_dword(w, insn, lane, indexed) + insn->d.at.offset;

		places[lane] = global_place(base + index * buffer.stride + offset);
		if (!indexed || !buffer.stride)
			places[lane].room = room_below(buffer.records, offset);
		else if (index >= buffer.records)
			places[lane].room = 0;
	}
	access_lanes(w, insn, &places);
	enqueue_access(w, insn, QUEUE_VECTOR_MEMORY);
	return STEP_NEXT;
}

/* There is no cache to write back or invalidate. */
static enum step run_cache_control(struct wave *w, const struct insn *insn)
{
	enqueue_access(w, insn, QUEUE_VECTOR_MEMORY);
	return STEP_NEXT;
}

static void decode_data(struct insn *insn, unsigned int vdst, bool sc0)
{
	struct decoded *d = &insn->d;
	bool accumulation = bits(d->words[1], 23, 1);

	insn->issue = ISSUE_VMEM;
	insn->counts = COUNTS_VM;
	if (is_atomic(d->op) && sc0)
		d->flags |= RETURNS;
	if (data_dwords(d->op) > 2)
		d->flags |= WIDE_STORE;
	d->src[SRC_DATA] =
		vector_operand(bits(d->words[1], 8, 8), data_dwords(d->op), accumulation);
	d->dst[0] = vector_operand(vdst, result_dwords(d), accumulation);
}

void decode_flat(struct insn *insn)
{
	struct decoded *d = &insn->d;
	u32 low = d->words[0], high = d->words[1], saddr = bits(high, 16, 7);
	enum segment segment = bits(low, 14, 2);
	unsigned int vgprs = 2, sgprs = 0;

	if (!set_opcode(insn, &flat_opcodes[segment][bits(low, 18, 7)], run_flat))
		return;
	decode_data(insn, bits(high, 24, 8), bits(low, 16, 1));
	d->at.offset = sign_extend(low, 13);

	if (segment == SEGMENT_FLAT) {
		insn->counts |= COUNTS_LGKM;
		if (d->at.offset < 0)
			d->flaw = "a flat offset cannot be negative";
	} else if (segment == SEGMENT_SCRATCH) {
		vgprs = bits(low, 13, 1);
		sgprs = saddr != NO_SADDR;
	} else if (saddr != NO_SADDR) {
		vgprs = 1;
		sgprs = 2;
	}
	if (segment != SEGMENT_SCRATCH && bits(low, 13, 1))
		d->flaw = "unknown modifier";
	d->src[SRC_ADDRESS] = vector_operand(bits(high, 0, 8), vgprs, false);
	d->src[SRC_BASE] = scalar_operand(saddr, sgprs);
}

void decode_buffer(struct insn *insn)
{
	struct decoded *d = &insn->d;
	u32 low = d->words[0], high = d->words[1];
	const struct opcode *op = &buffer_opcodes[bits(low, 18, 7)];

	if (!set_opcode(insn, op, op->access ? run_buffer : run_cache_control))
		return;
	if (bits(low, 16, 1)) {
		d->flags |= LOADS_TO_LDS;
		if (op->access != LOAD || op->bytes > 4 || op->flags & (D16_LO | D16_HI))
			d->flaw = "unknown modifier";
	}
	decode_data(insn, bits(high, 8, 8), bits(low, 14, 1));
	if (op->access == NO_ACCESS)
		return;

	d->at = (struct addressing){ .offset = bits(low, 0, 12), .indexed = bits(low, 13, 1) };
	d->src[SRC_ADDRESS] =
		vector_operand(bits(high, 0, 8), bits(low, 12, 1) + d->at.indexed, false);
	d->src[SRC_BASE] = scalar_operand(4 * bits(high, 16, 5), 4);
	set_source(insn, SRC_OFFSET, bits(high, 24, 8), U32);
	if (d->src[SRC_OFFSET].kind == OPERAND_SREG)
		d->flags &= ~WIDE_STORE;
}
