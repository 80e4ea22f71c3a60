// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "clean.h"
#include "cleaner_shader.h"
#include "gauge.h"

#define USER_SGPRS    (AMDCLEAN_NONCE_SGPR + 1)
#define KERNEL_STRIDE 0x800

/* @rows is how many of its VGPRs the kernel wipes. All wipe their SGPRs, and any LDS they hold. */
static const struct {
	struct amdclean_kernel kernel;
	u32 rows;
} cleaners[] = {
	[AMDCLEAN_SPACER] = { AMDCLEAN_KERNEL(spacer), 184 },
	[AMDCLEAN_FILLER] = { AMDCLEAN_KERNEL(filler), 24 },
	[AMDCLEAN_PATCH] = { AMDCLEAN_KERNEL(sweeper), 8 },
	[AMDCLEAN_SWEEP] = { AMDCLEAN_KERNEL(sweeper), 8 },
	[AMDCLEAN_VECTOR] = { AMDCLEAN_KERNEL(vector), 128 },
};

/* All jobs share the first one's copy. */
static u32 kernel_offset(enum amdclean_shape_id id)
{
	return AMDCLEAN_TASK_AREA + id * KERNEL_STRIDE;
}

static u32 receipt_bytes(const struct amdclean_shape *shape)
{
	return AMDCLEAN_RECEIPTS_PER_GROUP * sizeof(struct amdclean_receipt);
}

static int prepare(struct amdclean_runner *runner, const struct amdclean_dispatch *dispatch,
		   const struct amdclean_wave_args *args, struct amdclean_launch *launch)
{
	launch->code_va = runner->gpu->program_va + kernel_offset(dispatch->id);
	launch->rsrc2 |= RSRC2_USER_SGPRS(USER_SGPRS) | RSRC2_GROUP_ID_X;
	memcpy(launch->user_data, args, 4 * AMDCLEAN_NONCE_SGPR);
	launch->user_data_kept = 1;
	return 0;
}

static int collect_group(struct amdclean_runner *runner, const struct amdclean_dispatch *dispatch,
			 const struct amdclean_receipt *receipts)
{
	const struct amdclean_shape *shape = dispatch->shape;
	u32 waves = amdclean_waves_per_group(shape), signatures = 0, i;
	struct amdclean_cu_coverage *cu = NULL;
	struct amdclean_wave wave;

	for (i = 0; i < waves; i++) {
		int index = amdclean_runner_accept(runner, dispatch, &receipts[i], &wave);

		if (index == -ENOENT)
			continue;
		if (index < 0)
			return index;
		if (cu && cu != &runner->coverage->cu[index])
			return -EPROTO;
		cu = &runner->coverage->cu[index];
		amdclean_cover_vgprs(cu, &wave, cleaners[dispatch->id].rows);
		amdclean_cover_sgprs(cu, &wave, shape->sgprs);
		signatures++;
	}
	/* Each wave wipes a share of the LDS. */
	if (shape->lds && signatures == waves)
		cu->lds = true;
	return 0;
}

static int collect(struct amdclean_runner *runner, const struct amdclean_dispatch *dispatch)
{
	struct amdclean_receipt receipts[AMDCLEAN_RECEIPTS_PER_GROUP];
	struct amdclean_gpu *gpu = runner->gpu;
	u32 bytes = amdclean_waves_per_group(dispatch->shape) * sizeof(*receipts), group;
	int err = 0;

	for (group = 0; !err && group < dispatch->groups; group++) {
		err = gpu->ops->read_receipts(gpu, dispatch->receipts + group * sizeof(receipts),
					      receipts, bytes);
		if (!err)
			err = collect_group(runner, dispatch, receipts);
	}
	return err;
}

/* The first plan is the fast one. The second assumes nothing about the order of allocation. */
static const struct amdclean_task clean_task = {
	.files = BIT(AMDCLEAN_VGPR) | BIT(AMDCLEAN_SGPR) | BIT(AMDCLEAN_LDS),
	.first = { 3, { AMDCLEAN_SPACER, AMDCLEAN_FILLER, AMDCLEAN_PATCH } },
	.retry = { 5,
		   { AMDCLEAN_VECTOR, AMDCLEAN_SWEEP, AMDCLEAN_SWEEP, AMDCLEAN_SPACER,
		     AMDCLEAN_FILLER } },
	.replays = true,
	.receipt_bytes = receipt_bytes,
	.prepare = prepare,
	.collect = collect,
};

int amdclean_cleaner_init(struct amdclean_cleaner *cleaner, struct amdclean_gpu *gpu)
{
	int err = amdclean_runner_init(&cleaner->runner, gpu, &cleaner->coverage);
	u32 id;

	cleaner->gauged = false;
	for (id = 0; !err && id < ARRAY_SIZE(cleaners); id++) {
		const struct amdclean_kernel *kernel = &cleaners[id].kernel;

		if (kernel->bytes > KERNEL_STRIDE)
			return -E2BIG;
		err = gpu->ops->write_program(gpu, kernel_offset(id), kernel->code, kernel->bytes);
	}
	return err;
}

int amdclean_clean(struct amdclean_cleaner *cleaner, struct amdclean_clean_report *report)
{
	struct amdclean_runner *runner = &cleaner->runner;
	enum amdclean_file file;
	int err;

	*report = (struct amdclean_clean_report){};
	runner->rounds = 0;
	runner->walk.submitted = 0;
	err = amdclean_coverage_init(&cleaner->coverage, runner->gpu);
	if (!err && !cleaner->gauged)
		err = amdclean_gauge_room(runner, &report->lacking);
	if (!err)
		err = amdclean_runner_run(runner, &clean_task);
	if (!err && !cleaner->gauged) {
		err = amdclean_gauge_brim(runner);
		cleaner->gauged = !err;
	}

	report->rounds = runner->rounds;
	report->jobs = runner->walk.submitted;
	report->cus = cleaner->coverage.cus;
	for (file = 0; file < AMDCLEAN_FILES; file++)
		report->wiped[file] = amdclean_covered_bytes(&cleaner->coverage, file);
	return err;
}
