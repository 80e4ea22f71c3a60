// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Under random mixes of the rules, every wave of a crowd runs once and has its cells to itself. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

#define MIXES  60
#define GROUPS 40

/* Fills its cells with a ticket, naps, and counts itself in results[1] if all still hold it. */
static const char program[] =
	"s_mov_b32 s3, 1\n s_atomic_add s3, s[0:1], 0 glc\n s_waitcnt lgkmcnt(0)\n"
	"v_mul_u32_u24 v0, %1$u, v0\n"
	".set n, 2\n .rept %2$u - 2\n v_mov_b32 v[n], s3\n .set n, n + 1\n .endr\n"
	".set n, 8\n .rept %3$u - 8\n s_mov_b32 s[n], s3\n .set n, n + 1\n .endr\n"
	"ds_write_b32 v0, v2\n s_barrier\n s_sleep 5\n ds_read_b32 v2, v0\n s_waitcnt lgkmcnt(0)\n"
	".set n, 2\n .rept %2$u - 2\n v_cmp_ne_u32_e64 s[4:5], s3, v[n]\n s_cmp_lg_u64 s[4:5], 0\n"
	"s_cbranch_scc1 1f\n .set n, n + 1\n .endr\n"
	".set n, 8\n .rept %3$u - 8\n s_cmp_lg_u32 s[n], s3\n s_cbranch_scc1 1f\n .set n, n + 1\n"
	".endr\n s_mov_b32 s4, 1\n s_atomic_add s4, s[0:1], 4\n 1:";

static struct kernel shapes[] = {
	{ .threads = 64, .vgprs = 24, .sgprs = 96, .lds = 512 },
	{ .threads = 192, .vgprs = 136, .sgprs = 32, .lds = 24576, .trap = true },
	{ .threads = 320, .vgprs = 56, .sgprs = 80, .lds = 10240 },
	{ .threads = 1024, .vgprs = 128, .sgprs = 48, .lds = 65536 },
};

static const char *const rules[][6] = {
	{ "alloc=lowest", "alloc=highest", "alloc=next", "alloc=random", "alloc=scatter" },
	{ "wrap=0", "wrap=1" },
	{ "cu_order=rotate", "cu_order=fill", "cu_order=random" },
	{ "se_order=any", "se_order=strict" },
	{ "simd_order=rotate", "simd_order=first", "simd_order=random" },
	{ "wave_launch=together", "wave_launch=staggered" },
	{ "overlap=ordered", "overlap=interleaved", "overlap=never" },
	{ "issue=oldest", "issue=rotate", "issue=random" },
	{ "timing=default", "timing=low", "timing=high" },
	{ "launch_jitter=0", "launch_jitter=300", "memory_jitter=3000" },
	{ "specials=top", "specials=slot" },
};

static void choose_mix(char *options, int seed)
{
	options += sprintf(options, "cus=6 seed=%d", seed);
	for (size_t i = 0; i < ARRAY_SIZE(rules); i++) {
		int choices = 0;

		while (rules[i][choices])
			choices++;
		options += sprintf(options, " %s", rules[i][random() % choices]);
	}
}

int main(void)
{
	uint32_t waves = 0;
	char options[300];

	for (struct kernel *k = shapes; k < shapes + ARRAY_SIZE(shapes); k++) {
		char *code;

		if (asprintf(&code, program, k->lds / k->threads, k->vgprs, k->sgprs) < 0)
			return 1;
		k->code = code;
		k->groups = GROUPS;
		waves += GROUPS * k->threads / 64;
	}
	for (int seed = 1; seed <= MIXES; seed++) {
		choose_mix(options, seed);
		gpu_new(options);
		for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
			add_dispatch(&shapes[i]);
			if (i % 2)
				submit(0, i);
		}
		if (!tap_ok(!sim_run(MAX_CYCLES) && results[0] == waves && results[1] == waves,
			    "%s", options))
			tap_note("of %u waves, %u ran and %u were intact", waves, results[0],
				 results[1]);
	}
	return tap_done();
}
