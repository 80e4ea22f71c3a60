// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <endian.h>
#include <locale.h>
#include <stdio.h>
#include <sys/param.h>
#include <wchar.h>
#include <wctype.h>

#include "span.h"

bool span_slice(struct span whole, u64 offset, u64 bytes, struct span *part)
{
	if (offset > whole.bytes || bytes > whole.bytes - offset)
		return false;
	*part = (struct span){ offset ? whole.at + offset : whole.at, bytes };
	return true;
}

bool span_take(struct span *from, u64 bytes, struct span *part)
{
	return span_slice(*from, 0, bytes, part) &&
	       span_slice(*from, bytes, from->bytes - bytes, from);
}

bool span_take_number(struct span *from, size_t bytes, u64 *number)
{
	struct span digits;
	u64 little = 0;

	if (!span_take(from, bytes, &digits))
		return false;
	memcpy(&little, digits.at, bytes);
	*number = le64toh(little);
	return true;
}

bool span_starts_with(struct span span, const char *text)
{
	return span.bytes >= strlen(text) && !memcmp(span.at, text, strlen(text));
}

bool span_is(struct span span, const char *text)
{
	return span.bytes == strlen(text) && span_starts_with(span, text);
}

int span_compare(struct span one, struct span other)
{
	if (one.bytes != other.bytes)
		return one.bytes < other.bytes ? -1 : 1;
	return one.bytes ? memcmp(one.at, other.at, one.bytes) : 0;
}

/* The length of the UTF-8 letter that @span starts with, or 0. */
static size_t letter_bytes(struct span span)
{
	static locale_t utf8;
	mbstate_t state = {};
	locale_t before;
	wchar_t letter;
	size_t bytes;

	utf8 = utf8 ?: newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	if (!utf8)
		return 0;
	before = uselocale(utf8);
	bytes = mbrtowc(&letter, span.at, span.bytes, &state);
	uselocale(before);
	return bytes <= span.bytes && iswalnum_l(letter, utf8) ? bytes : 0;
}

const char *span_text(struct span span)
{
	static char text[MAX_NAME_BYTES * sizeof("\\xff")];
	char *end = text;
	struct span taken;

	span.bytes = MIN(span.bytes, MAX_NAME_BYTES);
	while (span.bytes) {
		unsigned char byte = *span.at;
		size_t plain = byte >= ' ' && byte <= '~' ? 1 : letter_bytes(span);

		if (plain)
			end = mempcpy(end, span.at, plain);
		else
			end += sprintf(end, "\\x%02x", byte);
		span_take(&span, plain ?: 1, &taken);
	}
	*end = '\0';
	return text;
}
