// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Any file goes through both forms of --inspect, and any kernel in it through the loader. */
#include <stdio.h>

#include "object/inspect.h"
#include "object/loader.h"

static void load(struct visitor *visitor, struct span id, const struct code_object *object)
{
	static const struct call call = { { 2, 1, 1 }, { 64, 1, 1 }, NULL, 0 };
	static char memory[1 << 16];
	struct arena arena = { { memory, 1ULL << 32, sizeof(memory) }, 0 };
	struct amdclean_launch launch;
	struct failure failure = {};
	struct block image;

	if (loader_load(object, &arena, &image, &failure))
		return;
	loader_set(object, &image, "conv5x10_shape", (u32[10]){}, sizeof(u32[10]), &failure);
	for (u32 i = 0; i < object->kernel_count; i++)
		loader_launch(&object->kernels[i], &call, &image, &arena, &launch, &failure);
}

static void skip(struct visitor *visitor, struct span id, const char *why)
{
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t bytes)
{
	struct span file = { (const char *)data, bytes };
	struct visitor loader = { load, skip };
	struct failure failure = {};

	if (visit_code_objects(file, &loader, &failure)) {
		if (!*failure.reason || !*failure.message)
			__builtin_trap();
	} else if (inspect_text(file, &failure) || inspect_json(file, &failure)) {
		/* What passed the first reading must print. */
		__builtin_trap();
	}
	return 0;
}
