// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "spin.h"

#include "spin_object.h"

#define FINISHED 2.0f

struct spin_arguments {
	u64 done;
	u32 count;
} __attribute__((packed));

static int run_spin(struct stage *stage, u32 count)
{
	struct spin_arguments arguments = { .count = count };
	const struct call call = {
		.groups = { stage_cus_per_xcc(stage), 1, 1 },
		.threads = { 64, 1, 1 },
		.arguments = &arguments,
		.argument_bytes = sizeof(arguments),
	};
	struct block done[AMDCLEAN_MAX_XCCS];
	u32 xccs = stage->gpu->xccs;

	if (stage_load(stage, (struct span)EMBEDDED(spin_object), "spin"))
		return -1;
	for (u32 xcc = 0; xcc < xccs; xcc++) {
		if (arena_take(&stage->arena, 2 * sizeof(float), &done[xcc], stage->failure))
			return -1;
		arguments.done = done[xcc].va;
		if (stage_add(stage, &call))
			return -1;
	}
	if (stage_run(stage))
		return -1;
	for (u32 xcc = 0; xcc < xccs; xcc++)
		if (((float *)done[xcc].cpu)[1] != FINISHED)
			return fail(stage->failure, "payload",
				    "spin did not finish in job %u. See the kernel log", xcc);
	return 0;
}

int spin(struct stage *stage, u32 count)
{
	int err = run_spin(stage, count);

	stage_clear(stage);
	return err;
}
