// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "framing.h"

#define FIRST_MAP    0x80
#define FIRST_ARRAY  0x90
#define FIRST_STRING 0xa0
#define FIRST_FORMAT 0xc0
#define WIDE_ARRAY   0xdc
#define WIDE_MAP     0xde

/*
 * For each byte from FIRST_FORMAT on: the length of the big-endian count that follows it, and how
 * many bytes come on top of that count.
 */
/* clang-format off */
static const struct {
	u8 digits;
	u8 more;
} formats[32] = {
	{ 0, 0 }, { 0, 0 }, { 0, 0 }, { 0, 0 },			/* nil, unused, false, true */
	{ 1, 0 }, { 2, 0 }, { 4, 0 },				/* binary */
	{ 1, 1 }, { 2, 1 }, { 4, 1 },				/* extension */
	{ 0, 4 }, { 0, 8 },					/* float */
	{ 0, 1 }, { 0, 2 }, { 0, 4 }, { 0, 8 },			/* unsigned */
	{ 0, 1 }, { 0, 2 }, { 0, 4 }, { 0, 8 },			/* signed */
	{ 0, 2 }, { 0, 3 }, { 0, 5 }, { 0, 9 }, { 0, 17 },	/* fixed extension */
	{ 1, 0 }, { 2, 0 }, { 4, 0 },				/* string */
	{ 2, 0 }, { 4, 0 },					/* array */
	{ 2, 0 }, { 4, 0 },					/* map */
};
/* clang-format on */

static enum frame frame_of(u8 first)
{
	if ((first & 0xf0) == FIRST_MAP || (first & 0xfe) == WIDE_MAP)
		return FRAME_MAP;
	if ((first & 0xf0) == FIRST_ARRAY || (first & 0xfe) == WIDE_ARRAY)
		return FRAME_ARRAY;
	return FRAME_BYTES;
}

bool frame_take_header(struct span *rest, enum frame *frame, u64 *count)
{
	struct span digits;
	u8 first;

	if (!span_take(rest, 1, &digits))
		return false;
	first = *digits.at;
	*frame = frame_of(first);
	*count = 0;
	if (first >= FIRST_MAP && first < FIRST_FORMAT)
		*count = first & (first < FIRST_STRING ? 0xf : 0x1f);
	if ((first & 0xe0) != FIRST_FORMAT)
		return true;

	if (!span_take(rest, formats[first - FIRST_FORMAT].digits, &digits))
		return false;
	for (size_t i = 0; i < digits.bytes; i++)
		*count = *count << 8 | (u8)digits.at[i];
	*count += formats[first - FIRST_FORMAT].more;
	return true;
}

bool frame_take_value(struct span *rest, struct span *value)
{
	struct span ahead = *rest, skipped;
	enum frame frame;
	u64 count;

	for (u64 pending = 1; pending; pending--) {
		if (!frame_take_header(&ahead, &frame, &count))
			return false;
		if (frame != FRAME_BYTES)
			pending += frame == FRAME_MAP ? 2 * count : count;
		else if (!span_take(&ahead, count, &skipped))
			return false;
	}
	return span_take(rest, rest->bytes - ahead.bytes, value);
}
