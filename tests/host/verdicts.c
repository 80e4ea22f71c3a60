// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The verification's verdicts against the simulator's audit, however the waves are placed. */
#include "desk.h"
#include "tap.h"

/* Enough for shader engines of unequal size. */
#define CUS 6

static bool all_covered(const struct outcome *outcome)
{
	for (enum amdclean_file file = 0; file < AMDCLEAN_FILES; file++)
		if (outcome->file[file].covered != outcome->file[file].bytes)
			return false;
	return true;
}

/* No launch spares lane 0 of a SIMD's first row, so the probe cannot see that cell. */
static bool finds_everything(const struct outcome *outcome, u32 cus)
{
	for (enum amdclean_file file = 0; file < AMDCLEAN_FILES; file++) {
		const struct file_figures *of = &outcome->file[file];
		u64 readable = of->bytes - (file == AMDCLEAN_VGPR ? cus * GFX942_SIMDS * 4 : 0);

		if (of->control != readable || of->residue != readable) {
			tap_note("%s: %lu and %lu of %lu", file_name(file), of->control,
				 of->residue, readable);
			return false;
		}
	}
	return outcome->verdict == VERDICT_RESIDUE && all_covered(outcome);
}

static bool proves_clean(struct desk *desk, enum cleaner cleaner)
{
	const struct outcome *outcome = desk_verify(desk, cleaner);

	if (outcome->verdict != VERDICT_CLEAN)
		tap_note("%s %s", verdict_name(outcome->verdict), outcome->failure.message);
	return outcome->verdict == VERDICT_CLEAN && all_covered(outcome) && !desk->leaked;
}

static void expect_full_answers(u32 xccs, u32 cus, const char *options)
{
	struct desk *desk = desk_new(xccs, cus, "%s", options);

	tap_ok(finds_everything(desk_verify(desk, CLEANER_NONE), xccs * cus) && desk->leaked,
	       "%u x %u CUs, %s: with no cleaner, every cell is residue", xccs, cus, options);
	tap_ok(proves_clean(desk, CLEANER_DIRECT), "%u x %u CUs, %s: ours is clean", xccs, cus,
	       options);
}

static void test_placements(void)
{
	static const char *const allocs[] = { "lowest", "highest", "next", "random" };
	static const char *const cu_orders[] = { "rotate", "fill", "random" };
	static const char *const simd_orders[] = { "rotate", "random", "first" };
	char options[128];
	u32 seed = 0;

	for (size_t alloc = 0; alloc < ARRAY_SIZE(allocs); alloc++) {
		for (size_t i = 0; i < ARRAY_SIZE(cu_orders) * ARRAY_SIZE(simd_orders); i++) {
			snprintf(options, sizeof(options),
				 "alloc=%s cu_order=%s simd_order=%s seed=%u", allocs[alloc],
				 cu_orders[i % ARRAY_SIZE(cu_orders)],
				 simd_orders[i / ARRAY_SIZE(cu_orders)], ++seed);
			expect_full_answers(1, CUS, options);
		}
	}
}

static void test_sticky_cells(void)
{
	for (enum amdclean_file file = 0; file < AMDCLEAN_FILES; file++) {
		u32 found = 0, seeds = 24;

		for (u32 seed = 1; seed <= seeds; seed++) {
			struct desk *desk = desk_new(1, DESK_MIN_CUS, "sticky=%s seed=%u",
						     file_name(file), seed);
			const struct outcome *outcome =
				desk_verify(desk, seed % 2 ? CLEANER_DIRECT : CLEANER_DRIVER);

			if (outcome->verdict == VERDICT_RESIDUE && outcome->file[file].residue == 4)
				found++;
			else
				tap_note("seed %u: %s", seed, verdict_name(outcome->verdict));
		}
		tap_eq(found, seeds, "one sticky %s cell is found, wherever it lies",
		       file_name(file));
	}
}

/* Returns whether the probe saw data, and all that it wrote for the CPU in @receipts. */
static bool probe_secrets(u32 secret_seed, char *receipts)
{
	static struct amdclean_coverage planted;
	static struct findings findings;
	struct desk *desk = desk_new(1, DESK_MIN_CUS, "seed=1");

	survey_plant(&desk->gpu, secret_seed, &planted);
	desk_next_process(desk);
	survey_probe(&desk->gpu, 1 << 29, &findings);
	desk->gpu.ops->read_receipts(&desk->gpu, 0, receipts, AMDCLEAN_RECEIPTS_BYTES(1));
	return findings.cu->file[AMDCLEAN_VGPR].data && findings.cu->file[AMDCLEAN_SGPR].data &&
	       findings.cu->file[AMDCLEAN_LDS].data;
}

static void test_secrecy(void)
{
	static char one[AMDCLEAN_RECEIPTS_BYTES(1)], other[sizeof(one)];

	tap_ok(probe_secrets(0x1234567, one) && probe_secrets(0x7654321, other) &&
		       !memcmp(one, other, sizeof(one)),
	       "what the probe returns does not depend on the data that it finds");
}

int main(void)
{
	expect_full_answers(1, 38, "seed=1");
	expect_full_answers(1, 20, "seed=2");
	expect_full_answers(8, DESK_MIN_CUS, "seed=3");
	tap_ok(proves_clean(desk_new(2, CUS, "seed=4"), CLEANER_DRIVER), "the drop-in is clean");
	expect_full_answers(2, 38, "se_order=strict");
	expect_full_answers(2, 13, "se_order=strict harvest=ses alloc=next");
	test_placements();
	test_sticky_cells();
	test_secrecy();
	return tap_done();
}
