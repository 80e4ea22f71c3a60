/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* TAP for a test in one C file. */
#ifndef TAP_H
#define TAP_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

#define tap_printf(string, first) __attribute__((format(printf, string, first)))

static unsigned int tap_count, tap_failures;

static inline void tap_line(const char *format, va_list args)
{
	vprintf(format, args);
	putchar('\n');
	fflush(stdout);
}

static inline tap_printf(1, 2) void tap_note(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	printf("# ");
	tap_line(format, args);
	va_end(args);
}

static inline tap_printf(2, 3) bool tap_ok(bool passed, const char *name, ...)
{
	va_list args;

	tap_failures += !passed;
	va_start(args, name);
	printf("%s %u ", passed ? "ok" : "not ok", ++tap_count);
	tap_line(name, args);
	va_end(args);
	return passed;
}

#define tap_eq(got, want, ...)                                        \
	({                                                            \
		long long got_ = (got), want_ = (want);               \
                                                                      \
		if (!tap_ok(got_ == want_, __VA_ARGS__))              \
			tap_note("got %lld, want %lld", got_, want_); \
		got_ == want_;                                        \
	})

/* Returns the test's exit status. */
static inline int tap_done(void)
{
	printf("1..%u\n", tap_count);
	return tap_failures != 0;
}

#endif
