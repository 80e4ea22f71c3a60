/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* How instructions reach a wave's registers. isa_step() has brought every operand into range. */
#ifndef SIM_ISA_WAVE_H
#define SIM_ISA_WAVE_H

#include "opcode.h"

#define ALL_LANES (~0ULL)

#define MODE_DX10_CLAMP (1U << 8)
#define MODE_IEEE	(1U << 9)
#define MODE_GPR_INDEX	(1U << 27)

#define for_each_lane(lane, mask) \
	for (u64 left = (mask), lane; left && (lane = __builtin_ctzll(left), 1); left &= left - 1)

/* Loops over 64 lanes are worth a second copy for wider host vectors. */
#if defined(__x86_64__) && !defined(__CHECKER__)
#define VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif

/* wave.c */
void refuse(const struct wave *w, const struct insn *insn, const char *format, ...)
	__attribute__((noreturn, format(printf, 3, 4)));
u64 read_status(const struct wave *w, unsigned int code);
handler_fn do_nothing;

/* hazard.c */
void check_hazards(struct wave *w, const struct insn *insn, sreg_set reads, sreg_set writes);
void enqueue_access(struct wave *w, const struct insn *insn, enum queue_id id);
void wait_for_counts(struct wave *w, unsigned int vmcnt, unsigned int lgkmcnt);

static inline u64 read_sregs(const struct wave *w, unsigned int code, unsigned int dwords)
{
	return *w->sreg[code] | (dwords > 1 ? (u64)*w->sreg[code + 1] << 32 : 0);
}

/* Source @n, which is not a vector register. */
static inline u64 read_scalar(const struct wave *w, const struct insn *insn, unsigned int n)
{
	struct operand src = insn->d.src[n];

	if (src.kind == OPERAND_SREG)
		return read_sregs(w, src.index, src.dwords);
	if (src.kind == OPERAND_STATUS)
		return read_status(w, src.index);
	return insn->d.constant[n];
}

static inline void write_scalar(struct wave *w, struct operand dst, u64 value)
{
	if (dst.kind != OPERAND_SREG)
		return;
	*w->sreg[dst.index] = value;
	if (dst.dwords > 1)
		*w->sreg[dst.index + 1] = value >> 32;
}

static inline bool is_vector(struct operand operand)
{
	return operand.kind >= OPERAND_VGPR;
}

/* Counted from the start of the wave's allocation. */
static inline unsigned int row_of(const struct wave *w, struct operand operand)
{
	return operand.index + (operand.kind == OPERAND_AGPR ? w->accum_offset : 0);
}

static inline u32 *row_cells(const struct wave *w, unsigned int row)
{
	return w->vgpr_file[(w->vgpr_base + row) % SIMD_VGPR_ROWS];
}

/* These two tell the audit which @lanes the caller is about to use. */
static inline const u32 *row_to_read(struct wave *w, unsigned int row, u64 lanes)
{
	w->rows[row].inherited |= lanes & ~w->rows[row].written;
	return row_cells(w, row);
}

static inline u32 *row_to_write(struct wave *w, unsigned int row, u64 lanes)
{
	w->rows[row].written |= lanes;
	return row_cells(w, row);
}

#endif
