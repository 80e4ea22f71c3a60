// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "pool.h"

u128 granule_mask(u32 count)
{
	return count < 128 ? ((u128)1 << count) - 1 : ~(u128)0;
}

static u32 lowest(u128 set)
{
	return (u64)set ? __builtin_ctzll(set) : 64 + __builtin_ctzll(set >> 64);
}

static u32 highest(u128 set)
{
	return set >> 64 ? 127 - __builtin_clzll(set >> 64) : 63 - __builtin_clzll(set);
}

static u32 any(u128 set)
{
	u32 skip = random_below(__builtin_popcountll(set) + __builtin_popcountll(set >> 64));

	while (skip--)
		set &= set - 1;
	return lowest(set);
}

static u128 rotate_down(const struct pool *pool, u128 set, u32 by)
{
	by %= pool->granules;
	return by ? (set >> by | set << (pool->granules - by)) & granule_mask(pool->granules) : set;
}

static u128 range_mask(const struct pool *pool, struct range range)
{
	return rotate_down(pool, granule_mask(range.count), pool->granules - range.first);
}

/* The granules at which @count free ones begin. */
static u128 starts_of(const struct pool *pool, u128 free, u32 count, bool wrap)
{
	for (u32 have = 1, step; free && have < count; have += step) {
		step = min(have, count - have);
		free &= wrap ? rotate_down(pool, free, step) : free >> step;
	}
	return free;
}

static u32 choose(const struct pool *pool, u128 free, u128 starts, u32 count,
		  enum alloc_order order)
{
	switch (order) {
	case ALLOC_HIGHEST:
		return highest(starts & granule_mask(pool->granules - count + 1) ?: starts);
	case ALLOC_NEXT:
		return lowest(starts & ~granule_mask(pool->next) ?: starts);
	case ALLOC_RANDOM:
		return any(starts & ~(free << 1));
	case ALLOC_SCATTER:
		return any(starts);
	default:
		return lowest(starts);
	}
}

bool pool_take(struct pool *pool, u32 count, const struct pool_rules *rules, struct range *range)
{
	u128 free = granule_mask(pool->granules) & ~pool->used & ~rules->fence, starts;

	*range = (struct range){};
	if (!count)
		return true;
	if (count > pool->granules)
		return false;
	starts = starts_of(pool, free, count, rules->wrap);
	if (!starts)
		return false;

	*range = (struct range){ choose(pool, free, starts, count, rules->order), count };
	pool->used |= range_mask(pool, *range);
	pool->next = (range->first + count) % pool->granules;
	return true;
}

void pool_give(struct pool *pool, struct range range)
{
	pool->used &= ~range_mask(pool, range);
}
