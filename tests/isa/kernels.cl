// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Kernels that compile both for gfx942 and for the host, where one call does the work of a whole
 * workgroup. Every result is exact by IEEE 754, so the two must agree bit for bit.
 */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
#pragma OPENCL FP_CONTRACT OFF

#include "kernels.h"

#ifdef __AMDGCN__
#define KERNEL(name) \
	kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void name( \
		global const ulong *restrict in, global ulong *restrict out)
#define GROUP	       __builtin_amdgcn_workgroup_id_x()
#define SHARED	       local
#define EACH_ITEM(id)  for (uint id = __builtin_amdgcn_workitem_id_x(), once = 1; once; once = 0, meet())

static void meet(void)
{
	__builtin_amdgcn_fence(__ATOMIC_RELEASE, "agent");
	__builtin_amdgcn_s_barrier();
	__builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent");
}
#else
#define KERNEL(name)  void name(global const ulong *in, global ulong *out, uint group)
#define GROUP	      group
#define SHARED
#define EACH_ITEM(id) for (uint id = 0; id < ITEMS; id++)
#endif

#define MIN	 __builtin_elementwise_min
#define MAX	 __builtin_elementwise_max
#define ABS	 __builtin_elementwise_abs
#define QUIET(x) ((x) + (x))

static uint collatz_steps(uint n)
{
	uint steps = 0;

	for (n %= 1000; n > 1 && steps < 40; steps++)
		n = n % 2 ? 3 * n + 1 : n / 2;
	return steps + n;
}

static uint choose(uint a, uint b, uint c)
{
	static constant ushort table[] = { 3, 1, 4, 1, 5, 9, 2, 6 };

	switch (a % 7) {
	case 0:
		return b / (c | 1);
	case 1:
		b += table[c % 8];
	case 4:
		return b * c;
	case 5:
		return collatz_steps(b);
	default:
		return c;
	}
}

static __attribute__((noinline)) ulong not_inlined(ulong a, ulong b)
{
	return a * 3 + (b >> 5);
}

static __attribute__((noinline)) ulong other_target(ulong a, ulong b)
{
	return a ^ ~b;
}

static ulong through_pointer(ulong a, ulong b, ulong c)
{
	return (c % 3 ? &not_inlined : &other_target)(a, b);
}

static uint sort_and_pick(uint a, uint b, uint c)
{
	short values[70];

	for (uint i = 0; i < 70; i++)
		values[i] = (a * i + b) >> i % 13;
	for (uint i = 1; i < 6; i++) {
		for (uint j = i; j && values[j - 1] > values[j]; j--) {
			short moved = values[j];

			values[j] = values[j - 1];
			values[j - 1] = moved;
		}
	}
	return values[c % 6] + values[c % 70];
}

static uint index_vector(uint a, uint b, uint c)
{
	uint16 vector = (uint16)(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16) * a;

	vector[b % 16] = c;
	return vector[c % 16];
}

static float frexp_sum(float a)
{
	int exponent;
	float mantissa = __builtin_frexpf(a, &exponent);

	return __builtin_isfinite(a) ? mantissa + exponent : 0;
}

/* Which NaN comes out is not laid down, so all of them become one. */
#define BITS_OF(T, settled)                                        \
	static __attribute__((overloadable)) ulong bits_of(T x)    \
	{                                                          \
		union { ulong bits; T value; } both = { 0 };       \
		both.value = settled;                              \
		return both.bits;                                  \
	}
#define INTEGER_BITS(T) BITS_OF(T, x)
#define FLOAT_BITS(T)	BITS_OF(T, x != x ? (T)12345 : x)
INTEGER_BITS(uchar) INTEGER_BITS(char) INTEGER_BITS(ushort) INTEGER_BITS(short)
INTEGER_BITS(uint) INTEGER_BITS(int) INTEGER_BITS(ulong) INTEGER_BITS(long)
INTEGER_BITS(uchar4) INTEGER_BITS(ushort4) INTEGER_BITS(short4)
FLOAT_BITS(half) FLOAT_BITS(float) FLOAT_BITS(double) FLOAT_BITS(half2) FLOAT_BITS(float2)

#define INPUT(T, n) (*(global const T *)&in[(number * 37 + item * 3 + (n)) % INPUTS])
#define TO(name, T, R, expression)                                     \
	{                                                              \
		T a = INPUT(T, 0), b = INPUT(T, 1), c = INPUT(T, 2);   \
		out[number++ * ITEMS + item] = bits_of((R)(expression)); \
	}

KERNEL(per_lane)
{
	EACH_ITEM(item) {
		uint number = 0;
#include "cases.def"
	}
}

/* All lanes have the same inputs, so the compiler uses the scalar unit where it can. */
KERNEL(uniform)
{
	uint item = GROUP, number = 0;
#include "cases.def"
}

#define ATOMIC(operation, cell, value) __atomic_fetch_##operation(cell, value, __ATOMIC_RELAXED)

/* Only operations whose order does not matter. Generic pointers make flat instructions. */
#define COMBINE(cells, wide, value)                            \
	do {                                                   \
		ATOMIC(add, &(cells)[0], (uint)(value));       \
		ATOMIC(sub, &(cells)[1], (uint)(value));       \
		ATOMIC(xor, &(cells)[2], (uint)(value));       \
		ATOMIC(or, &(cells)[3], (uint)(value) % 5000); \
		ATOMIC(max, &(cells)[4], (uint)(value));       \
		ATOMIC(min, &(cells)[5], (uint)(value) | 64);  \
		ATOMIC(add, &(wide)[0], (long)(value));        \
		ATOMIC(min, &(wide)[1], (long)(value));        \
		ATOMIC(max, &(wide)[2], (long)(value));        \
		ATOMIC(and, &(wide)[3], ~(1L << (value) % 50)); \
	} while (0)

static __attribute__((noinline)) void combine(uint *cells, long *wide, ulong value)
{
	COMBINE(cells, wide, value);
}

static __attribute__((noinline)) void multiply(uint *cell, uint factor)
{
	uint old = __atomic_load_n(cell, __ATOMIC_RELAXED);

	while (!__atomic_compare_exchange_n(cell, &old, old * factor, false, __ATOMIC_SEQ_CST,
					    __ATOMIC_RELAXED))
		;
}

static __attribute__((noinline)) ulong sum_bytes(const char *bytes, uint count)
{
	ulong sum = 0;

	while (count--)
		sum = sum * 3 + *bytes++;
	return sum;
}

KERNEL(together)
{
	SHARED ulong longs[ITEMS];
	SHARED uint4 quads[ITEMS];
	SHARED uint words[ITEMS], cells[16];
	SHARED short shorts[ITEMS];
	SHARED char bytes[ITEMS];
	SHARED long wide[8];
	SHARED float total[1];
	global uint *global_cells = (global uint *)out;
	global long *global_wide = (global long *)out + 16;

	EACH_ITEM(id) {
		longs[id] = words[id] = shorts[id] = bytes[id] = 0;
		quads[id] = ((global const uint4 *)in)[id];
		out[id] = cells[id % 16] = wide[id % 8] = total[0] = 0x7fff;
	}
	EACH_ITEM(id) {
		ulong value = in[id];

		longs[id] = value;
		words[id] = value >> 7;
		shorts[id] = value >> 16;
		bytes[id] = value >> 16;
		COMBINE(cells, wide, value);
		COMBINE(global_cells, global_wide, value);
		combine(id % 3 ? (uint *)cells + 8 : (uint *)global_cells + 8,
			id % 2 ? (long *)wide + 4 : (long *)global_wide + 4, value);
		multiply(id % 2 ? (uint *)cells + 7 : (uint *)global_cells + 7, value | 1);
		ATOMIC(add, total, (float)(id % 9));
	}
	EACH_ITEM(id) {
		global ulong *row = out + ITEMS + id;
		uint other = in[id] % (ITEMS - 70);
		ulong own[] = { in[id], in[other] };
		const char *spaces[] = { (char *)own, (char *)&longs[other], (char *)&in[other] };

		row[0 * ITEMS] = longs[other] ^ longs[other + 64];
		row[1 * ITEMS] = words[other] + words[other + 3];
		row[2 * ITEMS] = shorts[other] * (uchar)bytes[other] + bytes[id];
		row[3 * ITEMS] = as_uint((short2)(shorts[id], shorts[other]));
		row[4 * ITEMS] = quads[other].x ^ quads[other].y + quads[other].z * quads[other].w;
		row[5 * ITEMS] = cells[id % 16];
		row[6 * ITEMS] = wide[id % 8];
		row[7 * ITEMS] = total[0];
		row[8 * ITEMS] = sum_bytes(spaces[id % 3], other % 16);
		((global uchar *)(row + 9 * ITEMS))[other % 8] = words[id] >> 16;
		((global ushort *)(row + 10 * ITEMS))[other % 4] = words[id] >> 16;
	}
	for (uint stride = ITEMS / 2; stride; stride /= 2)
		EACH_ITEM(id)
			if (id < stride)
				longs[id] += longs[id + stride];
	EACH_ITEM(id)
		out[ITEMS - 1] = longs[0];
}
