/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/**
 * DOC: Reaching every XCC
 *
 * A job runs on one ring, a ring belongs to one XCC, and user space cannot name a ring. But the
 * scheduler gives a fresh entity the first of the least loaded rings, and counts the entity as
 * load until it is freed. So fresh entities walk along the rings, XCC by XCC: one on each XCC
 * carries the work, and those between carry a NOP.
 *
 * Other processes' entities can make a walk miss an XCC, which only receipts show. Walking again
 * without a release evens the load out until none is missed.
 */
#ifndef AMDCLEAN_WALK_H
#define AMDCLEAN_WALK_H

#include "gpu.h"

#define AMDCLEAN_MAX_ROUNDS	      12
#define AMDCLEAN_ENTITIES_PER_CONTEXT 4
#define AMDCLEAN_MAX_ENTITIES	      (AMDCLEAN_MAX_ROUNDS * AMDCLEAN_MAX_JOBS)

/* The walk owns this much of the start of the program buffer. */
#define AMDCLEAN_WALK_BYTES 256

struct amdclean_ib {
	u64 va;
	u32 dwords;
};

struct amdclean_walk {
	struct amdclean_gpu *gpu;
	u32 nop_dwords;
	u32 submitted;
	u32 entities;
	u64 contexts[AMDCLEAN_MAX_ENTITIES / AMDCLEAN_ENTITIES_PER_CONTEXT];
	struct amdclean_job jobs[AMDCLEAN_MAX_JOBS];
};

int amdclean_walk_init(struct amdclean_walk *walk, struct amdclean_gpu *gpu);
/* Runs @ibs, one for each XCC, all at once, and waits for them. */
int amdclean_walk(struct amdclean_walk *walk, const struct amdclean_ib *ibs);
/* Frees the entities. Needed after every AMDCLEAN_MAX_ROUNDS walks at most, and at the end. */
void amdclean_walk_release(struct amdclean_walk *walk);

#endif
