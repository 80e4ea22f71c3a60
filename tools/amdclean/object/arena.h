/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Memory that the CPU and the GPU both see, handed out in pieces and given back all at once. */
#ifndef OBJECT_ARENA_H
#define OBJECT_ARENA_H

#include "base.h"
#include "system/failure.h"

struct block {
	void *cpu;
	u64 va;
	u64 bytes;
};

/* @whole starts on a page. */
struct arena {
	struct block whole;
	u64 used;
};

/* Zeroed, and aligned as code must be. */
int arena_take(struct arena *arena, u64 bytes, struct block *block, struct failure *failure);
/* Likewise, holding a copy of @from. */
int arena_copy(struct arena *arena, const void *from, u64 bytes, struct block *block,
	       struct failure *failure);

#endif
