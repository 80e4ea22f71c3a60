/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The allocator of registers, LDS and wave slots. It counts in granules, 128 at most. */
#ifndef SIM_POOL_H
#define SIM_POOL_H

#include "options.h"

struct pool {
	u128 used;
	u8 granules;
	u8 next; /* after the last allocation */
};

struct range {
	u8 first, count;
};

struct pool_rules {
	enum alloc_order order;
	bool wrap;
	u128 fence; /* granules that may not be taken */
};

u128 granule_mask(u32 count);
bool pool_take(struct pool *pool, u32 count, const struct pool_rules *rules, struct range *range);
void pool_give(struct pool *pool, struct range range);

#endif
