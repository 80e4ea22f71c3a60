// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "runner.h"

/* A job's slice of the program buffer, between the walk's bytes and the task's. */
#define COUNTERS       AMDCLEAN_WALK_BYTES
#define COUNTER_STRIDE 128 /* a cache line */
#define PACKETS	       (COUNTERS + AMDCLEAN_MAX_DISPATCHES * COUNTER_STRIDE)

/* Tens of microseconds; far below the driver's time-out even when multiplied by the round. */
#define POLLS 64

/* Above this, a wave's rows are accumulation registers. */
#define MAX_ACCUM_OFFSET 256

int amdclean_runner_init(struct amdclean_runner *runner, struct amdclean_gpu *gpu,
			 struct amdclean_coverage *coverage)
{
	int err;

	runner->gpu = gpu;
	runner->coverage = coverage;
	runner->rounds = 0;

	err = amdclean_coverage_init(coverage, gpu);
	return err ?: amdclean_walk_init(&runner->walk, gpu);
}

static u32 cus_per_xcc(const struct amdclean_gpu *gpu)
{
	return (gpu->cus + gpu->xccs - 1) / gpu->xccs;
}

/* The arrivals of the dispatch at @index and of those that it joins. */
static u32 rendezvous_goal(const struct amdclean_gpu *gpu, const struct amdclean_task *task,
			   const struct amdclean_plan *plan, u32 index)
{
	const struct amdclean_shape *shape;
	u32 per_cu = 0;

	do {
		shape = &amdclean_shapes[plan->shapes[index++]];
		per_cu += shape->groups_per_cu *
			  (task->waves_arrive ? amdclean_waves_per_group(shape) : 1);
	} while (shape->joins_next && index < plan->count);
	return per_cu * cus_per_xcc(gpu);
}

static void describe_launch(const struct amdclean_dispatch *dispatch,
			    struct amdclean_launch *launch)
{
	const struct amdclean_shape *shape = dispatch->shape;
	u32 accum_offset = shape->vgprs < MAX_ACCUM_OFFSET ? shape->vgprs : MAX_ACCUM_OFFSET;

	*launch = (struct amdclean_launch){
		.groups = { dispatch->groups, 1, 1 },
		.threads = { shape->threads, 1, 1 },
		.rsrc1 = RSRC1_VGPRS(shape->vgprs) | RSRC1_SGPRS(shape->sgprs),
		.rsrc2 = shape->lds ? RSRC2_LDS(GFX942_LDS_BYTES) : 0,
		.rsrc3 = RSRC3_ACCUM_OFFSET(accum_offset),
	};
}

/* Places the plan's dispatches, and their receipts, in a job. */
static int lay_out(struct amdclean_runner *runner, const struct amdclean_task *task,
		   const struct amdclean_plan *plan, u32 job)
{
	u32 used = 0, i;

	for (i = 0; i < plan->count; i++) {
		const struct amdclean_shape *shape = &amdclean_shapes[plan->shapes[i]];
		u32 groups = shape->groups_per_cu * (cus_per_xcc(runner->gpu) + shape->spare_cus);

		runner->dispatches[job][i] = (struct amdclean_dispatch){
			.id = plan->shapes[i],
			.shape = shape,
			.job = job,
			.index = i,
			.groups = groups,
			.receipts = job * AMDCLEAN_RECEIPTS_SLICE + used,
		};
		used += groups * task->receipt_bytes(shape);
	}
	return used > AMDCLEAN_RECEIPTS_SLICE ? -E2BIG : 0;
}

/* Each job has counters of its own, since each XCC has its own L2 cache. */
static int start_rendezvous(struct amdclean_runner *runner, const struct amdclean_task *task,
			    const struct amdclean_plan *plan,
			    const struct amdclean_dispatch *dispatch,
			    struct amdclean_wave_args *args)
{
	struct amdclean_gpu *gpu = runner->gpu;
	u32 counter = dispatch->job * AMDCLEAN_PROGRAM_SLICE + COUNTERS +
		      dispatch->index * COUNTER_STRIDE;
	const u32 zero = 0;

	args->arrivals_va = gpu->program_va + counter;
	args->goal = rendezvous_goal(gpu, task, plan, dispatch->index);
	return gpu->ops->write_program(gpu, counter, &zero, sizeof(zero));
}

static int build_job(struct amdclean_runner *runner, const struct amdclean_task *task, u32 round,
		     u32 job, struct amdclean_ib *ib)
{
	const struct amdclean_plan *plan = round ? &task->retry : &task->first;
	struct amdclean_pm4 pm4 = { runner->packets, ARRAY_SIZE(runner->packets), 0 };
	struct amdclean_wave_args args = { .polls = POLLS * (1 + round / 2),
					   .nonce = runner->gpu->nonce };
	u32 offset = job * AMDCLEAN_PROGRAM_SLICE + PACKETS, i;
	struct amdclean_gpu *gpu = runner->gpu;
	int err;

	err = lay_out(runner, task, plan, job);
	if (err)
		return err;

	amdclean_pm4_begin(&pm4);
	for (i = 0; i < plan->count; i++) {
		const struct amdclean_dispatch *dispatch = &runner->dispatches[job][i];
		struct amdclean_launch launch;

		if (!i || !dispatch[-1].shape->joins_next) {
			if (i)
				amdclean_pm4_wait_idle(&pm4);
			err = start_rendezvous(runner, task, plan, dispatch, &args);
			if (err)
				return err;
		}
		args.receipts_va = gpu->receipts_va + dispatch->receipts;
		describe_launch(dispatch, &launch);
		err = task->prepare(runner, dispatch, &args, &launch);
		if (err)
			return err;
		amdclean_pm4_dispatch(&pm4, &launch);
	}
	err = amdclean_pm4_end(&pm4);
	if (err)
		return err;

	ib->va = gpu->program_va + offset;
	ib->dwords = pm4.count;
	return gpu->ops->write_program(gpu, offset, pm4.dwords, 4 * pm4.count);
}

static int run_round(struct amdclean_runner *runner, const struct amdclean_task *task, u32 round)
{
	u32 dispatches = round ? task->retry.count : task->first.count;
	struct amdclean_ib ibs[AMDCLEAN_MAX_XCCS];
	u32 job, i;
	int err = 0;

	/* Zero is what an unsigned receipt holds. */
	runner->gpu->nonce =
		(runner->gpu->nonce | (AMDCLEAN_NONCE_STEP - 1)) + 1 ?: AMDCLEAN_NONCE_STEP;
	runner->xccs_this_round = 0;
	runner->rounds++;

	for (job = 0; !err && job < runner->gpu->xccs; job++)
		err = build_job(runner, task, round, job, &ibs[job]);
	if (!err)
		err = amdclean_walk(&runner->walk, ibs);
	for (job = 0; job < runner->gpu->xccs; job++)
		for (i = 0; !err && i < dispatches; i++)
			err = task->collect(runner, &runner->dispatches[job][i]);
	return err;
}

static bool task_done(const struct amdclean_runner *runner, const struct amdclean_task *task)
{
	enum amdclean_file file;

	for (file = 0; file < AMDCLEAN_FILES; file++)
		if (task->files & BIT(file) && !amdclean_file_covered(runner->coverage, file))
			return false;
	return true;
}

int amdclean_runner_run(struct amdclean_runner *runner, const struct amdclean_task *task)
{
	u32 round = 0;
	int err;

	do {
		err = round < AMDCLEAN_MAX_ROUNDS ? run_round(runner, task, round++) : -ENODATA;
		/* A walk that reached every XCC will do so again from the same start. */
		if ((u32)hweight64(runner->xccs_this_round) == runner->gpu->xccs)
			amdclean_walk_release(&runner->walk);
	} while (!err && !task_done(runner, task));

	amdclean_walk_release(&runner->walk);
	return err;
}

int amdclean_runner_accept(struct amdclean_runner *runner, const struct amdclean_dispatch *dispatch,
			   const struct amdclean_receipt *receipt, struct amdclean_wave *wave)
{
	int err = amdclean_receipt_decode(receipt, runner->gpu->nonce, dispatch->shape, wave);

	if (err)
		return err;
	runner->xccs_this_round |= 1U << wave->xcc;
	return amdclean_coverage_find(runner->coverage, wave);
}
