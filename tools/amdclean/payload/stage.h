/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Runs one kernel of a code object on every XCC of a partition. */
#ifndef PAYLOAD_STAGE_H
#define PAYLOAD_STAGE_H

#include "object/loader.h"
#include "walk.h"

/* An array from include/, as the initializer of a span. */
#define EMBEDDED(array) { (const char *)(array), sizeof(array) }

/**
 * struct stage - the first three are the host's to set
 * @gpu: the partition
 * @arena: mapped on it
 * @failure: where errors go
 * @object: from stage_load() until stage_clear()
 * @kernel: of @object
 * @image: @object, in @arena
 * @jobs: entries of @ibs
 * @ibs: a job for each XCC
 */
struct stage {
	struct amdclean_gpu *gpu;
	struct arena arena;
	struct failure *failure;
	struct code_object object;
	const struct kernel *kernel;
	struct block image;
	u32 jobs;
	struct amdclean_ib ibs[AMDCLEAN_MAX_XCCS];
};

int stage_load(struct stage *stage, struct span file, const char *kernel);
/* Call once for each XCC. */
int stage_add(struct stage *stage, const struct call *call);
/* Submits the jobs, and waits for them. */
int stage_run(struct stage *stage);
/* Frees the object and all of the arena, after a failure too. */
void stage_clear(struct stage *stage);

u32 stage_cus_per_xcc(const struct stage *stage);

#endif
