/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A payload's stage on the desk. */
#ifndef DESK_STAGE_H
#define DESK_STAGE_H

#include "payload/stage.h"

static inline struct stage desk_stage(struct desk *desk, struct failure *failure)
{
	static char memory[16 * MIB] __attribute__((aligned(4096)));
	const struct block whole = { memory, 0x7f4000000000, sizeof(memory) };

	sim_map(whole.va, whole.cpu, whole.bytes);
	return (struct stage){ .gpu = &desk->gpu, .arena.whole = whole, .failure = failure };
}

#endif
