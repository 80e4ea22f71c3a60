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
 *
 * A host that cleans often can keep the rings: the first walk goes to the end and its entities
 * stay, one on every ring. That load is level, so it steers nobody's jobs. A later walk frees
 * only the carriers, and as many fresh ones fall into those holes, with no NOP.
 */
#ifndef AMDCLEAN_WALK_H
#define AMDCLEAN_WALK_H

#include "gpu.h"

#define AMDCLEAN_MAX_ROUNDS	      20
#define AMDCLEAN_ENTITIES_PER_CONTEXT 4
#define AMDCLEAN_MAX_ENTITIES	      (AMDCLEAN_MAX_ROUNDS * AMDCLEAN_MAX_JOBS)

/* The walk owns this much of the start of the program buffer. */
#define AMDCLEAN_WALK_BYTES 256

struct amdclean_ib {
	u64 va;
	u32 dwords;
};

/* What the entities on the rings are good for. */
enum amdclean_rings {
	/* Nothing: they are to be freed. */
	AMDCLEAN_RINGS_UNEVEN,
	/* The last walk went to the end. If it reached every XCC, they are level. */
	AMDCLEAN_RINGS_LAID,
	/* Likewise, but it only filled the holes. */
	AMDCLEAN_RINGS_REFILLED,
	/* They are one on every ring, and are being kept. */
	AMDCLEAN_RINGS_LEVEL,
};

/**
 * struct amdclean_walk - the entities on a partition's rings
 * @gpu: the partition
 * @nop_dwords: length of the NOP job
 * @submitted: jobs so far
 * @entities: in use, of @contexts
 * @carriers: in use, of @carrier_contexts
 * @rings: how those two lie
 * @carrier_contexts: of the kept entities that carried work
 * @contexts: of all other entities
 * @jobs: of the last walk
 */
struct amdclean_walk {
	struct amdclean_gpu *gpu;
	u32 nop_dwords;
	u32 submitted;
	u32 entities;
	u32 carriers;
	enum amdclean_rings rings;
	u64 carrier_contexts[AMDCLEAN_MAX_XCCS];
	u64 contexts[AMDCLEAN_MAX_ENTITIES / AMDCLEAN_ENTITIES_PER_CONTEXT];
	struct amdclean_job jobs[AMDCLEAN_MAX_JOBS];
};

int amdclean_walk_init(struct amdclean_walk *walk, struct amdclean_gpu *gpu);
/* Runs @ibs, one for each XCC, all at once, and waits for them. */
int amdclean_walk(struct amdclean_walk *walk, const struct amdclean_ib *ibs);
/* Runs @ib on whichever XCC, waits for it, and leaves the rings as they were. */
int amdclean_walk_one_job(struct amdclean_walk *walk, const struct amdclean_ib *ib);
/* After each walk: whether the receipts show every XCC. */
void amdclean_walk_reached(struct amdclean_walk *walk, bool every_xcc);
/* Frees all entities but level ones. Needed after AMDCLEAN_MAX_ROUNDS walks at most. */
void amdclean_walk_end(struct amdclean_walk *walk);

#endif
