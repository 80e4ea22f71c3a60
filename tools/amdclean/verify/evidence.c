// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "evidence.h"

#define CELL_BYTES     4
#define ROW_0_CELLS    (GFX942_SIMDS * GFX942_LANES)
#define ROW_0_READABLE (GFX942_SIMDS * (GFX942_LANES - 1))

static bool complete(const struct amdclean_coverage *coverage)
{
	for (enum amdclean_file file = 0; file < AMDCLEAN_FILES; file++)
		if (!amdclean_file_covered(coverage, file))
			return false;
	return true;
}

/* Each process lists the CUs in its own order. Returns the index, or -1. */
static int index_in(const struct amdclean_coverage *coverage, const struct amdclean_cu_coverage *cu)
{
	return coverage->number[cu->xcc][cu->se][cu->cu] - 1;
}

static void intersect(struct amdclean_cu_coverage *cu, const struct amdclean_coverage *with)
{
	static const struct amdclean_cu_coverage nothing;
	int index = index_in(with, cu);
	const struct amdclean_cu_coverage *other = index < 0 ? &nothing : &with->cu[index];

	cu->lds &= other->lds;
	for (u32 i = 0; i < GFX942_SIMDS; i++) {
		cu->simd[i].vgprs &= other->simd[i].vgprs;
		cu->simd[i].sgpr_heads &= other->simd[i].sgpr_heads;
		cu->simd[i].sgpr_tails &= other->simd[i].sgpr_tails;
		cu->simd[i].slots &= other->simd[i].slots;
	}
}

static u32 canaries_in(const struct cu_findings *cu, enum amdclean_file file)
{
	return cu->file[file].canaries + (file == AMDCLEAN_VGPR ? cu->row_0.canaries : 0);
}

u64 findings_canary_bytes(const struct findings *findings, enum amdclean_file file)
{
	u64 cells = 0;

	for (u32 i = 0; i < findings->coverage.cus; i++)
		cells += canaries_in(&findings->cu[i], file);
	return cells * CELL_BYTES;
}

/* Row 0 is either all there, but for lane 0, or overwritten by every launch. */
static bool cu_holds_every_canary(const struct cu_findings *cu)
{
	for (enum amdclean_file file = 0; file < AMDCLEAN_FILES; file++) {
		u32 cells = amdclean_file_bytes_per_cu(file) / CELL_BYTES -
			    (file == AMDCLEAN_VGPR ? ROW_0_CELLS : 0);

		if (cu->file[file].canaries != cells || cu->file[file].data != cells)
			return false;
	}
	return !cu->unsteady && (!cu->row_0.canaries || (cu->row_0.canaries == ROW_0_READABLE &&
							 cu->row_0.data == ROW_0_READABLE));
}

bool findings_hold_every_canary(const struct findings *findings)
{
	for (u32 i = 0; i < findings->coverage.cus; i++)
		if (!cu_holds_every_canary(&findings->cu[i]) ||
		    findings->cu[i].row_0.canaries != findings->cu[0].row_0.canaries)
			return false;
	return complete(&findings->coverage);
}

/* How many cells of a CU's row 0 hold data because the launch put it there. */
static u32 launch_data(const struct findings *control)
{
	return control->cu[0].row_0.canaries ? 0 : control->cu[0].row_0.data;
}

static enum verdict judge_cu(const struct cu_findings *cu, const struct findings *control)
{
	bool strange = cu->unsteady || cu->row_0.data != launch_data(control);
	u32 canaries = cu->slot_canaries;

	for (enum amdclean_file file = 0; file < AMDCLEAN_FILES; file++) {
		canaries += canaries_in(cu, file);
		strange |= cu->file[file].data != 0;
	}
	return canaries ? VERDICT_RESIDUE : strange ? VERDICT_UNKNOWN : VERDICT_CLEAN;
}

static enum verdict doubt(struct outcome *outcome, const char *reason, const char *message)
{
	fail(&outcome->failure, reason, "%s", message);
	return VERDICT_UNKNOWN;
}

static enum verdict doubt_coverage(struct outcome *outcome)
{
	if (outcome->cleaner == CLEANER_ISOLATION)
		return doubt(
			outcome, "coverage",
			"no canary was found, but KFD's trap handler hides some cells from canary and probe. To test the isolation's shader on all, turn it off and use --cleaner driver");
	return doubt(outcome, "coverage",
		     "the canary and the probe did not reach every cell. Is another job running?");
}

/* Returns whether every cell was planted, seen by the control, and read by the next process. */
static bool count_covered(const struct evidence *evidence, struct outcome *outcome)
{
	struct amdclean_coverage covered = evidence->after.coverage;

	for (u32 i = 0; i < covered.cus; i++) {
		intersect(&covered.cu[i], &evidence->planted);
		intersect(&covered.cu[i], &evidence->control.coverage);
	}
	for (enum amdclean_file file = 0; file < AMDCLEAN_FILES; file++)
		outcome->file[file].covered = amdclean_covered_bytes(&covered, file);
	return complete(&covered);
}

enum verdict judge_canaries(const struct evidence *evidence, struct outcome *outcome)
{
	const struct findings *after = &evidence->after;
	bool covered = count_covered(evidence, outcome);
	bool control_held = findings_hold_every_canary(&evidence->control);
	enum verdict verdict = VERDICT_CLEAN;

	for (enum amdclean_file file = 0; file < AMDCLEAN_FILES; file++) {
		outcome->file[file].control = findings_canary_bytes(&evidence->control, file);
		outcome->file[file].residue = findings_canary_bytes(after, file);
	}
	for (u32 i = 0; i < after->coverage.cus; i++) {
		const struct amdclean_cu_coverage *place = &after->coverage.cu[i];
		enum verdict here = judge_cu(&after->cu[i], &evidence->control);

		outcome->slot_residue += after->cu[i].slot_canaries * CELL_BYTES;
		outcome->cu[i] = (struct cu_verdict){ place->xcc, place->se, place->cu, here };
		verdict = verdict_of_both(verdict, here);
	}
	outcome->cus = after->coverage.cus;

	if (verdict == VERDICT_RESIDUE)
		return verdict;
	if (!covered)
		return doubt_coverage(outcome);
	if (!control_held)
		return doubt(
			outcome, "control",
			"the probe could not read back its own process's canaries, so their absence proves nothing. Is another job running, or does the GPU power down when idle?");
	if (verdict == VERDICT_UNKNOWN)
		return doubt(
			outcome, "strange",
			"some cells hold neither a canary, nor zero, nor a cleaner's constant. Is another job running?");
	return verdict;
}

enum verdict judge_rehearsal(const struct evidence *evidence, struct outcome *outcome)
{
	if (!complete(&evidence->planted) || !complete(&evidence->after.coverage))
		return doubt_coverage(outcome);
	if (!findings_hold_every_canary(&evidence->after))
		return doubt(
			outcome, "erased",
			"the canaries vanish without this cleaner too, so their absence proves nothing about it. If the host has a cleaner of its own, test that: amdclean --verify");
	return VERDICT_CLEAN;
}

/* Any data at all, in a file that was wiped before the payload ran. */
static u64 data_bytes(const struct findings *findings, enum amdclean_file file, bool with_row_0)
{
	u64 cells = 0;

	for (u32 i = 0; i < findings->coverage.cus; i++) {
		cells += findings->cu[i].file[file].data;
		if (file == AMDCLEAN_VGPR && with_row_0)
			cells += findings->cu[i].row_0.data;
	}
	return cells * CELL_BYTES;
}

enum verdict judge_payload(const struct evidence *evidence, const struct evidence *canaries,
			   struct outcome *outcome)
{
	bool with_row_0 = !launch_data(&canaries->control);
	u64 left = 0, found = 0;

	for (enum amdclean_file file = 0; file < AMDCLEAN_FILES; file++) {
		outcome->file[file].payload = data_bytes(&evidence->after, file, with_row_0);
		found += outcome->file[file].payload;
		left += data_bytes(&evidence->control, file, with_row_0);
	}

	if (found)
		return VERDICT_RESIDUE;
	if (!left)
		return doubt(
			outcome, "payload",
			"the payload left nothing on this partition, so it proves nothing. Does it use the GPU? Name the partitions that it uses with --device");
	return complete(&evidence->after.coverage) ? VERDICT_CLEAN : doubt_coverage(outcome);
}
