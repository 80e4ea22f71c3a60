// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The DRM scheduler counts a killed process's queued jobs for good, and so shuns their rings. */
#include <stdlib.h>

#include "desk.h"
#include "tap.h"

/* What one entity can have queued, with amdgpu's default sched_jobs. */
#define BACKLOG 32

static struct amdclean_cleaner cleaner;
static struct amdclean_clean_report report;

static struct desk *open_partition(u32 xccs, const char *options)
{
	struct desk *desk = desk_new(xccs, DESK_MIN_CUS, "%s", options);

	desk->gpu.keeps_rings = true;
	desk->hasty = true;
	if (amdclean_cleaner_init(&cleaner, &desk->gpu))
		abort();
	return desk;
}

static void raise_xcc(struct desk *desk, u32 xcc, u32 load)
{
	for (u32 ring = 0; ring < SIM_RINGS; ring++)
		desk->load[xcc * SIM_RINGS + ring] += load;
}

static bool holds_no_context(const struct desk *desk)
{
	return !memchr(desk->in_use, true, sizeof(desk->in_use));
}

static void test_the_bound(void)
{
	struct desk *desk = open_partition(8, "seed=1");

	raise_xcc(desk, 7, AMDCLEAN_MAX_LEAD);
	tap_eq(amdclean_clean(&cleaner, &report), 0, "a lead of %u is made up for",
	       AMDCLEAN_MAX_LEAD);
	tap_note("%u jobs", report.jobs);
	tap_ok(holds_no_context(desk), "so much ballast is not kept");
	raise_xcc(desk, 7, AMDCLEAN_MAX_LEAD);
	tap_eq(amdclean_clean(&cleaner, &report), -EHOSTUNREACH,
	       "twice that has an error of its own");
	tap_ok(holds_no_context(desk), "and leaves no entity");
}

static void test_random_loads(void)
{
	u32 steady = 0, tries = 20;

	for (u32 i = 0; i < tries; i++) {
		u32 xccs = 2 << i % 3;
		struct desk *desk = open_partition(xccs, "seed=1");
		int err = 0;

		for (u32 ring = 0; ring < xccs * SIM_RINGS; ring++)
			desk->load[ring] = rand() % BACKLOG;
		raise_xcc(desk, rand() % xccs, rand() % BACKLOG);
		/* The first walk may reach every XCC by luck, and leave holes that do not. */
		for (u32 clean = 0; !err && clean < 3; clean++)
			err = amdclean_clean(&cleaner, &report);
		steady += !err && report.jobs == xccs;
	}
	tap_eq(steady, tries, "under any uneven load, the third clean is one job an XCC");
}

/* If the ballast always stayed, every kill would add to the first XCC. */
static void test_endless_kills(void)
{
	struct desk *desk = open_partition(8, "seed=1");
	u32 cleans = 0, tries = 24;

	for (u32 i = 0; i < tries; i++) {
		for (u32 kill = 0; kill < SIM_RINGS; kill++)
			desk_kill_backlog(desk, BACKLOG);
		cleans += !amdclean_clean(&cleaner, &report);
	}
	tap_eq(cleans, tries, "%u kills never put an XCC out of reach", tries * SIM_RINGS);
}

static const struct outcome *verify_uneven(const char *options, enum cleaner under_test)
{
	struct desk *desk = desk_new(2, DESK_MIN_CUS, "%s", options);

	raise_xcc(desk, 0, BACKLOG);
	return desk_verify(desk, under_test);
}

static void test_verdicts(void)
{
	const struct outcome *outcome = verify_uneven("seed=1", CLEANER_NONE);
	bool all_found = outcome->verdict == VERDICT_RESIDUE;

	for (enum amdclean_file file = 0; file < AMDCLEAN_FILES; file++)
		all_found &= outcome->file[file].covered == outcome->file[file].bytes &&
			     outcome->file[file].residue == outcome->file[file].control;
	tap_ok(all_found, "scouts spoil no canary");
	tap_eq(verify_uneven("seed=1", CLEANER_DIRECT)->verdict, VERDICT_CLEAN,
	       "a clean is verified");
	for (enum amdclean_file file = 0; file < AMDCLEAN_FILES; file++) {
		char options[32];

		snprintf(options, sizeof(options), "sticky=%s", file_name(file));
		tap_eq(verify_uneven(options, CLEANER_DIRECT)->verdict, VERDICT_RESIDUE,
		       "%s is found", options);
	}
}

int main(void)
{
	srand(1);
	test_the_bound();
	test_random_loads();
	test_endless_kills();
	test_verdicts();
	return tap_done();
}
