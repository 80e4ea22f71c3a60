/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A software MI300X. One process is one GPU, and runs in one thread. */
#ifndef SIM_BASE_H
#define SIM_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "harness.h"
#include "isa/isa.h"

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef unsigned __int128 u128;

#define ARRAY_SIZE(a) (sizeof(a) / sizeof((a)[0]))
#define BIT(n)	      (1ULL << (n))
#define PAGE_BYTES    ISA_PAGE_BYTES

#define NUM_XCCS   SIM_XCCS
#define NUM_SES	   4
#define CUS_PER_SE 10
#define MAX_CUS	   (NUM_SES * CUS_PER_SE)

/* The 100 MHz reference clock. */
#define TICKS_PER_MS 100000ULL

static inline u32 field(u64 value, int shift, int width)
{
	return value >> shift & (BIT(width) - 1);
}

/* Two dwords, low first. */
static inline u64 pair(const u32 *p)
{
	return p[0] | (u64)p[1] << 32;
}

static inline void set_pair(u32 *p, u64 value)
{
	p[0] = value;
	p[1] = value >> 32;
}

static inline u64 min(u64 a, u64 b)
{
	return a < b ? a : b;
}

static inline u64 max(u64 a, u64 b)
{
	return a > b ? a : b;
}

static inline u64 div_round_up(u64 value, u64 unit)
{
	return (value + unit - 1) / unit;
}

static inline u64 round_up(u64 value, u64 unit)
{
	return div_round_up(value, unit) * unit;
}

static inline u64 low_bits(u32 count)
{
	return count < 64 ? BIT(count) - 1 : ~0ULL;
}

/* One line of the log. fatal(), which isa.h declares, adds one and exits. */
void note(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define trace(level, ...)                  \
	do {                               \
		if (opt.trace >= (level))  \
			note(__VA_ARGS__); \
	} while (0)

void *zalloc(size_t bytes);
u64 gpu_clock(void);

/* A number below @limit: the next of the seed's stream, or one fixed by the seed and @topic. */
void random_restart(void);
u32 random_below(u32 limit);
u32 seeded_below(const char *topic, u32 index, u32 limit);

#endif
