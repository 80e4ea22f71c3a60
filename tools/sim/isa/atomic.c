// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Read-modify-write operations. They are atomic on the host too, where the guest's CPUs run. */
#include "float.h"
#include "integer.h"
#include "memory.h"

static u16 add_f16(u16 a, u16 b)
{
	return f16_bits(f16_value(a) + f16_value(b));
}

static u64 combine(const struct opcode *op, u64 old, u64 data, u64 second)
{
	enum type type = op->bytes == 8 ? F64 : F32;
	bool less = sign_extend(old, 8 * op->bytes) < sign_extend(data, 8 * op->bytes);

	switch (op->access) {
	case ATOMIC_ADD:
		return old + data;
	case ATOMIC_SUB:
		return old - data;
	case ATOMIC_RSUB:
		return data - old;
	case ATOMIC_SMIN:
		return less ? old : data;
	case ATOMIC_UMIN:
		return old < data ? old : data;
	case ATOMIC_SMAX:
		return less ? data : old;
	case ATOMIC_UMAX:
		return old < data ? data : old;
	case ATOMIC_AND:
		return old & data;
	case ATOMIC_OR:
		return old | data;
	case ATOMIC_XOR:
		return old ^ data;
	case ATOMIC_INC:
		return old >= data ? 0 : old + 1;
	case ATOMIC_DEC:
		return !old || old > data ? data : old - 1;
	case ATOMIC_FADD:
		return float_bits(float_value(old, type) + float_value(data, type), type);
	case ATOMIC_FMIN:
		return float_bits(float_min(float_value(old, type), float_value(data, type)), type);
	case ATOMIC_FMAX:
		return float_bits(float_max(float_value(old, type), float_value(data, type)), type);
	case ATOMIC_PK_ADD_F16:
		return pack_halves(add_f16(old, data), add_f16(old >> 16, data >> 16));
	case ATOMIC_CMPSWAP:
		return old == second ? data : old;
	case ATOMIC_CMPST:
		return old == data ? second : old;
	case ATOMIC_MSKOR:
		return (old & ~data) | second;
	default:
		return data;
	}
}

/* If @cell no longer holds @old, updates @old and returns false. */
static bool replace(void *cell, unsigned int bytes, u64 *old, u64 value)
{
	u64 expected = *old;

	if (bytes == 8)
		*old = __sync_val_compare_and_swap((u64 *)cell, expected, value);
	else
		*old = __sync_val_compare_and_swap((u32 *)cell, expected, value);
	return *old == expected;
}

void apply_atomic(const struct opcode *op, void *cell, u32 *data)
{
	u64 old = 0, first = 0, second = 0;

	memcpy(&old, cell, op->bytes);
	memcpy(&first, data, op->bytes);
	if (op->access >= ATOMIC_CMPSWAP)
		memcpy(&second, data + value_dwords(op), op->bytes);
	while (!replace(cell, op->bytes, &old, combine(op, old, first, second)))
		;
	memcpy(data, &old, op->bytes);
}
