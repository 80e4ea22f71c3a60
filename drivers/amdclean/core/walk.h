/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/**
 * DOC: Reaching every XCC
 *
 * A job runs on one ring, a ring belongs to one XCC, and user space cannot name a ring. But the
 * scheduler gives a fresh entity the first of the least loaded rings, and counts the entity as
 * load until it is freed. So fresh entities walk along the rings, XCC by XCC: one on each XCC
 * carries the work, and those between carry a NOP.
 *
 * The entities can stay. A later walk then frees only the carriers, and as many fresh ones fall
 * into those holes, with no NOP.
 *
 * Uneven load makes a walk miss an XCC, which only receipts show. Other processes' entities are
 * such load; so are the jobs that a killed process had queued, which the scheduler goes on counting
 * for good. Then scouts go one at a time, and the first to reach each XCC becomes its carrier. The
 * rest stay as ballast, with more from NOPs, until the other rings have risen to the highest XCC's.
 */
#ifndef AMDCLEAN_WALK_H
#define AMDCLEAN_WALK_H

#include "gpu.h"

#define AMDCLEAN_ENTITIES_PER_CONTEXT 4
/* amdgpu gives a file 4095. With eight XCCs, these make up for a load of AMDCLEAN_MAX_LEAD. */
#define AMDCLEAN_MAX_CONTEXTS 3072
#define AMDCLEAN_MAX_LEAD     128

/* The walk owns this much of the start of the program buffer. */
#define AMDCLEAN_WALK_BYTES 256

struct amdclean_ib {
	u64 va;
	u32 dwords;
};

/**
 * struct amdclean_walk - the entities on a partition's rings
 * @gpu: the partition
 * @nop_dwords: length of the NOP job
 * @submitted: jobs so far
 * @carriers: in use, of @carrier_contexts; between walks, one for each XCC or none
 * @others: in use, of @other_contexts
 * @spare_entities: not yet used, of the last of those
 * @carrier_contexts: an entity can only be freed with its context, so each carrier has its own
 * @other_contexts: of all other entities
 * @jobs: those last submitted
 */
struct amdclean_walk {
	struct amdclean_gpu *gpu;
	u32 nop_dwords;
	u32 submitted;
	u32 carriers;
	u32 others;
	u32 spare_entities;
	u64 carrier_contexts[AMDCLEAN_MAX_XCCS];
	u64 other_contexts[AMDCLEAN_MAX_CONTEXTS];
	struct amdclean_job jobs[AMDCLEAN_MAX_JOBS];
};

int amdclean_walk_init(struct amdclean_walk *walk, struct amdclean_gpu *gpu);
/* Runs @ibs, one for each XCC, all at once, and waits for them. */
int amdclean_walk(struct amdclean_walk *walk, const struct amdclean_ib *ibs);
/* Runs @ib on whichever XCC, waits for it, and leaves the rings as they were. */
int amdclean_walk_one_job(struct amdclean_walk *walk, const struct amdclean_ib *ib);
/* After each walk: whether the receipts show every XCC. */
void amdclean_walk_reached(struct amdclean_walk *walk, bool every_xcc);

/* A scout's job. @run passes it to amdclean_walk_scout(), and returns the bit of its XCC, or 0. */
struct amdclean_scout {
	int (*run)(struct amdclean_walk *walk, const void *data);
	const void *data;
};

/*
 * After a walk that missed: finds a carrier for each XCC, unless a scout leaves no receipt.
 * Returns -EHOSTUNREACH if the load is too uneven.
 */
int amdclean_walk_seek(struct amdclean_walk *walk, const struct amdclean_scout *scout);
int amdclean_walk_scout(struct amdclean_walk *walk, const struct amdclean_ib *ib);

/* Frees all entities, unless the host keeps the rings and they are worth it. */
void amdclean_walk_end(struct amdclean_walk *walk);

#endif
