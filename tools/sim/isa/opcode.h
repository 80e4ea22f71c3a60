/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the opcode tables (*.def) say about an instruction, and how the decoders use them. */
#ifndef SIM_ISA_OPCODE_H
#define SIM_ISA_OPCODE_H

#include <stddef.h>

#include "isa.h"

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int8_t s8;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;

enum type {
	NONE,
	U16,
	I16,
	U32,
	I32,
	U64,
	I64,
	F16,
	F32,
	F64,
	MASK, /* one bit a lane, in a pair of SGPRs */
};

enum flag {
	READS_DST = 1 << 0, /* the destination is also the third source */
	READS_M0 = 1 << 1,
	READS_VCC = 1 << 2,
	WRITES_M0 = 1 << 3,
	WRITES_EXEC = 1 << 4,
	M0_HAZARD = 1 << 5, /* cannot follow a scalar write of m0 at once */

	/* Scalar ALU */
	SETS_NONZERO = 1 << 6, /* SCC = the result is not zero */
	RELATIVE_SRC = 1 << 7, /* m0 is added to the register's number */
	RELATIVE_DST = 1 << 8,
	GETS_HWREG = 1 << 9,
	SETS_HWREG = 1 << 10,

	/* Vector ALU */
	CARRY_IN = 1 << 11,
	CARRY_OUT = 1 << 12,
	TRANSCENDENTAL = 1 << 13,
	SLOW = 1 << 14,
	BITWISE = 1 << 15, /* takes float modifiers, but neither rounds nor flushes */
	OP_SEL = 1 << 16, /* can pick halves of its operands, and keeps the result's other half */
	LITERAL_SRC1 = 1 << 17,
	LITERAL_SRC2 = 1 << 18,
	ONE_LANE = 1 << 19, /* v_readlane and its kin */
	FROM_AGPR = 1 << 20,
	TO_AGPR = 1 << 21,
	DPP = 1 << 22,
	MOVES_RESULT = 1 << 23,
	KEEPS_DST = 1 << 24, /* writes a part of the destination, which so counts as a source */
	DOT = 1 << 25,

	/* Memory */
	SIGNED = 1 << 26,
	D16_LO = 1 << 27, /* the data is one half of a VGPR */
	D16_HI = 1 << 28,
	RETURNS = 1 << 29, /* an atomic gives back the old value */
	TWO_PLACES = 1 << 30,
	STRIDE_64 = 1ULL << 31,
	TO_LDS = 1ULL << 32,
	WIDE_STORE = 1ULL << 33, /* reads its data late */
};

enum access {
	NO_ACCESS,
	LOAD,
	STORE,
	ATOMIC_SWAP, /* the first atomic */
	ATOMIC_ADD,
	ATOMIC_SUB,
	ATOMIC_RSUB,
	ATOMIC_SMIN,
	ATOMIC_UMIN,
	ATOMIC_SMAX,
	ATOMIC_UMAX,
	ATOMIC_AND,
	ATOMIC_OR,
	ATOMIC_XOR,
	ATOMIC_INC,
	ATOMIC_DEC,
	ATOMIC_FADD,
	ATOMIC_FMIN,
	ATOMIC_FMAX,
	ATOMIC_PK_ADD_F16,
	ATOMIC_CMPSWAP, /* the first with two data operands: new value, expected value */
	ATOMIC_CMPST, /* the other way round */
	ATOMIC_MSKOR,
};

struct lane_inputs;
struct lane_outputs;

typedef enum step handler_fn(struct wave *w, const struct insn *insn);
typedef void lanes_fn(struct lane_outputs *restrict out, const struct lane_inputs *restrict in);

struct opcode {
	const char *name;
	u64 flags;
	u8 dst, src[3]; /* enum type */
	u8 access, bytes; /* memory instructions: what one lane does at one address */
	handler_fn *run; /* NULL for the usual one of its family */
	lanes_fn *lanes, *saturating_lanes;
};

static inline u32 bits(u64 value, unsigned int shift, unsigned int width)
{
	return value >> shift & ((1ULL << width) - 1);
}

static inline s64 sign_extend(u64 value, unsigned int width)
{
	return (s64)(value << (64 - width)) >> (64 - width);
}

static inline bool is_float(enum type type)
{
	return type == F16 || type == F32 || type == F64;
}

static inline bool is_16_bit(enum type type)
{
	return type == U16 || type == I16 || type == F16;
}

static inline unsigned int dwords_of(enum type type)
{
	if (type == U64 || type == I64 || type == F64 || type == MASK)
		return 2;
	return type != NONE;
}

static inline sreg_set sreg_range(unsigned int first, unsigned int count)
{
	return (sreg_set)((1U << count) - 1) << first;
}

/* Source codes beyond the scalar registers. */
enum source_code {
	SRC_ZERO = 128,
	SRC_SHARED_BASE = 235,
	SRC_SHARED_LIMIT,
	SRC_PRIVATE_BASE,
	SRC_PRIVATE_LIMIT,
	SRC_SDWA = 249,
	SRC_DPP,
	SRC_VCCZ,
	SRC_EXECZ,
	SRC_SCC,
	SRC_LITERAL = 255,
	SRC_VGPR,
};

/* decode.c */
bool set_opcode(struct insn *insn, const struct opcode *op, handler_fn *usual);
struct operand scalar_operand(unsigned int code, unsigned int dwords);
struct operand vector_operand(unsigned int index, unsigned int dwords, bool accumulation);
void set_constant(struct insn *insn, unsigned int n, u64 value);
void set_source(struct insn *insn, unsigned int n, unsigned int code, enum type type);
void summarise_operands(struct insn *insn);

/* Each family's decoder. */
void decode_salu(struct insn *insn);
void decode_sopp(struct insn *insn);
void decode_smem(struct insn *insn);
void decode_valu(struct insn *insn);
void decode_vop3(struct insn *insn);
void decode_lds(struct insn *insn);
void decode_flat(struct insn *insn);
void decode_buffer(struct insn *insn);

#endif
