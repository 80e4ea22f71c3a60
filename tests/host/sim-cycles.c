// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The cycle model, on programs whose cycles are worked out by hand. s_endpgm takes 4. */
#include "kernel.h"

#define TIMES(n, text) ".rept " #n "\n" text "\n.endr\n"

#define SCALARS	    TIMES(10, "s_mov_b32 s4, 0")
#define WIDE_MOVES  TIMES(10, "v_mov_b64 v[2:3], 0")
#define BOTH_UNITS  TIMES(5, "v_mov_b32 v1, 0\n s_mov_b32 s4, 0")
#define LDS_STORES  TIMES(4, "ds_write_b128 v1, v[2:5]")
#define FOUR_ROUNDS "s_mov_b32 s4, 3\n 1: s_sub_u32 s4, s4, 1\n s_cbranch_scc0 1b"
#define SCALAR_LOAD "s_load_dword s4, s[0:1], 0\n s_waitcnt lgkmcnt(0)"
#define WIDE_LOADS  "s_load_dwordx16 s[4:19], s[0:1], 0\n s_load_dwordx16 s[20:35], s[0:1], 0"
#define VECTOR_LOAD "global_load_dword v2, v1, s[0:1]\n s_waitcnt vmcnt(0)"
#define LDS_LOAD    "ds_read_b32 v2, v1\n s_waitcnt lgkmcnt(0)"
#define GETREG	    "s_getreg_b32 s4, hwreg(HW_REG_HW_ID)"
#define SECOND_WAVE_SLEEPS                                                      \
	"v_readfirstlane_b32 s4, v0\n s_cmp_eq_u32 s4, 0\n s_cbranch_scc1 1f\n" \
	"s_sleep 2\n 1: s_barrier"

/* At the high setting the first instruction waits for the packet, and for its own fetch. */
#define HIGH_START (200 + 16)

static const struct example {
	const char *name, *options;
	struct kernel kernel;
	uint64_t cycles;
} examples[] = {
	{ "an empty kernel", "", { "" }, 4 },
	{ "scalar instructions take 4", "", { SCALARS }, 10 * 4 + 4 },
	{ "four SIMDs work a cycle apart", "", { SCALARS, .threads = 256 }, 3 + 10 * 4 + 4 },
	{ "all CUs work at once", "", { SCALARS, .groups = 38 }, 10 * 4 + 4 },
	{ "two waves share a scalar unit",
	  "simd_order=first",
	  { SCALARS, .threads = 128 },
	  20 * 4 + 4 },
	{ "the same, taking turns",
	  "simd_order=first issue=rotate",
	  { SCALARS, .threads = 128 },
	  20 * 4 + 4 },
	{ "two units work side by side",
	  "simd_order=first",
	  { BOTH_UNITS, .threads = 128 },
	  4 + 10 * 4 + 4 },
	{ "s_nop counts turns", "", { "s_nop 5" }, 6 * 4 + 4 },
	{ "s_sleep counts 64s", "", { "s_sleep 3" }, 3 * 64 + 4 },
	{ "a slow vector instruction", "", { "v_rcp_f32 v1, v2" }, 16 + 4 },

	{ "v_mov_b64", "", { WIDE_MOVES }, 10 * 4 + 4 },
	{ "v_mov_b64", "timing=low", { WIDE_MOVES }, 10 * 4 + 4 },
	{ "v_mov_b64", "timing=high", { WIDE_MOVES }, HIGH_START + 10 * 8 + 4 },
	{ "v_mov_b64", "timing=high mov_b64_cycles=4", { WIDE_MOVES }, HIGH_START + 10 * 4 + 4 },
	{ "three branches taken", "", { FOUR_ROUNDS }, 6 * 4 + 3 * 20 + 4 },
	{ "three branches taken", "timing=low", { FOUR_ROUNDS }, 6 * 4 + 3 * 4 + 4 },
	{ "three branches taken", "timing=high", { FOUR_ROUNDS }, HIGH_START + 6 * 4 + 3 * 20 + 4 },
	{ "s_getreg", "", { GETREG }, 4 + 4 },
	{ "s_getreg", "timing=high", { GETREG }, HIGH_START + 16 + 4 },
	{ "a scalar load", "", { SCALAR_LOAD }, 200 + 4 },
	{ "a scalar load", "timing=low", { SCALAR_LOAD }, 4 + 4 + 4 },
	{ "a scalar load", "timing=high", { SCALAR_LOAD }, HIGH_START + 600 + 4 },
	{ "wide scalar loads hold the unit",
	  "timing=low",
	  { WIDE_LOADS, .sgprs = 48 },
	  2 * 16 + 4 },
	{ "a wave ends after its loads", "", { WIDE_LOADS, .sgprs = 48 }, 16 + 200 },
	{ "a wave ends after its loads",
	  "timing=high",
	  { WIDE_LOADS, .sgprs = 48 },
	  HIGH_START + 24 + 600 },
	{ "a vector load", "", { VECTOR_LOAD }, 4 + 400 + 4 },
	{ "a vector load", "timing=low", { VECTOR_LOAD }, 4 + 4 + 4 },
	{ "a vector load", "timing=high", { VECTOR_LOAD }, HIGH_START + 4 + 1200 + 4 },
	{ "an LDS load", "", { LDS_LOAD, .lds = 512 }, 4 + 4 + 4 },
	{ "an LDS load", "timing=high", { LDS_LOAD, .lds = 512 }, HIGH_START + 4 + 64 + 4 },
	{ "a wave waits 20 for an LDS store", "", { LDS_STORES, .lds = 512 }, 4 * 20 + 4 },
	/* The 16th store starts at 150. SIMD 3's next turn after 170 is 171. */
	{ "a CU takes an LDS store every 10",
	  "",
	  { LDS_STORES, .threads = 256, .lds = 512 },
	  171 + 4 },
	/* The sleeper, on SIMD 1, arrives at 13 + 128. SIMD 0's first turn from 145 is 148. */
	{ "a barrier waits for the last wave",
	  "",
	  { SECOND_WAVE_SLEEPS, .threads = 128 },
	  148 + 4 },
	{ "waves launch one by one", "launch_cycles=4", { "", .threads = 256 }, 3 * 4 + 3 + 4 },
	{ "a second line of code is fetched",
	  "fetch_cycles=100",
	  { TIMES(16, "s_nop 0") },
	  200 + 4 },
	/* The fifth group gets the first one's LDS, and SIMD 1. */
	{ "a group waits for room",
	  "cus=4",
	  { "s_sleep 1", .groups = 5, .lds = 65536 },
	  68 + 1 + 68 },
};

static void check_two_dispatches(const char *options, bool wait, uint64_t cycles, const char *name)
{
	const struct kernel sleeper = { "s_sleep 1" };

	gpu_new(options);
	add_dispatch(&sleeper);
	if (wait)
		add_wait_idle();
	run_kernel(&sleeper);
	tap_eq(sim_timing(0).cycles, cycles, "%s", name);
}

static void check_counts(void)
{
	gpu_new("");
	RUN(SCALARS, .groups = 3, .threads = 128);
	tap_eq(sim_timing(0).waves, 6, "waves are counted");
	tap_eq(sim_timing(0).instructions, 6 * 11, "instructions are counted");
	tap_eq(sim_timing(1).cycles, 0, "an idle XCC has no cycles");
	sim_mark();
	RUN("");
	tap_eq(sim_timing(0).cycles, 4, "a mark starts the cycles again");
	tap_eq(sim_timing(0).instructions, 1, "and the instructions");
}

static uint64_t jittered(const char *options)
{
	gpu_new(options);
	RUN(SCALAR_LOAD, .groups = 20);
	return sim_timing(0).cycles;
}

int main(void)
{
	for (const struct example *e = examples; e < examples + ARRAY_SIZE(examples); e++) {
		gpu_new(e->options);
		tap_eq(run_kernel(&e->kernel) ? 0 : sim_timing(0).cycles, e->cycles, "%s [%s]",
		       e->name, e->options);
	}
	check_two_dispatches("", false, 68, "two dispatches overlap");
	check_two_dispatches("", true, 2 * 68, "but not across a wait for idle");
	check_two_dispatches("overlap=never", false, 2 * 68, "nor with overlap=never");
	check_counts();

	tap_ok(jittered("launch_jitter=1000") > 2000, "launch_jitter delays groups");
	tap_ok(jittered("memory_jitter=5000") > 2000, "memory_jitter delays loads");
	tap_eq(jittered("memory_jitter=5000 seed=7"), jittered("memory_jitter=5000 seed=7"),
	       "a seed repeats a run");
	tap_ok(jittered("memory_jitter=5000 seed=7") != jittered("memory_jitter=5000 seed=8"),
	       "another seed changes it");
	return tap_done();
}
