/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Floating point as gfx942 does it. Every f16, f32 and f64 value is exact in a double. */
#ifndef SIM_ISA_FLOAT_H
#define SIM_ISA_FLOAT_H

#include <math.h>
#include <string.h>

#include "opcode.h"

static inline float f32_value(u32 raw)
{
	float value;

	memcpy(&value, &raw, sizeof(value));
	return value;
}

static inline u32 f32_bits(float value)
{
	u32 raw;

	memcpy(&raw, &value, sizeof(raw));
	return raw;
}

static inline double f64_value(u64 raw)
{
	double value;

	memcpy(&value, &raw, sizeof(value));
	return value;
}

static inline u64 f64_bits(double value)
{
	u64 raw;

	memcpy(&raw, &value, sizeof(raw));
	return raw;
}

double f16_value(u16 raw);
u16 f16_bits(double value);
u16 f16_bits_toward_zero(double value);

double float_value(u64 raw, enum type type);
u64 float_bits(double value, enum type type);
u64 float_sign_bit(enum type type);
u64 flush_denormal(u64 raw, enum type type);
bool in_class(u64 raw, enum type type, u32 classes);

double float_min(double a, double b);
double float_max(double a, double b);
double float_median(double a, double b, double c);
s64 to_integer(double value, s64 min, s64 max);
double fraction(double value, enum type type);
double mantissa_of(double value);
int exponent_of(double value);
double sin_turns(double turns);
double cos_turns(double turns);
double two_over_pi_segment(double value, unsigned int segment);

double div_scale(double value, double denominator, double numerator, enum type type, u32 *rescale);
double div_fmas(double a, double b, double c, enum type type, bool rescale);
double div_fixup(double quotient, double denominator, double numerator, enum type type);

#endif
