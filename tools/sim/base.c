// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The log, the real clock and randomness. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "options.h"

static u64 random_state;

static void log_line(const char *prefix, const char *format, va_list args)
{
	char line[512];

	vsnprintf(line, sizeof(line), format, args);
	fprintf(stderr, "mi300x: %s%s\n", prefix, line);
}

void note(const char *format, ...)
{
	va_list args;

	if (!opt.log)
		return;
	va_start(args, format);
	log_line("", format, args);
	va_end(args);
}

void fatal(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	log_line("fatal: ", format, args);
	va_end(args);
	exit(SIM_EXIT_FATAL);
}

void *zalloc(size_t bytes)
{
	void *memory = calloc(1, bytes);

	if (!memory)
		fatal("no memory for %zu bytes", bytes);
	return memory;
}

u64 gpu_clock(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 * TICKS_PER_MS + now.tv_nsec / 10;
}

/* SplitMix64 */
static u64 next_random(u64 *state)
{
	u64 x = *state += 0x9e3779b97f4a7c15;

	x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
	x = (x ^ x >> 27) * 0x94d049bb133111eb;
	return x ^ x >> 31;
}

static u64 seed(void)
{
	return (u64)opt.gpu << 32 | opt.seed;
}

void random_restart(void)
{
	random_state = seed();
}

u32 random_below(u32 limit)
{
	return next_random(&random_state) % limit;
}

u32 seeded_below(const char *topic, u32 index, u32 limit)
{
	u64 state = seed();

	while (*topic)
		state = next_random(&state) + *topic++;
	state += index;
	return next_random(&state) % limit;
}
