// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "walk.h"
#include "pm4.h"

int amdclean_walk_init(struct amdclean_walk *walk, struct amdclean_gpu *gpu)
{
	u32 dwords[AMDCLEAN_WALK_BYTES / 4];
	struct amdclean_pm4 nop = { .dwords = dwords, .capacity = ARRAY_SIZE(dwords) };

	amdclean_pm4_pad(&nop);
	walk->gpu = gpu;
	walk->nop_dwords = nop.count;
	walk->submitted = 0;
	walk->entities = 0;

	if (!gpu->xccs || gpu->xccs > AMDCLEAN_MAX_XCCS || !gpu->rings_per_xcc ||
	    gpu->rings_per_xcc > AMDCLEAN_MAX_RINGS_PER_XCC)
		return -EINVAL;
	return gpu->ops->write_program(gpu, 0, dwords, 4 * nop.count);
}

static int submit_on_fresh_entity(struct amdclean_walk *walk, struct amdclean_job *job,
				  const struct amdclean_ib *ib)
{
	struct amdclean_gpu *gpu = walk->gpu;
	u32 context = walk->entities / AMDCLEAN_ENTITIES_PER_CONTEXT;
	int err;

	if (walk->entities == AMDCLEAN_MAX_ENTITIES)
		return -ENOSPC;

	job->entity = walk->entities % AMDCLEAN_ENTITIES_PER_CONTEXT;
	if (!job->entity) {
		err = gpu->ops->context_create(gpu, &walk->contexts[context]);
		if (err)
			return err;
	}
	job->context = walk->contexts[context];
	walk->entities++;
	walk->submitted++;
	return gpu->ops->submit(gpu, job, ib->va, ib->dwords);
}

/*
 * The GPU's very first ring is kept for high priority. Only a partition of all XCCs is sure to
 * start with it; in the others this is each XCC's first or second ring.
 */
static u32 early_ring(const struct amdclean_gpu *gpu, u32 xcc)
{
	bool one_short = xcc && gpu->xccs == AMDCLEAN_MAX_XCCS && gpu->rings_per_xcc > 1;

	return xcc * gpu->rings_per_xcc - one_short;
}

int amdclean_walk(struct amdclean_walk *walk, const struct amdclean_ib *ibs)
{
	struct amdclean_gpu *gpu = walk->gpu;
	const struct amdclean_ib nop = { gpu->program_va, walk->nop_dwords };
	u32 xcc = 0, ring;
	int err;

	for (ring = 0; xcc < gpu->xccs; ring++) {
		const struct amdclean_ib *ib = ring == early_ring(gpu, xcc) ? &ibs[xcc++] : &nop;

		err = submit_on_fresh_entity(walk, &walk->jobs[ring], ib);
		if (err)
			return err;
	}
	return gpu->ops->wait(gpu, walk->jobs, ring);
}

void amdclean_walk_release(struct amdclean_walk *walk)
{
	u32 i;

	for (i = 0; i * AMDCLEAN_ENTITIES_PER_CONTEXT < walk->entities; i++)
		walk->gpu->ops->context_free(walk->gpu, walk->contexts[i]);
	walk->entities = 0;
}
