// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Reaching every XCC: how many jobs and rounds a clean takes, and what it leaves on the rings. */
#include <stdlib.h>

#include "desk.h"
#include "gauge.h"
#include "tap.h"

static struct amdclean_cleaner cleaner;
static struct amdclean_clean_report report;

static struct desk *open_partition(u32 xccs, u32 rings, bool first, bool keeps)
{
	struct desk *desk = desk_new(xccs, DESK_MIN_CUS, "seed=1");

	desk->gpu.rings_per_xcc = rings;
	desk->gpu.first_partition = first;
	desk->gpu.keeps_rings = keeps;
	if (amdclean_cleaner_init(&cleaner, &desk->gpu))
		abort();
	return desk;
}

/* The load on each ring that is open to ordinary jobs, or -1 if they differ. */
static int level_load(const struct desk *desk)
{
	u32 last = desk->gpu.xccs * desk->gpu.rings_per_xcc - 1;

	for (u32 ring = desk->gpu.first_partition && desk->gpu.rings_per_xcc > 1; ring < last;
	     ring++)
		if (desk->load[ring] != desk->load[last])
			return -1;
	return desk->load[last];
}

static bool cleans_in_one_round(void)
{
	return !amdclean_clean(&cleaner, &report) && report.rounds == 1;
}

static void test_shapes_of_partition(u32 xccs)
{
	bool once = true, kept = true;

	for (u32 rings = 1; rings <= SIM_RINGS; rings++) {
		for (u32 first = 0; first < 2; first++) {
			struct desk *desk = open_partition(xccs, rings, first, false);

			once &= cleans_in_one_round() && !level_load(desk);
			desk = open_partition(xccs, rings, first, true);
			for (u32 i = 0; i < 3; i++)
				kept &= cleans_in_one_round() && level_load(desk) == (xccs > 1) &&
					(!i || report.jobs == xccs);
		}
	}
	tap_ok(once, "%u XCCs, any number of rings: one round, and no entity is left", xccs);
	tap_ok(kept, "%u XCCs, rings kept: one job an XCC, and a level load", xccs);
}

static void test_foreign_entities(bool keeps)
{
	u32 cleans = 0, tries = 40;

	srand(1);
	for (u32 i = 0; i < tries / 2; i++) {
		struct desk *desk = open_partition(8, SIM_RINGS, true, keeps);

		for (u32 again = 0; again < 2; again++) {
			for (u32 entities = rand() % 40; entities; entities--)
				desk->load[1 + rand() % (DESK_RINGS - 1)]++;
			cleans += !amdclean_clean(&cleaner, &report);
		}
	}
	tap_eq(cleans, tries, "other processes' entities only cost jobs, rings %s",
	       keeps ? "kept" : "freed");
}

static void test_killed_backlogs(void)
{
	struct desk *desk = open_partition(8, SIM_RINGS, true, true);

	desk->hasty = true;
	for (u32 ring = 1; ring < SIM_RINGS; ring++)
		desk_kill_backlog(desk, 30);
	tap_ok(cleans_in_one_round(), "an XCC where killed jobs still count is reached");
	tap_ok(cleans_in_one_round() && report.jobs == 8, "and the next clean is one job an XCC");
}

static bool xcc_5_is_dead(struct desk *desk, u32 xcc)
{
	return xcc == 5;
}

int main(void)
{
	static const u32 sizes[] = { 1, 2, 4, 8 };
	struct desk *desk = open_partition(8, SIM_RINGS, true, false);
	u32 written;

	tap_ok(cleans_in_one_round() && report.jobs == 56 + AMDCLEAN_GAUGE_ROOM_JOBS + 1,
	       "a single clean of an SPX GPU is 56 jobs, and the gauge");
	tap_eq(desk_cells_of(desk->process), 0, "it leaves nothing of its own");
	written = desk->written;
	tap_ok(cleans_in_one_round() && desk->written - written == 8 * 3 * 4,
	       "the next writes only a nonce and two counters for each job");

	desk = open_partition(8, SIM_RINGS, true, true);
	tap_ok(cleans_in_one_round(), "a first clean passes");
	desk->drop = xcc_5_is_dead;
	tap_eq(amdclean_clean(&cleaner, &report), -ENODATA,
	       "its receipts do not pass for the next one's");
	tap_ok(report.rounds == AMDCLEAN_MAX_ROUNDS && !level_load(desk),
	       "the retries are bounded, and leave no entity");

	open_partition(1, SIM_RINGS, true, false);
	sim_set("skip_cu=1");
	tap_eq(amdclean_clean(&cleaner, &report), -ENODATA,
	       "no retry waits for an engine with no CU");

	open_partition(1, SIM_RINGS, true, false);
	tap_ok(cleans_in_one_round(), "a clean passes, before the shaders stand still");
	sim_set("hang=1");
	tap_eq(amdclean_clean(&cleaner, &report), -ETIME,
	       "a job that amdgpu killed is no mere gap");

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
		test_shapes_of_partition(sizes[i]);
	test_foreign_entities(false);
	test_foreign_entities(true);
	test_killed_backlogs();
	return tap_done();
}
