// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The least that tools/sim/isa needs of its caller: some memory, a clock, and a way to stop. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"
#include "host.h"

uint8_t memory[MEMORY_BYTES] __attribute__((aligned(ISA_PAGE_BYTES)));

void fatal(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputc('\n', stderr);
	exit(SIM_EXIT_FATAL);
}

void *wave_memory(struct wave *w, uint64_t address, bool write)
{
	if (address >= MEMORY_BYTES)
		fatal("page fault at 0x%" PRIx64, address);
	return memory + address;
}

uint64_t wave_clock(struct wave *w, bool realtime)
{
	return realtime ? 100 : 2100;
}
