/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* An AMDGPU code object, of version 2 to 6: its target and its kernels. */
#ifndef OBJECT_OBJECT_H
#define OBJECT_OBJECT_H

#include <gelf.h>

#include "descriptor.h"
#include "system/failure.h"

#define MIB		   (1ULL << 20)
#define MAX_KERNELS	   250000
#define MAX_ARGUMENTS	   4096
#define MAX_METADATA_BYTES (256 * MIB)

/* The reason of a failure that says: sound, perhaps, but not a code object that we can read. */
#define REASON_FOREIGN "foreign"

struct argument {
	struct span name;
	struct span type;
	struct span kind;
	u32 offset;
	u32 bytes;
};

/**
 * struct kernel - what a descriptor and the metadata say; either may be missing
 * @name: as in the source
 * @symbol: of the descriptor
 * @has_descriptor: @descriptor is valid
 * @has_metadata: all below @descriptor is valid
 * @descriptor: decoded
 * @claimed: by the metadata
 * @claims: a bit for each entry of @claimed that is given
 * @max_threads: of a workgroup, or 0
 * @argument_count: hidden ones included
 * @arguments: in the metadata's order
 */
struct kernel {
	struct span name;
	struct span symbol;
	bool has_descriptor;
	bool has_metadata;
	struct descriptor descriptor;
	u32 claimed[RESOURCES];
	u32 claims;
	u32 max_threads;
	u32 argument_count;
	struct argument *arguments;
};

/* Its spans point into @image, or into @converted: version 2's metadata, as MessagePack. */
struct code_object {
	struct span image;
	Elf *elf;
	const struct target *target;
	u32 version;
	u32 kernel_count;
	struct kernel *kernels;
	char *converted;
};

/* @image must outlive @object, which needs freeing only after a success. */
int code_object_read(struct code_object *object, struct span image, struct failure *failure);
void code_object_free(struct code_object *object);

/* Returns NULL if there is none of that name. */
const struct kernel *code_object_kernel(const struct code_object *object, const char *name);
/* Finds a variable. */
bool code_object_symbol(const struct code_object *object, const char *name, GElf_Sym *symbol);

/* A bit for each resource on which metadata and descriptor differ. */
u32 kernel_disagreements(const struct code_object *object, const struct kernel *kernel);

/* For the readers of an object's parts. */

/* A zeroed entry at the end of @object->kernels, which may move. */
struct kernel *code_object_add_kernel(struct code_object *object, struct failure *failure);
/* Fails if it is too long. */
int check_name(struct span name, struct failure *failure);
int refuse_version(u32 version, struct failure *failure);

#endif
