// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Queues, the firmware's cleaner, faults, and what the simulator refuses. */
#include <stdio.h>
#include <stdlib.h>

#include "kernel.h"

#define COUNT_IN "s_mov_b32 s4, 1\n s_atomic_add s4, s[0:1], 0\n s_waitcnt lgkmcnt(0)\n"
#define AWAIT(goal)                                                  \
	"1: s_load_dword s5, s[0:1], 0 glc\n s_waitcnt lgkmcnt(0)\n" \
	"s_cmp_ge_u32 s5, " #goal "\n s_cbranch_scc0 1b\n"

#define ALL(count, instruction) \
	".set n, 0\n .rept " #count "\n" instruction "\n .set n, n + 1\n .endr\n"
#define SET_SGPRS ALL(96, "s_mov_b32 s[n], 1")
#define TWO_LAUNCHES(first, second) \
	"s_cmp_eq_u32 s0, 1\n s_cbranch_scc0 1f\n" first "\n s_endpgm\n 1:" second
#define CLEANER_CUS 4
#define SIMDS	    (4 * CLEANER_CUS)

static void check_rendezvous(void)
{
	const struct kernel one_of_two = { COUNT_IN AWAIT(2) };

	gpu_new("");
	tap_eq(RUN(COUNT_IN AWAIT(38), .groups = 38, .lds = 65536), 0, "38 CUs meet in memory");
	gpu_new("cus=4");
	tap_eq(RUN(COUNT_IN AWAIT(5), .groups = 5, .lds = 65536), -1, "5 groups on 4 CUs never do");

	gpu_new("");
	add_dispatch(&one_of_two);
	tap_eq(run_kernel(&one_of_two), 0, "two dispatches of one buffer meet");
	gpu_new("");
	add_dispatch(&one_of_two);
	submit(0, 0);
	tap_eq(run_kernel(&one_of_two), -1, "a fence keeps two jobs of one ring apart");
	for (int xcc = 0; xcc < 2; xcc++) {
		gpu_new("overlap=never");
		add_dispatch(&one_of_two);
		submit(xcc, 1);
		tap_eq(run_kernel(&one_of_two), 0, "a ring of XCC %d meets another ring", xcc);
	}
}

static void check_faults(void)
{
	gpu_new("hang=1");
	tap_ok(RUN(COUNT_IN) == -1 && !results[0], "hang=1 stops a job");
	sim_set("hang=0");
	tap_ok(!sim_run(MAX_CYCLES) && results[0] == 1, "and hang=0 lets it end");
	sim_set("hang_after=2");
	tap_ok(!RUN(COUNT_IN) && RUN(COUNT_IN) == -1, "hang_after=2 stops the second");

	gpu_new("skip_dispatch=2");
	RUN(COUNT_IN, .groups = 1);
	RUN(COUNT_IN, .groups = 2);
	RUN(COUNT_IN, .groups = 4);
	tap_eq(results[0], 1 + 4, "skip_dispatch=2 skips the second");
}

static int run_cleaner(const char *options, const char *code)
{
	char all[256];

	snprintf(all, sizeof(all), "cus=%d %s", CLEANER_CUS, options);
	gpu_new(all);
	sim_submit_cleaner(0, assemble(code, NULL, NULL));
	return sim_run(MAX_CYCLES);
}

static void check_substitute(void)
{
	FILE *file = tmpfile();
	const uint32_t *code;
	char options[64];
	uint32_t dwords;

	assemble(SET_SGPRS, &code, &dwords);
	fwrite(code, 4, dwords, file);
	fflush(file);
	sprintf(options, "cleaner=/proc/self/fd/%d", fileno(file));
	run_cleaner(options, "");
	tap_eq(sim_nonzero(SIM_SGPR), SIMDS * 800, "cleaner=FILE runs in place of the driver's");
	fclose(file);
}

static void check_cleaner(void)
{
	const char *const proper =
		TWO_LAUNCHES("s_barrier\n s_branch 2f", "s_sethalt 1\n 2:" SET_SGPRS);
	const char *const late = "wave_launch=staggered stagger_cycles=1000";

	run_cleaner("alloc=scatter cu_order=fill simd_order=first", proper);
	tap_eq(sim_nonzero(SIM_SGPR), SIMDS * 800, "firmware's two launches reach every SGPR");
	tap_eq(sim_timing(0).waves, CLEANER_CUS * (16 + 24), "with 16 and 24 waves a CU");
	RUN("");
	tap_eq(sim_audit(1).leaked[SIM_SGPR], 0, "what firmware leaves is no leak");

	run_cleaner("", TWO_LAUNCHES(ALL(128, "v_mov_b32 v[n], 1"), ""));
	tap_eq(sim_nonzero(SIM_VGPR), SIMDS * (512 * 64 - 6) + CLEANER_CUS * 18,
	       "the first reaches every VGPR");
	run_cleaner(late, proper);
	tap_eq(sim_nonzero(SIM_SGPR), SIMDS * 800, "barrier and halt hold staggered waves");
	run_cleaner(late, SET_SGPRS);
	tap_eq(sim_nonzero(SIM_SGPR), SIMDS * 2 * 96, "without them, cells are missed");
	tap_eq(run_cleaner("", "s_sethalt 1"), -1, "nobody releases a halt in the first launch");
	check_substitute();
}

static void reset_with(const void *options)
{
	gpu_new(options);
}

static void change_to(const void *options)
{
	gpu_new("");
	sim_set(options);
}

static void run_code(const void *code)
{
	gpu_new("");
	RUN(code);
}

static void run_as_cleaner(const void *code)
{
	run_cleaner("", code);
}

static void check_refusals(void)
{
	static const struct refusal {
		void (*scene)(const void *argument);
		const char *argument, *message;
	} refusals[] = {
		{ reset_with, "colour=red", "unknown option colour" },
		{ reset_with, "seed", "want seed=VALUE" },
		{ reset_with, "cus=41", "want 4 to 40" },
		{ reset_with, "cus=2O", "want 4 to 40" },
		{ reset_with, "alloc=low", "want lowest|" },
		{ reset_with, "xccs=3", "want 1, 2, 4 or 8" },
		{ reset_with, "sticky=sgpr sticky_cell=800", "beyond its file" },
		{ reset_with, "lds_bytes=131072", "128 granules" },
		{ reset_with, "cleaner=/dev/zero", "192 whole dwords" },
		{ reset_with, "cleaner=/no/such/file", "No such file" },
		{ change_to, "cus=20", "cannot change on a running GPU" },
		{ run_code, "s_load_dword s4, s[2:3], 0", "page fault" },
		{ run_code, "s_trap 2", "not modelled" },
		{ run_as_cleaner, "s_barrier", "group of 24 waves" },
		{ run_as_cleaner, "s_getpc_b64 s[0:1]\n s_load_dword s4, s[0:1], 0",
		  "rely on memory" },
	};

	for (const struct refusal *r = refusals; r < refusals + ARRAY_SIZE(refusals); r++)
		tap_ok(is_fatal(r->scene, r->argument, r->message), "refusal %td: %s", r - refusals,
		       r->message);
}

int main(void)
{
	check_rendezvous();
	check_faults();
	check_cleaner();
	check_refusals();
	return tap_done();
}
