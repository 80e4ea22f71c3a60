// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "float.h"
#include "integer.h"

static const struct format {
	int mantissa_bits, exponent_bits, bias;
	int division_scale; /* the power of two that keeps a division's steps in range */
	int division_span; /* exponents this far apart need it */
} formats[] = {
	[F16] = { 10, 5, 15, 0, 0 },
	[F32] = { 23, 8, 127, 64, 96 },
	[F64] = { 52, 11, 1023, 128, 768 },
};

#define F16_INFINITY 0x7c00
#define F16_QUIET    0x200

double f16_value(u16 raw)
{
	u32 exponent = bits(raw, 10, 5), mantissa = bits(raw, 0, 10);
	double magnitude;

	if (exponent == 31)
		magnitude = mantissa ? NAN : INFINITY;
	else if (exponent)
		magnitude = ldexp(1024 + mantissa, (int)exponent - 25);
	else
		magnitude = ldexp(mantissa, -24);
	return raw >> 15 ? -magnitude : magnitude;
}

static u16 round_to_f16(double value, double (*to_whole)(double), u16 on_overflow)
{
	u16 sign = signbit(value) ? 0x8000 : 0;
	s64 exponent, magnitude;

	if (!isfinite(value))
		return sign | F16_INFINITY | (isnan(value) ? F16_QUIET : 0);

	/* A mantissa that rounds up carries into the exponent by itself. */
	exponent = value ? most(ilogb(value), -14) : -14;
	magnitude = (exponent + 14) * 1024 + (s64)to_whole(ldexp(fabs(value), 10 - exponent));
	return sign | least(magnitude, on_overflow);
}

u16 f16_bits(double value)
{
	return round_to_f16(value, rint, F16_INFINITY);
}

u16 f16_bits_toward_zero(double value)
{
	return round_to_f16(value, trunc, F16_INFINITY - 1);
}

double float_value(u64 raw, enum type type)
{
	if (type == F16)
		return f16_value(raw);
	return type == F32 ? f32_value(raw) : f64_value(raw);
}

u64 float_bits(double value, enum type type)
{
	if (type == F16)
		return f16_bits(value);
	return type == F32 ? f32_bits(value) : f64_bits(value);
}

u64 float_sign_bit(enum type type)
{
	return 1ULL << (formats[type].mantissa_bits + formats[type].exponent_bits);
}

static int exponent_field(u64 raw, enum type type)
{
	return bits(raw, formats[type].mantissa_bits, formats[type].exponent_bits);
}

static int biased_exponent(double value, enum type type)
{
	return exponent_field(float_bits(value, type), type);
}

u64 flush_denormal(u64 raw, enum type type)
{
	return exponent_field(raw, type) ? raw : raw & float_sign_bit(type);
}

/* Bits 0 and 1 are the NaNs; then come the numbers, from -infinity up to +infinity. */
bool in_class(u64 raw, enum type type, u32 classes)
{
	const struct format *format = &formats[type];
	u64 mantissa = raw & low_bits(format->mantissa_bits);
	int exponent = exponent_field(raw, type);
	unsigned int size = exponent ? 2 : !!mantissa;

	if (exponent == 2 * format->bias + 1) {
		if (mantissa)
			return bits(classes, mantissa >> (format->mantissa_bits - 1), 1);
		size = 3;
	}
	return bits(classes, raw & float_sign_bit(type) ? 5 - size : 6 + size, 1);
}

/* A NaN loses against any number, and -0 is less than +0. */
double float_min(double a, double b)
{
	return isnan(b) || a < b || (a == b && signbit(a)) ? a : b;
}

double float_max(double a, double b)
{
	return -float_min(-a, -b);
}

double float_median(double a, double b, double c)
{
	if (isnan(a) || isnan(b) || isnan(c))
		return float_min(float_min(a, b), c);
	return float_max(float_min(a, b), float_min(float_max(a, b), c));
}

s64 to_integer(double value, s64 min, s64 max)
{
	return isnan(value) ? 0 : (s64)fmin(fmax(value, min), max);
}

/* Always less than 1, once rounded to @type. */
double fraction(double value, enum type type)
{
	double part = value - floor(value), most = 1 - ldexp(1, -formats[type].mantissa_bits - 1);

	return part > most ? most : part;
}

double mantissa_of(double value)
{
	int exponent;

	return frexp(value, &exponent);
}

int exponent_of(double value)
{
	return isfinite(value) && value ? ilogb(value) + 1 : 0;
}

/* Folded into the first quarter turn, so that whole half turns give exactly zero. */
double sin_turns(double turns)
{
	double near = remainder(turns, 1);

	return sin(2 * M_PI * (fabs(near) > 0.25 ? copysign(0.5, near) - near : near));
}

double cos_turns(double turns)
{
	return sin_turns(0.25 - fabs(remainder(turns, 1)));
}

/* 53 bits of 2 / pi, beginning with those that matter when @value is multiplied by it. */
double two_over_pi_segment(double value, unsigned int segment)
{
	static const u64 digits[] = {
		0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
		0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
		0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
		0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
		0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
	};
	const int known_bits = 1201;
	int exponent = biased_exponent(value, F64);
	int first = segment * 53 + most(exponent - 1077, 0);
	u64 window = 0;

	for (int i = first; i < first + 53; i++)
		window = window << 1 | (i < known_bits ? bits(digits[i / 64], 63 - i % 64, 1) : 0);
	return ldexp(window, -53 - first + (exponent >= 1968 ? 128 : 0));
}

static bool is_tiny(long double value, enum type type)
{
	return fabsl(value) < ldexpl(1, 1 - formats[type].bias);
}

/* @value is one of the other two. Sets @rescale if only one of them is scaled. */
double div_scale(double value, double denominator, double numerator, enum type type, u32 *rescale)
{
	const struct format *format = &formats[type];
	int numerator_exponent = biased_exponent(numerator, type), scale = format->division_scale;
	bool tiny_quotient = is_tiny((long double)numerator / denominator, type);

	*rescale = false;
	if (!numerator || !denominator)
		return NAN;
	if (numerator_exponent - biased_exponent(denominator, type) >= format->division_span) {
		*rescale = true;
		return value == denominator ? ldexp(value, scale) : value;
	}
	if (is_tiny(denominator, type))
		return ldexp(value, scale);

	*rescale = tiny_quotient;
	if (is_tiny(1.0L / denominator, type))
		return !tiny_quotient || value == denominator ? ldexp(value, -scale) : value;
	if (tiny_quotient)
		return value == numerator ? ldexp(value, scale) : value;
	return numerator_exponent <= format->mantissa_bits + 1 ? ldexp(value, scale) : value;
}

/* @c is the quotient so far: its size tells which way div_scale() moved it. */
double div_fmas(double a, double b, double c, enum type type, bool rescale)
{
	int scale = formats[type].division_scale;
	double rounded = type == F32 ? fmaf(a, b, c) : fma(a, b, c);

	if (!rescale)
		return rounded;
	if (fabs(c) >= 2)
		return ldexp(rounded, scale);
	return ldexpl(fmal(a, b, c), -scale); /* a denormal result must not be rounded twice */
}

double div_fixup(double quotient, double denominator, double numerator, enum type type)
{
	const struct format *format = &formats[type];
	double sign = !signbit(denominator) == !signbit(numerator) ? 1 : -1;

	if (!isfinite(denominator) || !isfinite(numerator) || !denominator || !numerator)
		return numerator / denominator;
	if (ilogb(numerator) - ilogb(denominator) < -format->bias - format->mantissa_bits)
		return copysign(0, sign);
	return copysign(isnan(quotient) ? INFINITY : quotient, sign);
}
