/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A code object's notes on its kernels: MessagePack, or YAML in version 2. */
#ifndef OBJECT_METADATA_H
#define OBJECT_METADATA_H

#include <stdio.h>

#include "object.h"

#define MAX_KERNEL_METADATA_BYTES MIB

int refuse_large_entry(struct failure *failure);

/* Adds the kernels that a MessagePack document describes. Version 2 has keys of its own. */
int metadata_read(struct code_object *object, struct span document, struct failure *failure);
/* Appends the first document of @yaml to @out, as MessagePack. */
int yaml_to_msgpack(struct span yaml, FILE *out, struct failure *failure);

#endif
