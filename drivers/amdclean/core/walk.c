// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "walk.h"
#include "pm4.h"

/* Between two passes of scouts along the rings come this many of NOPs, which are cheaper. */
#define BALLAST_PASSES 7

int amdclean_walk_init(struct amdclean_walk *walk, struct amdclean_gpu *gpu)
{
	u32 dwords[AMDCLEAN_WALK_BYTES / 4];
	struct amdclean_pm4 nop = { .dwords = dwords, .capacity = ARRAY_SIZE(dwords) };

	amdclean_pm4_pad(&nop);
	walk->gpu = gpu;
	walk->nop_dwords = nop.count;
	walk->submitted = 0;
	walk->carriers = 0;
	walk->others = 0;
	walk->spare_entities = 0;

	if (!gpu->xccs || gpu->xccs > AMDCLEAN_MAX_XCCS || !gpu->rings_per_xcc ||
	    gpu->rings_per_xcc > AMDCLEAN_MAX_RINGS_PER_XCC)
		return -EINVAL;
	return gpu->ops->write_program(gpu, 0, dwords, 4 * nop.count);
}

static int submit(struct amdclean_walk *walk, struct amdclean_job *job,
		  const struct amdclean_ib *ib)
{
	walk->submitted++;
	return walk->gpu->ops->submit(walk->gpu, job, ib->va, ib->dwords);
}

/* amdgpu ends a hung job with -ENODATA if it could kill the waves. To our callers that is a gap. */
static int wait_for_jobs(struct amdclean_walk *walk, u32 count)
{
	int err = walk->gpu->ops->wait(walk->gpu, walk->jobs, count);

	return err == -ENODATA ? -ETIME : err;
}

static int submit_on_fresh_entity(struct amdclean_walk *walk, struct amdclean_job *job,
				  const struct amdclean_ib *ib)
{
	struct amdclean_gpu *gpu = walk->gpu;
	int err;

	if (!walk->spare_entities) {
		/* Leaves room for the carriers to join the others. */
		if (walk->others + AMDCLEAN_MAX_XCCS >= AMDCLEAN_MAX_CONTEXTS)
			return -EHOSTUNREACH;
		err = gpu->ops->context_create(gpu, &walk->other_contexts[walk->others]);
		if (err)
			return err;
		walk->others++;
		walk->spare_entities = AMDCLEAN_ENTITIES_PER_CONTEXT;
	}
	job->context = walk->other_contexts[walk->others - 1];
	job->entity = AMDCLEAN_ENTITIES_PER_CONTEXT - walk->spare_entities--;
	return submit(walk, job, ib);
}

static int submit_nop(struct amdclean_walk *walk, struct amdclean_job *job)
{
	const struct amdclean_ib nop = { walk->gpu->program_va, walk->nop_dwords };

	return submit_on_fresh_entity(walk, job, &nop);
}

static int submit_on_carrier(struct amdclean_walk *walk, struct amdclean_job *job,
			     const struct amdclean_ib *ib)
{
	int err = walk->gpu->ops->context_create(walk->gpu, &job->context);

	if (err)
		return err;
	job->entity = 0;
	walk->carrier_contexts[walk->carriers++] = job->context;
	return submit(walk, job, ib);
}

static void free_carriers(struct amdclean_walk *walk)
{
	while (walk->carriers)
		walk->gpu->ops->context_free(walk->gpu, walk->carrier_contexts[--walk->carriers]);
}

static void free_entities(struct amdclean_walk *walk)
{
	free_carriers(walk);
	while (walk->others)
		walk->gpu->ops->context_free(walk->gpu, walk->other_contexts[--walk->others]);
	walk->spare_entities = 0;
}

/* How many rings come before @xcc's. The GPU's very first is kept for high priority. */
static u32 rings_before(const struct amdclean_gpu *gpu, u32 xcc)
{
	bool one_short = xcc && gpu->first_partition && gpu->rings_per_xcc > 1;

	return xcc * gpu->rings_per_xcc - one_short;
}

/* A lone XCC cannot be missed. */
static bool keeps_rings(const struct amdclean_gpu *gpu)
{
	return gpu->keeps_rings && gpu->xccs > 1;
}

static int fill_holes(struct amdclean_walk *walk, const struct amdclean_ib *ibs)
{
	int err = 0;
	u32 xcc;

	free_carriers(walk);
	for (xcc = 0; !err && xcc < walk->gpu->xccs; xcc++)
		err = submit_on_carrier(walk, &walk->jobs[xcc], &ibs[xcc]);
	return err ?: wait_for_jobs(walk, walk->gpu->xccs);
}

/* Entities that are to stay go on to the last ring: one on each steers nobody's jobs. */
int amdclean_walk(struct amdclean_walk *walk, const struct amdclean_ib *ibs)
{
	struct amdclean_gpu *gpu = walk->gpu;
	bool to_keep = keeps_rings(gpu);
	u32 rings = to_keep ? rings_before(gpu, gpu->xccs) : rings_before(gpu, gpu->xccs - 1) + 1;
	u32 xcc = 0, ring;
	int err = 0;

	if (walk->carriers)
		return fill_holes(walk, ibs);

	for (ring = 0; !err && ring < rings; ring++) {
		struct amdclean_job *job = &walk->jobs[ring];

		if (ring != rings_before(gpu, xcc))
			err = submit_nop(walk, job);
		else if (to_keep)
			err = submit_on_carrier(walk, job, &ibs[xcc++]);
		else
			err = submit_on_fresh_entity(walk, job, &ibs[xcc++]);
	}
	return err ?: wait_for_jobs(walk, rings);
}

int amdclean_walk_one_job(struct amdclean_walk *walk, const struct amdclean_ib *ib)
{
	struct amdclean_gpu *gpu = walk->gpu;
	struct amdclean_job *job = walk->jobs;
	int err = gpu->ops->context_create(gpu, &job->context);

	if (err)
		return err;
	job->entity = 0;
	err = submit(walk, job, ib) ?: wait_for_jobs(walk, 1);
	gpu->ops->context_free(gpu, job->context);
	return err;
}

void amdclean_walk_reached(struct amdclean_walk *walk, bool every_xcc)
{
	if (!every_xcc || !walk->carriers)
		free_entities(walk);
}

/* In a context of its own, in case it becomes a carrier. */
int amdclean_walk_scout(struct amdclean_walk *walk, const struct amdclean_ib *ib)
{
	int err;

	walk->spare_entities = 0;
	err = submit_on_fresh_entity(walk, walk->jobs, ib);
	walk->spare_entities = 0;
	return err ?: wait_for_jobs(walk, 1);
}

/*
 * A job is load too until it ends, so jobs that run together leave the rings a little uneven.
 * Holes would not be the lowest places then: the carriers found so far become ballast.
 */
static int add_ballast(struct amdclean_walk *walk, u32 rings)
{
	u32 pass, ring;
	int err = 0;

	while (walk->carriers)
		walk->other_contexts[walk->others++] = walk->carrier_contexts[--walk->carriers];
	for (pass = 0; !err && pass < BALLAST_PASSES; pass++) {
		for (ring = 0; !err && ring < rings; ring++)
			err = submit_nop(walk, &walk->jobs[ring]);
		err = err ?: wait_for_jobs(walk, rings);
	}
	return err;
}

int amdclean_walk_seek(struct amdclean_walk *walk, const struct amdclean_scout *scout)
{
	u32 xccs = walk->gpu->xccs, rings = rings_before(walk->gpu, xccs);
	u32 seen = 0, carried = 0, scouts = 0;
	int err = 0;

	while (!err && walk->carriers < xccs) {
		int xcc_bit = scout->run(walk, scout->data);

		if (xcc_bit <= 0) {
			err = xcc_bit;
			break;
		}
		if (xcc_bit & ~carried)
			walk->carrier_contexts[walk->carriers++] =
				walk->other_contexts[--walk->others];
		carried |= xcc_bit;
		seen |= xcc_bit;
		if (++scouts % rings == 0 && (u32)hweight32(seen) < xccs) {
			err = add_ballast(walk, rings);
			carried = 0;
		}
	}
	if (walk->carriers < xccs)
		free_entities(walk);
	return err;
}

/*
 * Ballast hides the uneven load, so the next process to be killed adds to the same rings. Past half
 * of what we can make up for, it must go: then new load falls on the lowest rings.
 */
void amdclean_walk_end(struct amdclean_walk *walk)
{
	if (!keeps_rings(walk->gpu) || walk->others > AMDCLEAN_MAX_CONTEXTS / 2)
		free_entities(walk);
}
