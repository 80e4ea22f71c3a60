/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Integer operations that the scalar and vector tables share. */
#ifndef SIM_ISA_INTEGER_H
#define SIM_ISA_INTEGER_H

#include "opcode.h"

/* The C type in which a table's expression sees an operand. */
#define C_TYPE_NONE u32
#define C_TYPE_U16  u16
#define C_TYPE_I16  s16
#define C_TYPE_U32  u32
#define C_TYPE_I32  s32
#define C_TYPE_U64  u64
#define C_TYPE_I64  s64
#define C_TYPE_F16  double
#define C_TYPE_F32  float
#define C_TYPE_F64  double
#define C_TYPE_MASK u32

#define UNUSED __attribute__((unused))

static inline s64 least(s64 a, s64 b)
{
	return a < b ? a : b;
}

static inline s64 most(s64 a, s64 b)
{
	return a > b ? a : b;
}

static inline s64 median(s64 a, s64 b, s64 c)
{
	return most(least(a, b), least(most(a, b), c));
}

static inline u64 distance(s64 a, s64 b)
{
	return a > b ? a - b : b - a;
}

static inline u64 low_bits(unsigned int count)
{
	return count < 64 ? (1ULL << count) - 1 : ~0ULL;
}

static inline s64 signed_field(s64 value, unsigned int shift, unsigned int width)
{
	return width ? sign_extend(value >> shift, least(width, 64)) : 0;
}

static inline u64 reverse_bits(u64 value, unsigned int width)
{
	u64 reversed = 0;

	for (unsigned int i = 0; i < width; i++)
		reversed = reversed << 1 | (value >> i & 1);
	return reversed;
}

/* These three give -1 if there is no such bit. */
static inline s32 lowest_one(u64 value)
{
	return __builtin_ffsll(value) - 1;
}

static inline s32 zeros_before_one(u64 value, unsigned int width)
{
	return value ? __builtin_clzll(value) - (64 - (s32)width) : -1;
}

static inline s32 sign_bits(s64 value, unsigned int width)
{
	return zeros_before_one(value < 0 ? ~value : value, width);
}

static inline u32 pack_halves(u16 low, u16 high)
{
	return low | (u32)high << 16;
}

#endif
