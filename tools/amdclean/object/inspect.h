/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* --inspect: the kernels of a file, and the on-chip state that each leaves. */
#ifndef OBJECT_INSPECT_H
#define OBJECT_INSPECT_H

#include "bundle.h"

#define MAX_FILE_BYTES (8192 * MIB)

/* Prints nothing unless the whole file is sound. */
int inspect(const char *path, bool json, struct failure *failure);

/* The two forms, of a file that is known to be sound. */
int inspect_text(struct span file, struct failure *failure);
int inspect_json(struct span file, struct failure *failure);

#endif
