/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A piece of an untrusted file. */
#ifndef OBJECT_SPAN_H
#define OBJECT_SPAN_H

#include "base.h"

struct span {
	const char *at;
	size_t bytes;
};

#define SPAN_OF(literal) ((struct span){ literal, sizeof(literal) - 1 })

/* Each returns false if the bytes are not all there. span_take*() move @from on. */
bool span_slice(struct span whole, u64 offset, u64 bytes, struct span *part);
bool span_take(struct span *from, u64 bytes, struct span *part);
/* A little-endian number of at most 8 bytes. */
bool span_take_number(struct span *from, size_t bytes, u64 *number);

bool span_is(struct span span, const char *text);
bool span_starts_with(struct span span, const char *text);
int span_compare(struct span one, struct span other);

/*
 * Text that is safe for a terminal and is valid UTF-8: all but letters, digits and printable ASCII
 * becomes \xNN. Valid until the next call.
 */
const char *span_text(struct span span);

/* span_text() shows no more of a span than this. */
#define MAX_NAME_BYTES 65536

#endif
