// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <stdlib.h>

#include "gauge.h"
#include "survey.h"

#include "canary_shader.h"
#include "probe_shader.h"

/* Of shaders/survey.inc and shaders/probe.s. */
#define MIN_KEY		(1U << 30)
#define UPPER_SGPRS	64
#define UPPER_FIRST_BIT 24
#define SLOT_STATE_BITS 0x7f

/* Lies just before a kernel's code. */
struct survey_args {
	u32 wave_args[7];
	u32 key;
	u32 last_ticket;
	u32 unused[7];
	u32 tickets;
};

struct record {
	struct amdclean_receipt receipt;
	union {
		struct {
			struct tally cells;
			struct tally row_0;
		} counts;
		struct {
			u64 canaries;
			u64 data;
		} masks[2];
	};
};

enum sgpr_seen {
	SEEN_CANARY = 1,
	SEEN_OTHER_DATA = 2,
	SEEN_NOTHING = 4,
};

/* A cell may be read many times, and counts once. */
struct simd_readings {
	struct tally vgprs;
	struct tally row_0;
	u8 sgprs[GFX942_SGPRS];
	u8 slots[GFX942_WAVE_SLOTS];
};

struct survey {
	struct amdclean_runner runner;
	const struct amdclean_kernel *kernels;
	u32 key;
	u32 next_code;
	struct findings *findings;
	struct simd_readings readings[AMDCLEAN_MAX_CUS][GFX942_SIMDS];
};

static const struct amdclean_kernel canaries[AMDCLEAN_FILES] = {
	[AMDCLEAN_VGPR] = AMDCLEAN_KERNEL(canary_vgpr),
	[AMDCLEAN_SGPR] = AMDCLEAN_KERNEL(canary_sgpr),
	[AMDCLEAN_LDS] = AMDCLEAN_KERNEL(canary_lds),
};

static const struct amdclean_kernel probes[AMDCLEAN_FILES] = {
	[AMDCLEAN_VGPR] = AMDCLEAN_KERNEL(probe_vgpr),
	[AMDCLEAN_SGPR] = AMDCLEAN_KERNEL(probe_sgpr),
	[AMDCLEAN_LDS] = AMDCLEAN_KERNEL(probe_lds),
};

static struct survey *to_survey(struct amdclean_runner *runner)
{
	return container_of(runner, struct survey, runner);
}

static enum amdclean_file file_of(const struct amdclean_dispatch *dispatch)
{
	if (dispatch->id == AMDCLEAN_WHOLE_SIMD)
		return AMDCLEAN_VGPR;
	return dispatch->id == AMDCLEAN_WHOLE_LDS ? AMDCLEAN_LDS : AMDCLEAN_SGPR;
}

static u32 receipt_bytes(const struct amdclean_shape *shape)
{
	return amdclean_waves_per_group(shape) * sizeof(struct record);
}

static u32 waves_of(const struct amdclean_dispatch *dispatch)
{
	return dispatch->groups * amdclean_waves_per_group(dispatch->shape);
}

/* A kernel finds its arguments by its own address, so each dispatch gets a copy of the code. */
static int prepare(struct amdclean_runner *runner, const struct amdclean_dispatch *dispatch,
		   const struct amdclean_wave_args *wave_args, struct amdclean_launch *launch)
{
	struct survey *survey = to_survey(runner);
	const struct amdclean_kernel *kernel = &survey->kernels[file_of(dispatch)];
	struct survey_args args = { .key = survey->key, .last_ticket = waves_of(dispatch) - 1 };
	u32 slice = dispatch->job * AMDCLEAN_PROGRAM_SLICE, code;
	struct amdclean_gpu *gpu = runner->gpu;
	int err;

	if (!dispatch->index)
		survey->next_code = AMDCLEAN_TASK_AREA;
	code = survey->next_code + AMDCLEAN_CODE_ALIGNMENT;
	survey->next_code = (code + kernel->bytes + AMDCLEAN_CODE_ALIGNMENT - 1) &
			    ~(AMDCLEAN_CODE_ALIGNMENT - 1);
	if (survey->next_code > AMDCLEAN_PROGRAM_SLICE)
		return -E2BIG;

	memcpy(args.wave_args, wave_args, sizeof(args.wave_args));
	launch->code_va = gpu->program_va + slice + code;
	err = gpu->ops->write_program(gpu, slice + code - AMDCLEAN_CODE_ALIGNMENT, &args,
				      sizeof(args));
	return err ?: gpu->ops->write_program(gpu, slice + code, kernel->code, kernel->bytes);
}

/* The first wave to read a SIMD's VGPRs zeroes some, so a later one can only see less. */
static void keep_most(struct tally *kept, const struct tally *reading)
{
	if (reading->canaries > kept->canaries)
		kept->canaries = reading->canaries;
	if (reading->data > kept->data)
		kept->data = reading->data;
}

static void note_sgprs(struct simd_readings *simd, const struct amdclean_wave *wave, u32 held,
		       const struct record *record)
{
	for (u32 number = 0; number < held && number < GFX942_NUMBERED_SGPRS; number++) {
		bool upper = number >= UPPER_SGPRS;
		u64 bit = BIT_ULL(upper ? number - UPPER_SGPRS + UPPER_FIRST_BIT : number);
		u8 *seen = &simd->sgprs[wave->first_sgpr + number];

		if (record->masks[upper].canaries & bit)
			*seen |= record->masks[upper].data & bit ? SEEN_CANARY :
								   SEEN_CANARY | SEEN_NOTHING;
		else
			*seen |= record->masks[upper].data & bit ? SEEN_OTHER_DATA : SEEN_NOTHING;
	}
	simd->slots[wave->slot] |= record->masks[1].canaries & SLOT_STATE_BITS;
}

static void note_findings(struct survey *survey, const struct amdclean_dispatch *dispatch, u32 cu,
			  const struct amdclean_wave *wave, const struct record *record)
{
	struct simd_readings *simd = &survey->readings[cu][wave->simd];

	if (file_of(dispatch) == AMDCLEAN_VGPR) {
		keep_most(&simd->vgprs, &record->counts.cells);
		keep_most(&simd->row_0, &record->counts.row_0);
	} else if (file_of(dispatch) == AMDCLEAN_LDS) {
		keep_most(&survey->findings->cu[cu].file[AMDCLEAN_LDS], &record->counts.cells);
	} else {
		note_sgprs(simd, wave, dispatch->shape->sgprs, record);
	}
}

static int collect(struct amdclean_runner *runner, const struct amdclean_dispatch *dispatch)
{
	struct survey *survey = to_survey(runner);
	struct amdclean_gpu *gpu = runner->gpu;

	for (u32 i = 0; i < waves_of(dispatch); i++) {
		struct amdclean_cu_coverage *covered;
		struct amdclean_wave wave;
		struct record record;
		int cu;

		cu = gpu->ops->read_receipts(gpu, dispatch->receipts + i * sizeof(record), &record,
					     sizeof(record));
		if (!cu)
			cu = amdclean_runner_accept(runner, dispatch, &record.receipt, &wave);
		/* A wave that ran and did not report may have destroyed the evidence. */
		if (cu < 0)
			return cu == -ENOENT ? -EPROTO : cu;

		covered = &runner->coverage->cu[cu];
		if (file_of(dispatch) == AMDCLEAN_VGPR)
			amdclean_cover_vgprs(covered, &wave, GFX942_VGPR_ROWS);
		else if (file_of(dispatch) == AMDCLEAN_LDS)
			covered->lds = true;
		else
			amdclean_cover_sgprs(covered, &wave, dispatch->shape->sgprs);
		if (survey->findings)
			note_findings(survey, dispatch, cu, &wave, &record);
	}
	return 0;
}

static const struct amdclean_task vector_task = {
	.files = BIT(AMDCLEAN_VGPR),
	.first = { 1, { AMDCLEAN_WHOLE_SIMD } },
	.retry = { 1, { AMDCLEAN_WHOLE_SIMD } },
	.waves_arrive = true,
	.receipt_bytes = receipt_bytes,
	.prepare = prepare,
	.collect = collect,
};

static const struct amdclean_task scalar_and_lds_task = {
	.files = BIT(AMDCLEAN_SGPR) | BIT(AMDCLEAN_LDS),
	.first = { 4, { AMDCLEAN_WHOLE_LDS, AMDCLEAN_SPACER, AMDCLEAN_FILLER, AMDCLEAN_SWEEP } },
	.retry = { 6,
		   { AMDCLEAN_WHOLE_LDS, AMDCLEAN_SWEEP, AMDCLEAN_SWEEP, AMDCLEAN_SWEEP,
		     AMDCLEAN_SPACER, AMDCLEAN_FILLER } },
	.waves_arrive = true,
	.receipt_bytes = receipt_bytes,
	.prepare = prepare,
	.collect = collect,
};

static void add_tally(struct tally *sum, const struct tally *part)
{
	sum->canaries += part->canaries;
	sum->data += part->data;
}

static void add_simd(struct cu_findings *cu, const struct simd_readings *simd)
{
	add_tally(&cu->file[AMDCLEAN_VGPR], &simd->vgprs);
	add_tally(&cu->row_0, &simd->row_0);
	for (u32 i = 0; i < GFX942_SGPRS; i++) {
		u8 seen = simd->sgprs[i];

		cu->file[AMDCLEAN_SGPR].canaries += !!(seen & SEEN_CANARY);
		cu->file[AMDCLEAN_SGPR].data += !!(seen & (SEEN_CANARY | SEEN_OTHER_DATA));
		cu->unsteady |= hweight64(seen) > 1;
	}
	for (u32 i = 0; i < GFX942_WAVE_SLOTS; i++)
		cu->slot_canaries += hweight64(simd->slots[i]);
}

/*
 * The other kernels spoil some VGPRs. So those are probed first and planted last, and no other
 * kernel runs between the rounds that this takes.
 */
static int run_survey(struct amdclean_gpu *gpu, u32 seed, struct amdclean_coverage *coverage,
		      struct findings *findings)
{
	const struct amdclean_task *first = findings ? &vector_task : &scalar_and_lds_task;
	const struct amdclean_task *second = findings ? &scalar_and_lds_task : &vector_task;
	struct survey *survey = calloc(1, sizeof(*survey));
	int err;

	if (!survey)
		return -ENOMEM;
	survey->kernels = findings ? probes : canaries;
	survey->key = MIN_KEY + seed % MIN_KEY;
	survey->findings = findings;

	err = amdclean_runner_init(&survey->runner, gpu, coverage);
	if (!err)
		err = amdclean_runner_run(&survey->runner, first);
	if (!err || err == -ENODATA)
		err = amdclean_runner_run(&survey->runner, second);

	for (u32 cu = 0; findings && cu < coverage->cus; cu++)
		for (u32 simd = 0; simd < GFX942_SIMDS; simd++)
			add_simd(&findings->cu[cu], &survey->readings[cu][simd]);
	free(survey);
	return err == -ENODATA ? 0 : err;
}

int survey_plant(struct amdclean_gpu *gpu, u32 seed, struct amdclean_coverage *planted)
{
	return run_survey(gpu, seed, planted, NULL);
}

int survey_probe(struct amdclean_gpu *gpu, u32 seed, struct findings *findings)
{
	memset(findings->cu, 0, sizeof(findings->cu));
	return run_survey(gpu, seed, &findings->coverage, findings);
}

static struct {
	struct amdclean_runner runner;
	struct amdclean_coverage coverage;
} gauge;

int survey_gauge_room(struct amdclean_gpu *gpu, const char **lacking)
{
	int err = amdclean_runner_init(&gauge.runner, gpu, &gauge.coverage);

	return err ?: amdclean_gauge_room(&gauge.runner, lacking);
}

int survey_gauge_brim(struct amdclean_gpu *gpu, const struct amdclean_coverage *seen)
{
	int err = amdclean_runner_init(&gauge.runner, gpu, &gauge.coverage);

	gauge.coverage = *seen;
	return err ?: amdclean_gauge_brim(&gauge.runner);
}
