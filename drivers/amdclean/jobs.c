// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/hash.h>
#include <linux/slab.h>

#include "compat.h"
#include "jobs.h"

#define FEW 64

void amdclean_jobs_init(struct amdclean_jobs *jobs)
{
	*jobs = (struct amdclean_jobs){ .sweep_at = FEW };
	xa_init(&jobs->fences);
}

void amdclean_jobs_destroy(struct amdclean_jobs *jobs)
{
	struct dma_fence *fence;
	unsigned long index;

	xa_for_each(&jobs->fences, index, fence)
		dma_fence_put(fence);
	xa_destroy(&jobs->fences);
}

static unsigned long index_of(const struct dma_fence *fence)
{
	return (unsigned long)fence / sizeof(*fence);
}

static bool drop_if_ended(struct amdclean_jobs *jobs, struct dma_fence *fence)
{
	if (!dma_fence_is_signaled(fence))
		return false;
	__xa_erase(&jobs->fences, index_of(fence));
	jobs->count--;
	dma_fence_put(fence);
	return true;
}

/* Waiting until the set has doubled keeps the cost of each job constant. */
static void sweep(struct amdclean_jobs *jobs)
{
	struct dma_fence *fence;
	unsigned long index;

	xa_for_each(&jobs->fences, index, fence)
		drop_if_ended(jobs, fence);
	jobs->sweep_at = 2 * jobs->count + FEW;
}

/* The lock is dropped for an allocation: reclaim may need a lock that another caller holds. */
static int add(struct amdclean_jobs *jobs, struct dma_fence *fence)
{
	int err;

	if (dma_fence_is_signaled(fence))
		return 0;
	xa_lock(&jobs->fences);
	err = __xa_insert(&jobs->fences, index_of(fence), fence, GFP_KERNEL);
	if (!err) {
		dma_fence_get(fence);
		if (++jobs->count >= jobs->sweep_at)
			sweep(jobs);
	}
	xa_unlock(&jobs->fences);
	return err == -EBUSY ? 0 : err;
}

int amdclean_jobs_note(struct amdclean_jobs *jobs, struct dma_resv *resv)
{
	struct dma_fence **fences;
	unsigned int count, i;
	int err = get_job_fences(resv, &count, &fences);

	if (err)
		return err;
	for (i = 0; i < count; i++) {
		err = err ?: add(jobs, fences[i]);
		dma_fence_put(fences[i]);
	}
	kfree(fences);
	return err;
}

struct dma_fence *amdclean_jobs_unfinished(struct amdclean_jobs *jobs)
{
	struct dma_fence *fence;
	unsigned long index;

	xa_lock(&jobs->fences);
	xa_for_each(&jobs->fences, index, fence)
		if (!drop_if_ended(jobs, fence))
			break;
	dma_fence_get(fence);
	xa_unlock(&jobs->fences);
	return fence;
}

/* A queue's fences take the slots in turn, and each queue starts elsewhere. */
static bool remember(struct amdclean_recent_jobs *recent, struct dma_fence *fence)
{
	u32 place = hash_64(fence->context, 32) + fence->seqno;
	struct dma_fence **slot = &recent->slots[place % ARRAY_SIZE(recent->slots)];

	if (*slot == fence || dma_fence_is_signaled(fence))
		return true;
	if (*slot && !dma_fence_is_signaled(*slot))
		return false;
	dma_fence_put(*slot);
	*slot = dma_fence_get(fence);
	return true;
}

bool amdclean_recent_jobs_update(struct amdclean_recent_jobs *recent, struct dma_resv *resv)
{
	struct dma_resv_iter cursor;
	struct dma_fence *fence;

	dma_resv_for_each_fence(&cursor, resv, JOB_FENCES, fence)
		if (!remember(recent, fence))
			return false;
	return true;
}

int amdclean_jobs_note_recent(struct amdclean_jobs *jobs, const struct amdclean_recent_jobs *recent)
{
	int err = 0;
	size_t i;

	for (i = 0; !err && i < ARRAY_SIZE(recent->slots); i++)
		if (recent->slots[i])
			err = add(jobs, recent->slots[i]);
	return err;
}

void amdclean_recent_jobs_destroy(struct amdclean_recent_jobs *recent)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(recent->slots); i++)
		dma_fence_put(recent->slots[i]);
}
