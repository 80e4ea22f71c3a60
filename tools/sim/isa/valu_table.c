// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Turns each line of the vector ALU's tables into a loop over 64 lanes, and an opcode. */
#include "float.h"
#include "integer.h"
#include "valu.h"

static inline s64 i24(u32 value)
{
	return sign_extend(value, 24);
}

static inline s64 u24(u32 value)
{
	return bits(value, 0, 24);
}

static inline s64 saturate(s64 exact, enum type type)
{
	switch (type) {
	case U16:
		return median(exact, 0, UINT16_MAX);
	case I16:
		return median(exact, INT16_MIN, INT16_MAX);
	case U32:
		return median(exact, 0, UINT32_MAX);
	default:
		return median(exact, INT32_MIN, INT32_MAX);
	}
}

static inline s64 add(u32 a, u32 b, u32 carry_in, u32 *carry)
{
	*carry = (a + b < a) | (a + b + carry_in < carry_in);
	return (s64)a + b + carry_in;
}

static inline s64 subtract(u32 a, u32 b, u32 borrow_in, u32 *borrow)
{
	*borrow = (a < b) | (a - b < borrow_in);
	return (s64)a - b - borrow_in;
}

static inline u64 with_bit_64(__int128 exact, u32 *carry)
{
	*carry = exact >> 64 & 1;
	return exact;
}

static s64 signed_dot(u32 a, u32 b, unsigned int width)
{
	s64 sum = 0;

	for (unsigned int at = 0; at < 32; at += width)
		sum += signed_field(a, at, width) * signed_field(b, at, width);
	return sum;
}

static s64 unsigned_dot(u32 a, u32 b, unsigned int width)
{
	s64 sum = 0;

	for (unsigned int at = 0; at < 32; at += width)
		sum += (s64)bits(a, at, width) * bits(b, at, width);
	return sum;
}

static double dot_halves(u32 a, u32 b)
{
	return f16_value(a) * f16_value(b) + f16_value(a >> 16) * f16_value(b >> 16);
}

static s64 sum_of_distances(u32 a, u32 b, unsigned int width)
{
	s64 sum = 0;

	for (unsigned int at = 0; at < 32; at += width)
		sum += distance(bits(a, at, width), bits(b, at, width));
	return sum;
}

static u32 average_bytes(u32 a, u32 b, u32 round_up)
{
	u32 result = 0;

	for (unsigned int at = 0; at < 32; at += 8)
		result |= (bits(a, at, 8) + bits(b, at, 8) + bits(round_up, at, 1)) / 2 << at;
	return result;
}

/* Selectors 0 to 7 pick a byte, 8 to 11 the sign of a word, 12 zeros, and the rest ones. */
static u32 pick_byte(u64 bytes, unsigned int selector)
{
	if (selector < 8)
		return bits(bytes, 8 * selector, 8);
	if (selector < 12)
		return bits(bytes, 16 * (selector - 8) + 15, 1) * 0xff;
	return selector == 12 ? 0 : 0xff;
}

static u32 permute_bytes(u64 bytes, u32 selectors)
{
	u32 result = 0;

	for (unsigned int at = 0; at < 32; at += 8)
		result |= pick_byte(bytes, bits(selectors, at, 8)) << at;
	return result;
}

static s16 signed_norm(double value)
{
	return to_integer(rint(value * INT16_MAX), -INT16_MAX, INT16_MAX);
}

static u16 unsigned_norm(double value)
{
	return to_integer(rint(value * UINT16_MAX), 0, UINT16_MAX);
}

/* Between an operand's bits and its C type. */
#define RAW(n)	     (in->source[n][0][lane])
#define RAW_64(n)    (RAW(n) | (u64)in->source[n][1][lane] << 32)
#define LOAD_NONE(n) 0
#define LOAD_U16     RAW
#define LOAD_I16     RAW
#define LOAD_U32     RAW
#define LOAD_I32     RAW
#define LOAD_MASK    RAW
#define LOAD_U64     RAW_64
#define LOAD_I64     RAW_64
#define LOAD_F16(n)  f16_value(RAW(n))
#define LOAD_F32(n)  f32_value(RAW(n))
#define LOAD_F64(n)  f64_value(RAW_64(n))

#define BITS_U16  (u16)
#define BITS_I16  (u16)
#define BITS_U32  (u32)
#define BITS_I32  (u32)
#define BITS_MASK (u32)
#define BITS_U64  (u64)
#define BITS_I64  (u64)
#define BITS_F16  f16_bits
#define BITS_F32  f32_bits
#define BITS_F64  f64_bits

#define LANES(name, D, A, B, C, flags, expression)                                                 \
	static void name(struct lane_outputs *restrict out, const struct lane_inputs *restrict in) \
	{                                                                                          \
		const enum type result_type = D;                                                   \
                                                                                                   \
		for (unsigned int lane = 0; lane < WAVE_LANES; lane++) {                           \
			UNUSED C_TYPE_##A a = LOAD_##A(0);                                         \
			UNUSED C_TYPE_##B b = LOAD_##B(1);                                         \
			UNUSED C_TYPE_##C c = LOAD_##C(2);                                         \
			u32 carry = 0;                                                             \
			u64 result = BITS_##D(expression);                                         \
                                                                                                   \
			out->result[0][lane] = result;                                             \
			if (result_type != MASK && dwords_of(result_type) == 2)                    \
				out->result[1][lane] = result >> 32;                               \
			if ((flags) & CARRY_OUT)                                                   \
				out->carry[lane] = carry;                                          \
		}                                                                                  \
	}

#define HANDLED(code, name, D, A, B, C, flags, handler, lanes, saturating)
#define SATURATING(code, name, D, A, B, C, flags, exact) \
	VECTORISED LANES(name, D, A, B, C, flags, exact) \
		LANES(name##_clamp, D, A, B, C, flags, saturate(exact, D))
#define VALU(code, name, ...) VECTORISED LANES(name, __VA_ARGS__)
#include "valu_int.def"
#undef VALU

/* Cleaner, canary and probe use no floats, so these are not worth building twice. */
#define VALU(code, name, ...) LANES(name, __VA_ARGS__)
#include "valu_float.def"
LANES(fma_f32_to_f16, F16, F32, F32, F32, 0, fmaf(a, b, c))
#undef VALU
#undef SATURATING
#undef HANDLED

#define HANDLED(code, name, D, A, B, C, flags, handler, lanes, saturating) \
	[code] = { #name, flags, D, { A, B, C }, .run = handler, lanes, saturating },
#define SATURATING(code, name, D, A, B, C, flags, exact) \
	HANDLED(code, name, D, A, B, C, flags, NULL, name, name##_clamp)
#define VALU(code, name, D, A, B, C, flags, result) \
	HANDLED(code, name, D, A, B, C, flags, NULL, name, NULL)
const struct opcode valu_opcodes[VALU_CODES] = {
#include "valu_int.def"
#include "valu_float.def"
};
