/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Compressed offload bundles, as "clang --offload-compress" writes them. */
#ifndef OBJECT_UNPACK_H
#define OBJECT_UNPACK_H

#include "span.h"
#include "system/failure.h"

bool is_packed(struct span bytes);
/* Returns the plain bundle, for free(), and moves @rest past the compressed one; or NULL. */
char *unpack_bundle(struct span *rest, u64 allowance, size_t *bytes, struct failure *failure);

#endif
