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
	walk->carriers = 0;
	walk->rings = AMDCLEAN_RINGS_UNEVEN;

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

/* An entity can only be freed with its context, so a carrier has a context to itself. */
static int submit_on_carrier(struct amdclean_walk *walk, struct amdclean_job *job,
			     const struct amdclean_ib *ib)
{
	struct amdclean_gpu *gpu = walk->gpu;
	int err = gpu->ops->context_create(gpu, &job->context);

	if (err)
		return err;
	job->entity = 0;
	walk->carrier_contexts[walk->carriers++] = job->context;
	walk->submitted++;
	return gpu->ops->submit(gpu, job, ib->va, ib->dwords);
}

static void free_carriers(struct amdclean_walk *walk)
{
	while (walk->carriers)
		walk->gpu->ops->context_free(walk->gpu, walk->carrier_contexts[--walk->carriers]);
}

static void free_entities(struct amdclean_walk *walk)
{
	u32 i;

	free_carriers(walk);
	for (i = 0; i * AMDCLEAN_ENTITIES_PER_CONTEXT < walk->entities; i++)
		walk->gpu->ops->context_free(walk->gpu, walk->contexts[i]);
	walk->entities = 0;
}

/* How many rings come before @xcc's. The GPU's very first is kept for high priority. */
static u32 rings_before(const struct amdclean_gpu *gpu, u32 xcc)
{
	bool one_short = xcc && gpu->first_partition && gpu->rings_per_xcc > 1;

	return xcc * gpu->rings_per_xcc - one_short;
}

/* amdgpu ends a hung job with -ENODATA if it could kill the waves. To our callers that is a gap. */
static int wait_for_jobs(struct amdclean_gpu *gpu, const struct amdclean_job *jobs, u32 count)
{
	int err = gpu->ops->wait(gpu, jobs, count);

	return err == -ENODATA ? -ETIME : err;
}

static int fill_holes(struct amdclean_walk *walk, const struct amdclean_ib *ibs)
{
	struct amdclean_gpu *gpu = walk->gpu;
	int err = 0;
	u32 xcc;

	walk->rings = AMDCLEAN_RINGS_REFILLED;
	free_carriers(walk);
	for (xcc = 0; !err && xcc < gpu->xccs; xcc++)
		err = submit_on_carrier(walk, &walk->jobs[xcc], &ibs[xcc]);
	return err ?: wait_for_jobs(gpu, walk->jobs, gpu->xccs);
}

int amdclean_walk(struct amdclean_walk *walk, const struct amdclean_ib *ibs)
{
	struct amdclean_gpu *gpu = walk->gpu;
	const struct amdclean_ib nop = { gpu->program_va, walk->nop_dwords };
	bool to_keep = gpu->keeps_rings && gpu->xccs > 1 && !walk->entities && !walk->carriers;
	u32 rings = to_keep ? rings_before(gpu, gpu->xccs) : rings_before(gpu, gpu->xccs - 1) + 1;
	u32 xcc = 0, ring;
	int err = 0;

	if (walk->rings == AMDCLEAN_RINGS_LEVEL)
		return fill_holes(walk, ibs);

	walk->rings = to_keep ? AMDCLEAN_RINGS_LAID : AMDCLEAN_RINGS_UNEVEN;
	for (ring = 0; !err && ring < rings; ring++) {
		struct amdclean_job *job = &walk->jobs[ring];

		if (ring != rings_before(gpu, xcc))
			err = submit_on_fresh_entity(walk, job, &nop);
		else if (to_keep)
			err = submit_on_carrier(walk, job, &ibs[xcc++]);
		else
			err = submit_on_fresh_entity(walk, job, &ibs[xcc++]);
	}
	return err ?: wait_for_jobs(gpu, walk->jobs, rings);
}

int amdclean_walk_one_job(struct amdclean_walk *walk, const struct amdclean_ib *ib)
{
	struct amdclean_gpu *gpu = walk->gpu;
	struct amdclean_job job = {};
	int err = gpu->ops->context_create(gpu, &job.context);

	if (err)
		return err;
	walk->submitted++;
	err = gpu->ops->submit(gpu, &job, ib->va, ib->dwords) ?: wait_for_jobs(gpu, &job, 1);
	gpu->ops->context_free(gpu, job.context);
	return err;
}

/* A walk that reached every XCC will again from the same start. Holes that failed will again. */
void amdclean_walk_reached(struct amdclean_walk *walk, bool every_xcc)
{
	if (every_xcc && walk->rings != AMDCLEAN_RINGS_UNEVEN) {
		walk->rings = AMDCLEAN_RINGS_LEVEL;
		return;
	}
	if (every_xcc || walk->rings == AMDCLEAN_RINGS_REFILLED)
		free_entities(walk);
	walk->rings = AMDCLEAN_RINGS_UNEVEN;
}

void amdclean_walk_end(struct amdclean_walk *walk)
{
	if (walk->rings != AMDCLEAN_RINGS_LEVEL)
		free_entities(walk);
}
