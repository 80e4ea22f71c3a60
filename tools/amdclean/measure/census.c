// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/param.h>

#include "census.h"
#include "device/wipe.h"
#include "verify/evidence.h"

/* Nothing is checked here: a chip that breaks the rules must be described, not refused. */
#define XCC_IDS			16
#define CU_IDS			256 /* bits 15 to 8 of HW_ID */
#define CUS_PER_ENGINE		32
#define MAX_ALLOCATIONS		24
#define SIMD_OF(hw_id)		((hw_id) >> 4 & 3)
#define SLOT_OF(hw_id)		((hw_id) & 15)
#define CU_OF(hw_id)		((hw_id) >> 8 & 0xff)
#define SGPR_BASE_OF(gpr_alloc) ((gpr_alloc) >> 18 & 63)

/* One dispatch of the clean, over all its jobs. */
struct dispatch_tally {
	u32 launched;
	u32 signed_waves;
	u32 impossible;
	u64 sgpr_bases;
	u32 allocations;
	u32 gpr_alloc[MAX_ALLOCATIONS];
	u32 lds_alloc_bits;
	u8 waves[XCC_IDS][CU_IDS][GFX942_SIMDS];
};

struct placement {
	struct amdclean_cleaner cleaner;
	struct dispatch_tally dispatches[AMDCLEAN_MAX_DISPATCHES];
	u16 xccs_of_job[AMDCLEAN_MAX_XCCS];
	u16 slots;
};

struct rule *census_rule(struct census *census, const char *name, const char *assumed, bool holds)
{
	struct rule *rule = &census->rules[census->count++];

	*rule = (struct rule){ .name = name, .assumed = assumed, .holds = holds };
	return rule;
}

void rule_add(struct rule *rule, const char *format, ...)
{
	size_t used = strlen(rule->measured);
	va_list args;

	va_start(args, format);
	vsnprintf(rule->measured + used, sizeof(rule->measured) - used, format, args);
	va_end(args);
}

static void note_allocation(struct dispatch_tally *tally, u32 gpr_alloc)
{
	for (u32 i = 0; i < tally->allocations; i++)
		if (tally->gpr_alloc[i] == gpr_alloc)
			return;
	if (tally->allocations < MAX_ALLOCATIONS)
		tally->gpr_alloc[tally->allocations++] = gpr_alloc;
}

static int tally_dispatch(struct placement *placement, const struct amdclean_dispatch *dispatch)
{
	struct dispatch_tally *tally = &placement->dispatches[dispatch->index];
	struct amdclean_gpu *gpu = placement->cleaner.runner.gpu;

	tally->launched += dispatch->groups * amdclean_waves_per_group(dispatch->shape);
	for (u32 i = 0; i < dispatch->groups * AMDCLEAN_RECEIPTS_PER_GROUP; i++) {
		struct amdclean_receipt receipt;
		struct amdclean_wave wave;
		u32 xcc;
		int err;

		err = gpu->ops->read_receipts(gpu, dispatch->receipts + i * sizeof(receipt),
					      &receipt, sizeof(receipt));
		if (err)
			return err;
		err = amdclean_receipt_decode(&receipt, gpu->nonce, dispatch->shape, &wave);
		if (err == -ENOENT)
			continue;

		xcc = receipt.nonce_and_xcc % AMDCLEAN_NONCE_STEP;
		placement->xccs_of_job[dispatch->job] |= BIT(xcc);
		placement->slots |= BIT(SLOT_OF(receipt.hw_id));
		tally->signed_waves++;
		tally->impossible += !!err;
		tally->sgpr_bases |= BIT_ULL(SGPR_BASE_OF(receipt.gpr_alloc));
		tally->lds_alloc_bits |= receipt.lds_alloc;
		tally->waves[xcc][CU_OF(receipt.hw_id)][SIMD_OF(receipt.hw_id)]++;
		note_allocation(tally, receipt.gpr_alloc);
	}
	return 0;
}

static void describe_jobs(struct census *census, const struct placement *placement, u32 xccs)
{
	struct rule *rule = census_rule(census, "ring_walk",
					"fresh scheduler entities reach each XCC in turn", true);
	u32 reached = 0;

	rule_add(rule, "XCC_ID masks of the jobs:");
	for (u32 job = 0; job < xccs; job++) {
		rule_add(rule, " %#x", placement->xccs_of_job[job]);
		rule->holds &= hweight64(placement->xccs_of_job[job]) == 1;
		reached |= placement->xccs_of_job[job];
	}
	rule->holds &= (u32)hweight64(reached) == xccs;
}

static u32 waves_on_cu(const struct dispatch_tally *tally, u32 xcc, u32 cu)
{
	u32 waves = 0;

	for (u32 simd = 0; simd < GFX942_SIMDS; simd++)
		waves += tally->waves[xcc][cu][simd];
	return waves;
}

static void describe_cus(struct census *census, const struct dispatch_tally *tally, u32 expected)
{
	struct rule *rule = census_rule(
		census, "cus", "XCC_ID and HW_ID name as many CUs as the driver counts", true);
	u32 total = 0;

	rule_add(rule, "CU masks by XCC.SE:");
	for (u32 xcc = 0; xcc < XCC_IDS; xcc++) {
		for (u32 se = 0; se < CU_IDS / CUS_PER_ENGINE; se++) {
			u32 mask = 0;

			for (u32 cu = 0; cu < CUS_PER_ENGINE; cu++)
				mask |= (u32) !!waves_on_cu(tally, xcc, se * CUS_PER_ENGINE + cu)
					<< cu;
			if (mask)
				rule_add(rule, " %u.%u=%x", xcc, se, mask);
			total += hweight64(mask);
		}
	}
	rule_add(rule, "; %u of %u", total, expected);
	rule->holds = total == expected;
}

static void describe_dispatch(struct census *census, const struct amdclean_dispatch *dispatch,
			      const struct dispatch_tally *tally)
{
	static const char *const names[] = {
		[AMDCLEAN_SPACER] = "spacer_waves",
		[AMDCLEAN_FILLER] = "filler_waves",
		[AMDCLEAN_PATCH] = "patch_waves",
	};
	struct rule *rule = census_rule(
		census, names[dispatch->id],
		"all sign, are spread evenly, and report the sizes asked for and bases in granules",
		true);
	u32 least = UINT32_MAX, most = 0;

	for (u32 xcc = 0; xcc < XCC_IDS; xcc++) {
		for (u32 cu = 0; cu < CU_IDS; cu++) {
			for (u32 simd = 0; simd < GFX942_SIMDS && waves_on_cu(tally, xcc, cu);
			     simd++) {
				least = MIN(least, tally->waves[xcc][cu][simd]);
				most = MAX(most, tally->waves[xcc][cu][simd]);
			}
		}
	}
	rule->holds = tally->signed_waves == tally->launched && !tally->impossible && least == most;
	rule_add(rule,
		 "%u of %u signed, %u do not fit; %u to %u a SIMD; LDS_ALLOC bits %#x; GPR_ALLOC",
		 tally->signed_waves, tally->launched, tally->impossible, MIN(least, most), most,
		 tally->lds_alloc_bits);
	for (u32 i = 0; i < tally->allocations; i++)
		rule_add(rule, " %#x", tally->gpr_alloc[i]);
}

static void describe_order(struct census *census, const struct placement *placement)
{
	/* Two of 7 granules, then six of 6. */
	const u64 spacers = 0x81, fillers = 0x104104104000;
	u64 first = placement->dispatches[0].sgpr_bases,
	    second = placement->dispatches[1].sgpr_bases;

	rule_add(
		census_rule(
			census, "allocation_order",
			"SGPRs are given from the lowest free, with none added for a trap handler, and two dispatches of a queue are resident together",
			first == spacers && second == fillers),
		"masks of SGPR_BASE: spacers %#" PRIx64 ", fillers %#" PRIx64, first, second);
	rule_add(census_rule(census, "wave_slots", "a SIMD has 8",
			     placement->slots == BIT(GFX942_WAVE_SLOTS) - 1),
		 "mask of those seen: %#x", placement->slots);
}

static void describe_clean(struct census *census, const char *name, const char *assumed, int err,
			   const struct amdclean_clean_report *report)
{
	struct rule *rule = census_rule(census, name, assumed, !err);

	rule_add(rule, "%u round(s), %u jobs, %u CUs; bytes wiped:", report->rounds, report->jobs,
		 report->cus);
	for (enum amdclean_file file = 0; file < AMDCLEAN_FILES; file++)
		rule_add(rule, " %s %" PRIu64, file_name(file), report->wiped[file]);
}

/* A gap or a strange receipt is a finding here. */
static int unless_a_finding(int err)
{
	return err == -ENODATA || err == -EPROTO ? 0 : err;
}

int census_placement(struct census *census, struct amdclean_gpu *gpu, struct failure *failure)
{
	static struct placement placement;
	const struct amdclean_runner *runner = &placement.cleaner.runner;
	struct amdclean_clean_report report = {};
	int err, gap;

	gpu->max_rounds = 1;
	gap = amdclean_cleaner_init(&placement.cleaner, gpu) ?:
		      amdclean_clean(&placement.cleaner, &report);
	gpu->max_rounds = 0;
	if (fail_for_lack(failure, report.lacking))
		return -1;
	err = unless_a_finding(gap);
	for (u32 job = 0; job < gpu->xccs; job++)
		for (u32 i = 0; !err && i < runner->built->count; i++)
			err = tally_dispatch(&placement, &runner->dispatches[job][i]);
	if (err)
		return fail_on_gpu_error(failure, "cleaning", err);

	describe_jobs(census, &placement, gpu->xccs);
	describe_cus(census, &placement.dispatches[0], gpu->cus);
	for (u32 i = 0; i < runner->built->count; i++)
		describe_dispatch(census, &runner->dispatches[0][i], &placement.dispatches[i]);
	describe_order(census, &placement);
	describe_clean(census, "first_round", "one round covers every byte", gap, &report);

	gap = amdclean_clean(&placement.cleaner, &report);
	describe_clean(census, "retries", "some number of rounds does", gap, &report);
	return fail_on_gpu_error(failure, "cleaning", unless_a_finding(gap));
}

static void add_canaries(struct rule *rule, const struct findings *findings, int err)
{
	rule_add(rule, "%sbytes of canaries read:", err ? "the receipts do not fit; " : "");
	for (enum amdclean_file file = 0; file < AMDCLEAN_FILES; file++)
		rule_add(rule, " %s %" PRIu64, file_name(file),
			 findings_canary_bytes(findings, file));
}

int census_launch(struct census *census, struct amdclean_gpu *gpu, u32 seed,
		  struct failure *failure)
{
	static struct amdclean_coverage planted;
	static struct findings seen;
	const struct cu_findings *cu = seen.cu;
	int err = survey_plant(gpu, ~seed, &planted) ?: survey_probe(gpu, ~seed, &seen);

	if (unless_a_finding(err))
		return fail_on_gpu_error(failure, "planting and probing", err);

	add_canaries(
		census_rule(
			census, "launch_writes",
			"a launch writes v0 and no SGPR that was not asked for; all else outlives its wave",
			!err && findings_hold_every_canary(&seen)),
		&seen, err);
	rule_add(census_rule(census, "idle_lanes",
			     "a launch leaves v0 of idle lanes alone (either way is safe)",
			     cu->row_0.canaries),
		 "%u cells of a CU's row 0 kept their canary", cu->row_0.canaries);
	rule_add(census_rule(census, "special_registers",
			     "vcc, flat_scratch and xnack_mask are SGPR cells (either way is safe)",
			     cu->slot_canaries <= GFX942_SIMDS * GFX942_WAVE_SLOTS),
		 "%u special registers of a CU's wave slots kept their canary", cu->slot_canaries);

	err = survey_gauge_brim(gpu, &seen.coverage);
	if (unless_a_finding(err))
		return fail_on_gpu_error(failure, "sizing the files", err);
	rule_add(census_rule(census, "file_sizes",
			     "a CU with one file full has no room for another wave", !err),
		 err ? "it had" : "it had none");
	return fail_on_gpu_error(failure, "planting canaries",
				 unless_a_finding(survey_plant(gpu, seed, &planted)));
}

int census_survival(struct census *census, struct amdclean_gpu *gpu, u32 seed, bool cleaned,
		    struct failure *failure)
{
	static struct findings seen;
	int err = survey_probe(gpu, seed, &seen);
	u64 canaries = 0;

	if (unless_a_finding(err))
		return fail_on_gpu_error(failure, "probing", err);
	for (enum amdclean_file file = 0; file < AMDCLEAN_FILES; file++)
		canaries += findings_canary_bytes(&seen, file);
	add_canaries(cleaned ? census_rule(census, "hand_over",
					   "with the module, nothing outlives its process",
					   !err && !canaries) :
			       census_rule(census, "survival",
					   "the contents outlive their process, and an idle second",
					   !err && findings_hold_every_canary(&seen)),
		     &seen, err);
	return 0;
}
