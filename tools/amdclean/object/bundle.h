/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Finds the code objects in a file: itself, or those of its offload bundles. */
#ifndef OBJECT_BUNDLE_H
#define OBJECT_BUNDLE_H

#include "object.h"

#define MAX_BUNDLE_ENTRIES 4096
/* Of one compressed bundle. All in a file get that once, and a multiple of the file's size. */
#define MAX_UNPACKED_BYTES (1024 * MIB)
#define MAX_UNPACKED_RATIO 256

/**
 * struct visitor - what to do with each entry of a file
 * @object: called for a code object. @id is the bundle's name for it, or empty
 * @skipped: called for device code of another kind, such as bitcode
 */
struct visitor {
	void (*object)(struct visitor *visitor, struct span id, const struct code_object *object);
	void (*skipped)(struct visitor *visitor, struct span id, const char *why);
};

/* Fails, perhaps after some visits, if @file is damaged or holds no code object. */
int visit_code_objects(struct span file, struct visitor *visitor, struct failure *failure);

#endif
