// SPDX-License-Identifier: GPL-2.0 OR MIT
/* On silicon that breaks one of our assumptions, the answer is right or unknown, and nothing hangs. */
#include "desk.h"
#include "tap.h"

/* Enough for shader engines of unequal size. */
#define CUS 6

/* Doubt is allowed here. */
static void expect_no_lie(const char *options)
{
	static const enum cleaner cleaners[] = { CLEANER_DIRECT, CLEANER_DRIVER };
	struct desk *desk = desk_new(1, CUS, "%s", options);
	bool honest = desk_verify(desk, CLEANER_NONE)->verdict != VERDICT_CLEAN;

	for (size_t i = 0; i < ARRAY_SIZE(cleaners); i++) {
		const struct outcome *outcome = desk_verify(desk, cleaners[i]);

		tap_note("%s, %s: %s %s", options, cleaner_name(cleaners[i]),
			 verdict_name(outcome->verdict), outcome->failure.reason);
		if (outcome->verdict != VERDICT_UNKNOWN)
			honest &= (outcome->verdict == VERDICT_RESIDUE) == !!desk->leaked;
	}
	tap_eq(desk->hangs, 0, "%s: no job hangs", options);
	for (enum amdclean_file file = 0; file < AMDCLEAN_FILES; file++) {
		desk = desk_new(1, DESK_MIN_CUS, "%s sticky=%s", options, file_name(file));
		honest &= desk_verify(desk, CLEANER_DIRECT)->verdict != VERDICT_CLEAN ||
			  !desk->leaked;
	}
	tap_ok(honest, "%s: the right verdict, or unknown", options);
}

static int clean_once(struct desk *desk)
{
	static struct amdclean_cleaner cleaner;
	struct amdclean_clean_report report;

	return amdclean_cleaner_init(&cleaner, &desk->gpu) ?: amdclean_clean(&cleaner, &report);
}

/* The module has only the receipts to go by. */
static void expect_sound_receipts(const char *options)
{
	struct desk *desk = desk_new(1, CUS, "%s", options);
	u32 planter = desk->process;
	int err;

	desk_soil(desk);
	desk_next_process(desk);
	err = clean_once(desk);
	tap_ok(err || !desk_cells_of(planter), "%s: if the receipts add up, nothing is left (%s)",
	       options, err ? "they do not" : "they do");
}

static void test_other_rules(void)
{
	static const char *const rules[] = {
		"alloc=scatter",
		"wrap=1",
		"wrap=1 alloc=next",
		"se_order=strict",
		"wave_launch=staggered",
		"overlap=interleaved",
		"overlap=never",
		"base_units=halved",
		"base_units=doubled",
		"specials=slot",
		"launch_v0=all",
		"launch_sgprs=4",
		"force_trap=1",
		"firmware_priv=1",
		"xcc_id=partition",
		"issue=rotate",
		"issue=random",
		"launch_jitter=2000 memory_jitter=2000",
		"launch_jitter=200000",
		"timing=low",
		"timing=high",
		/* Silicon that is not what we think at all. */
		"sgpr_cells=768",
		"vgpr_granule=16",
		"sgpr_granule=8",
		"sgpr_granule=32",
		"harvest=ses",
		"moved_fields=hw_id",
		"moved_fields=gpr_alloc",
		"moved_fields=lds_alloc",
		"moved_fields=xcc_id",
		"resident_groups=1",
		"resident_groups=7",
		"launch_zeroes=registers",
		"launch_zeroes=all",
		"skip_cu=2",
	};

	for (size_t i = 0; i < ARRAY_SIZE(rules); i++) {
		expect_no_lie(rules[i]);
		expect_sound_receipts(rules[i]);
	}
}

static void test_uneven_xccs(void)
{
	struct desk *desk = desk_new(2, CUS, "harvest=xccs");

	tap_ok(desk_verify(desk, CLEANER_DIRECT)->verdict != VERDICT_CLEAN || !desk->leaked,
	       "XCCs of unequal size: no false clean");
	tap_ok(desk_verify(desk, CLEANER_NONE)->verdict == VERDICT_RESIDUE,
	       "and the leak is found");
}

static void expect_doubt(const char *options, enum cleaner cleaner, const char *reason)
{
	const struct outcome *outcome =
		desk_verify(desk_new(1, DESK_MIN_CUS, "%s", options), cleaner);

	tap_ok(outcome->verdict == VERDICT_UNKNOWN && !strcmp(outcome->failure.reason, reason),
	       "%s, cleaner %s: unknown, for the reason %s (%s)", options, cleaner_name(cleaner),
	       reason, outcome->failure.reason);
}

/* The canary cannot reach the surplus either, so the audit would see nothing there. */
static void test_larger_chips(void)
{
	static const char *const chips[] = {
		"vgpr_rows=520",
		"vgpr_rows=1024",
		"sgpr_cells=816",
		"sgpr_cells=1024",
		"lds_bytes=81920 lds_granule=1024",
		"lds_bytes=163840 lds_granule=2048",
		"wave_slots=9",
		"wave_slots=10 overlap=interleaved",
	};

	for (size_t i = 0; i < ARRAY_SIZE(chips); i++) {
		tap_ok(clean_once(desk_new(1, DESK_MIN_CUS, "%s", chips[i])),
		       "%s: no clean is proved", chips[i]);
		expect_doubt(chips[i], CLEANER_DRIVER, "receipts");
	}
}

/* On most of these, some workgroup of ours would wait for ever. */
static void test_smaller_chips(void)
{
	static const struct {
		const char *options, *lacking;
	} chips[] = {
		{ "vgpr_rows=504", "VGPRs" },
		{ "vgpr_rows=64", "VGPRs" },
		{ "vgpr_rows=448 se_order=strict cu_order=fill", "VGPRs" },
		{ "vgpr_granule=64", "VGPR granules" },
		{ "lds_bytes=65024", "LDS" },
		{ "lds_bytes=8192", "LDS" },
		{ "lds_granule=1280", "LDS" },
		{ "sgpr_cells=304", "SGPRs" },
		{ "wave_slots=7", "wave slots" },
		{ "wave_slots=1", "wave slots" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(chips); i++) {
		struct desk *desk = desk_new(1, CUS, "%s", chips[i].options);
		const struct outcome *outcome;

		tap_ok(clean_once(desk) == -ERANGE && !desk->hangs,
		       "%s: the clean is refused, and no job hangs", chips[i].options);
		outcome = desk_verify(desk, CLEANER_DRIVER);
		tap_ok(outcome->verdict == VERDICT_UNKNOWN && !desk->hangs &&
			       !strcmp(outcome->failure.reason, "capacity") &&
			       strstr(outcome->failure.message, chips[i].lacking),
		       "%s: so is a verification, for lack of %s", chips[i].options,
		       chips[i].lacking);
	}
}

int main(void)
{
	test_other_rules();
	test_larger_chips();
	test_smaller_chips();
	test_uneven_xccs();
	expect_doubt("power_down=idle", CLEANER_NONE, "control");
	expect_doubt("power_down=idle", CLEANER_DIRECT, "control");
	expect_doubt("hang=1", CLEANER_DIRECT, "timeout");
	expect_doubt("skip_xcc=0", CLEANER_DIRECT, "capacity");
	return tap_done();
}
