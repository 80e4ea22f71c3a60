// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <sys/param.h>

#include "device/wipe.h"
#include "stage.h"

#define IB_DWORDS 128

int stage_load(struct stage *stage, struct span file, const char *kernel)
{
	if (code_object_read(&stage->object, file, stage->failure))
		return -1;
	stage->kernel = code_object_kernel(&stage->object, kernel);
	if (!stage->kernel)
		return fail(stage->failure, "payload", "the code object has no kernel %s", kernel);
	return loader_load(&stage->object, &stage->arena, &stage->image, stage->failure);
}

int stage_add(struct stage *stage, const struct call *call)
{
	struct amdclean_pm4 pm4 = { .capacity = IB_DWORDS };
	struct amdclean_launch launch;
	struct block ib;

	if (loader_launch(stage->kernel, call, &stage->image, &stage->arena, &launch,
			  stage->failure) ||
	    arena_take(&stage->arena, IB_DWORDS * sizeof(u32), &ib, stage->failure))
		return -1;

	pm4.dwords = ib.cpu;
	amdclean_pm4_begin(&pm4);
	amdclean_pm4_dispatch(&pm4, &launch);
	if (fail_on_gpu_error(stage->failure, "launching the payload", amdclean_pm4_end(&pm4)))
		return -1;
	stage->ibs[stage->jobs++] = (struct amdclean_ib){ ib.va, pm4.count };
	return 0;
}

/* A walk that misses an XCC does no harm: the payload then leaves less to find. */
int stage_run(struct stage *stage)
{
	struct amdclean_walk walk;
	int err;

	err = amdclean_walk_init(&walk, stage->gpu) ?: amdclean_walk(&walk, stage->ibs);
	amdclean_walk_end(&walk);
	return fail_on_gpu_error(stage->failure, "running the payload", err);
}

void stage_clear(struct stage *stage)
{
	code_object_free(&stage->object);
	stage->arena.used = 0;
	stage->jobs = 0;
}

u32 stage_cus_per_xcc(const struct stage *stage)
{
	return howmany(stage->gpu->cus, stage->gpu->xccs);
}
