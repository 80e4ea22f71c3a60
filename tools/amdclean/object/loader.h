/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Loads a gfx942 code object, and does for a PM4 launch what firmware does for a queue's packet. */
#ifndef OBJECT_LOADER_H
#define OBJECT_LOADER_H

#include "arena.h"
#include "object.h"
#include "pm4.h"

/* @arguments may stop before the hidden ones, which the loader fills in. */
struct call {
	u32 groups[3];
	u32 threads[3];
	const void *arguments;
	size_t argument_bytes;
};

/* @image gets the object's segments, each at its address. */
int loader_load(const struct code_object *object, struct arena *arena, struct block *image,
		struct failure *failure);
/* Sets a variable of a loaded object. */
int loader_set(const struct code_object *object, const struct block *image, const char *name,
	       const void *value, size_t bytes, struct failure *failure);
/* Refuses a kernel that needs a runtime: scratch memory, a queue, host calls, dynamic LDS. */
int loader_launch(const struct kernel *kernel, const struct call *call, const struct block *image,
		  struct arena *arena, struct amdclean_launch *launch, struct failure *failure);

#endif
