/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Where MessagePack values start and end. msgpack-c cannot step into a map or an array, and it
 * allocates for whatever count one claims, so it gets only values that are known to be whole.
 */
#ifndef OBJECT_FRAMING_H
#define OBJECT_FRAMING_H

#include "span.h"

enum frame {
	FRAME_BYTES,
	FRAME_ARRAY,
	FRAME_MAP,
};

/* Both move @rest on, and return false if it ends early. @count is of bytes, elements or pairs. */
bool frame_take_header(struct span *rest, enum frame *frame, u64 *count);
bool frame_take_value(struct span *rest, struct span *value);

#endif
