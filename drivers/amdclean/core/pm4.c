// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "pm4.h"

enum opcode {
	DISPATCH_DIRECT = 0x15,
	WRITE_DATA = 0x37,
	INDIRECT_BUFFER = 0x3f,
	EVENT_WRITE = 0x46,
	ACQUIRE_MEM = 0x58,
	SET_SH_REG = 0x76,
};

/* COMPUTE_ registers, as SET_SH_REG numbers them. */
enum compute_register {
	START_X = 0x204,
	NUM_THREAD_X = 0x207,
	PERFCOUNT_ENABLE = 0x20b,
	PGM_LO = 0x20c,
	PGM_RSRC1 = 0x212,
	RESOURCE_LIMITS = 0x215,
	THREAD_TRACE_ENABLE = 0x21e,
	TG_CHUNK_SIZE = 0x227,
	PGM_RSRC3 = 0x22d,
	USER_DATA_0 = 0x240,
};

#define TYPE_3		 (3U << 30)
#define FOR_COMPUTE	 (1U << 1)
#define ONE_DWORD_NOP	 0xffff1000
#define IB_ALIGNMENT	 8
#define CS_PARTIAL_FLUSH 0x407
#define SHADER_ENABLE	 1
#define IB_VALID	 (1U << 23)
#define TO_MEMORY	 (5U << 8)
#define CONFIRM_WRITE	 (1U << 20)
#define ALL_CUS		 0xffffffff
/* Invalidate the instruction, scalar, L1 and L2 caches, after writing L2 back. */
#define SYNC_CACHES	  0x28c40000
#define WRITE_BACK_SCALAR (1U << 30)

static void put(struct amdclean_pm4 *pm4, u32 dword)
{
	if (pm4->count < pm4->capacity)
		pm4->dwords[pm4->count] = dword;
	pm4->count++;
}

static void put_packet(struct amdclean_pm4 *pm4, enum opcode opcode, u32 first, const u32 *rest,
		       u32 count)
{
	u32 i;

	put(pm4, TYPE_3 | count << 16 | opcode << 8 | (opcode == EVENT_WRITE ? 0 : FOR_COMPUTE));
	put(pm4, first);
	for (i = 0; i < count; i++)
		put(pm4, rest[i]);
}

static void sync_caches(struct amdclean_pm4 *pm4, u32 actions)
{
	/* Size and base of the range, which is everything; then the poll interval. */
	static const u32 range[] = { 0xffffffff, 0xffffff, 0, 0, 10 };

	put_packet(pm4, ACQUIRE_MEM, actions, range, ARRAY_SIZE(range));
}

static u32 cu_mask(u32 engines, u32 engine)
{
	return engines & BIT(engine) ? ALL_CUS : 0;
}

void amdclean_pm4_begin_on(struct amdclean_pm4 *pm4, u32 engines)
{
	/* No limits, the CU masks of SE0 and SE1, no scratch, the masks of SE2 and SE3. */
	const u32 resources[] = { 0, cu_mask(engines, 0), cu_mask(engines, 1),
				  0, cu_mask(engines, 2), cu_mask(engines, 3) };
	static const u32 zeros[3];

	sync_caches(pm4, SYNC_CACHES);
	put_packet(pm4, SET_SH_REG, START_X, zeros, ARRAY_SIZE(zeros));
	put_packet(pm4, SET_SH_REG, RESOURCE_LIMITS, resources, ARRAY_SIZE(resources));
	put_packet(pm4, SET_SH_REG, PERFCOUNT_ENABLE, zeros, 1);
	put_packet(pm4, SET_SH_REG, THREAD_TRACE_ENABLE, zeros, 1);
	/* Or else this XCC would run only its share of the groups. */
	put_packet(pm4, SET_SH_REG, TG_CHUNK_SIZE, zeros, 1);
}

void amdclean_pm4_begin(struct amdclean_pm4 *pm4)
{
	amdclean_pm4_begin_on(pm4, ~0U);
}

void amdclean_pm4_set_user_data(struct amdclean_pm4 *pm4, u32 index, u32 value)
{
	put_packet(pm4, SET_SH_REG, USER_DATA_0 + index, &value, 1);
}

void amdclean_pm4_dispatch(struct amdclean_pm4 *pm4, const struct amdclean_launch *launch)
{
	const u32 code[] = { lower_32_bits(launch->code_va >> 8), launch->code_va >> 40 & 0xff };
	const u32 rsrc[] = { launch->rsrc1, launch->rsrc2 };
	const u32 grid[] = { launch->groups[1], launch->groups[2], SHADER_ENABLE };
	u32 user_sgprs = launch->rsrc2 >> 1 & 0x1f;

	if (user_sgprs > AMDCLEAN_MAX_USER_SGPRS)
		user_sgprs = AMDCLEAN_MAX_USER_SGPRS;

	put_packet(pm4, SET_SH_REG, NUM_THREAD_X, launch->threads, ARRAY_SIZE(launch->threads));
	put_packet(pm4, SET_SH_REG, PGM_LO, code, ARRAY_SIZE(code));
	put_packet(pm4, SET_SH_REG, PGM_RSRC1, rsrc, ARRAY_SIZE(rsrc));
	put_packet(pm4, SET_SH_REG, PGM_RSRC3, &launch->rsrc3, 1);
	if (user_sgprs > launch->user_data_kept)
		put_packet(pm4, SET_SH_REG, USER_DATA_0, launch->user_data,
			   user_sgprs - launch->user_data_kept);
	put_packet(pm4, DISPATCH_DIRECT, launch->groups[0], grid, ARRAY_SIZE(grid));
}

void amdclean_pm4_wait_idle(struct amdclean_pm4 *pm4)
{
	put_packet(pm4, EVENT_WRITE, CS_PARTIAL_FLUSH, NULL, 0);
}

void amdclean_pm4_call(struct amdclean_pm4 *pm4, u64 ib_va, u32 dwords)
{
	const u32 rest[] = { upper_32_bits(ib_va), dwords | IB_VALID };

	put_packet(pm4, INDIRECT_BUFFER, lower_32_bits(ib_va), rest, ARRAY_SIZE(rest));
}

void amdclean_pm4_store(struct amdclean_pm4 *pm4, u64 va, u32 value)
{
	const u32 rest[] = { lower_32_bits(va), upper_32_bits(va), value };

	put_packet(pm4, WRITE_DATA, TO_MEMORY | CONFIRM_WRITE, rest, ARRAY_SIZE(rest));
}

void amdclean_pm4_pad(struct amdclean_pm4 *pm4)
{
	while (!pm4->count || pm4->count % IB_ALIGNMENT)
		put(pm4, ONE_DWORD_NOP);
}

int amdclean_pm4_end(struct amdclean_pm4 *pm4)
{
	amdclean_pm4_wait_idle(pm4);
	/* Receipts pass through the scalar cache. */
	sync_caches(pm4, SYNC_CACHES | WRITE_BACK_SCALAR);
	amdclean_pm4_pad(pm4);
	return pm4->count > pm4->capacity ? -E2BIG : 0;
}
