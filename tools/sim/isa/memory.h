/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What scalar memory, vector memory and LDS instructions share. */
#ifndef SIM_ISA_MEMORY_H
#define SIM_ISA_MEMORY_H

#include "wave.h"

#define MAX_ACCESS_DWORDS 16

/* The sources of a memory instruction. */
enum {
	SRC_ADDRESS, /* VGPRs */
	SRC_DATA,
	SRC_SECOND_DATA, /* LDS */
	SRC_OFFSET = SRC_SECOND_DATA, /* the others: a scalar */
	SRC_BASE, /* SGPRs: an address or a buffer descriptor */
};

enum space {
	SPACE_GLOBAL,
	SPACE_LDS,
	SPACE_PRIVATE,
};

/* Where one lane's access goes. */
struct place {
	u64 address;
	u32 room; /* bytes beyond this many read as zero, and are not written */
	u8 space;
};

/* Lives for one instruction, and remembers the last page. */
struct accessor {
	struct wave *w;
	const struct insn *insn;
	u64 page;
	u8 *host;
};

struct buffer {
	u64 base;
	u32 stride, records;
};

static inline struct place global_place(u64 address)
{
	return (struct place){ address, UINT32_MAX, SPACE_GLOBAL };
}

static inline u32 room_below(u64 limit, u64 offset)
{
	return offset < limit ? limit - offset : 0;
}

static inline struct place lds_place(const struct wave *w, u32 address)
{
	return (struct place){ address, room_below(w->lds_bytes, address), SPACE_LDS };
}

static inline bool is_atomic(const struct opcode *op)
{
	return op->access >= ATOMIC_SWAP;
}

/* Of the value at one address. */
static inline unsigned int value_dwords(const struct opcode *op)
{
	return (op->bytes + 3) / 4;
}

/* All that one address needs, a second operand too. */
static inline unsigned int data_dwords(const struct opcode *op)
{
	if (op->access <= LOAD)
		return 0;
	return value_dwords(op) * (op->access >= ATOMIC_CMPSWAP ? 2 : 1);
}

static inline unsigned int result_dwords(const struct decoded *d)
{
	bool has_result = d->op->access == LOAD || d->flags & RETURNS;

	return has_result && !(d->flags & TO_LDS) ? value_dwords(d->op) : 0;
}

/* memory.c */
void access_memory(struct accessor *accessor, unsigned int lane, struct place place, u32 *data);
void access_lanes(struct wave *w, const struct insn *insn, struct place places[][WAVE_LANES]);
struct buffer read_descriptor(const struct wave *w, const struct insn *insn);

/* atomic.c: applies @op to @cell, and leaves the old value in @data. */
void apply_atomic(const struct opcode *op, void *cell, u32 *data);

#endif
