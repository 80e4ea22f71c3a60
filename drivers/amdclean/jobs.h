/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/**
 * DOC: The libdrm jobs that a clean must wait for
 *
 * A file's reservation object (see witness.h) keeps only the latest fence of each queue. That
 * would do if jobs ended in order. But a job that amdgpu fails as its turn comes is signalled at
 * once, while the one before it still runs, and any user can submit such a job. So before each
 * submission can replace them, the fences that are still pending are noted: in the holder's
 * few slots, which is quick, or else in the partition's set, which can grow.
 */
#ifndef AMDCLEAN_JOBS_H
#define AMDCLEAN_JOBS_H

#include <linux/dma-resv.h>
#include <linux/xarray.h>

/**
 * struct amdclean_jobs - a set of fences
 * @fences: each with a reference, by address; its lock guards the rest
 * @count: of @fences
 * @sweep_at: the @count at which those that have ended are dropped
 */
struct amdclean_jobs {
	struct xarray fences;
	unsigned long count;
	unsigned long sweep_at;
};

void amdclean_jobs_init(struct amdclean_jobs *jobs);
void amdclean_jobs_destroy(struct amdclean_jobs *jobs);

int amdclean_jobs_note(struct amdclean_jobs *jobs, struct dma_resv *resv);
/* Returns one that has not ended, with a reference, or NULL. */
struct dma_fence *amdclean_jobs_unfinished(struct amdclean_jobs *jobs);

/* One holder's latest fences, each with a reference: enough for a few full queues. */
struct amdclean_recent_jobs {
	struct dma_fence *slots[128];
};

/* @resv's lock guards @recent. Does not sleep. Returns false if some fence has found no slot. */
bool amdclean_recent_jobs_update(struct amdclean_recent_jobs *recent, struct dma_resv *resv);
/* These two come after the last update. */
int amdclean_jobs_note_recent(struct amdclean_jobs *jobs,
			      const struct amdclean_recent_jobs *recent);
void amdclean_recent_jobs_destroy(struct amdclean_recent_jobs *recent);

#endif
