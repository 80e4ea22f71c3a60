// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <stdarg.h>
#include <stdio.h>

#include "failure.h"

int fail(struct failure *failure, const char *reason, const char *format, ...)
{
	char raw[sizeof(failure->message)];
	size_t used = 0;
	va_list args;

	if (*failure->reason)
		return -1;

	va_start(args, format);
	vsnprintf(raw, sizeof(raw), format, args);
	va_end(args);

	/* Messages quote users' words, and go to terminals, logs and JSON. */
	for (const char *at = raw; *at && used + sizeof("\\xff") < sizeof(raw); at++) {
		unsigned char byte = *at;

		used += sprintf(failure->message + used,
				byte >= ' ' && byte <= '~' ? "%c" : "\\x%02x", byte);
	}
	snprintf(failure->reason, sizeof(failure->reason), "%s", reason);
	return -1;
}
