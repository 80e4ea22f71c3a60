// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "runner.h"

/* A job's slice of the program buffer, between the walk's bytes and the task's. */
#define COUNTERS       AMDCLEAN_WALK_BYTES
#define COUNTER_STRIDE 128 /* a cache line */
#define PACKETS	       (COUNTERS + AMDCLEAN_MAX_DISPATCHES * COUNTER_STRIDE)

/* Tens of microseconds; far below the driver's time-out even when multiplied by the round. */
#define POLLS 64

int amdclean_runner_init(struct amdclean_runner *runner, struct amdclean_gpu *gpu,
			 struct amdclean_coverage *coverage)
{
	int err;

	runner->gpu = gpu;
	runner->coverage = coverage;
	runner->rounds = 0;
	runner->built = NULL;

	err = amdclean_coverage_init(coverage, gpu);
	return err ?: amdclean_walk_init(&runner->walk, gpu);
}

/* A job most likely runs on the same XCC as in the last round. If not, that only costs a round. */
static struct amdclean_target target_of(const struct amdclean_runner *runner,
					const struct amdclean_task *task, u32 round, u32 job)
{
	const struct amdclean_gpu *gpu = runner->gpu;
	struct amdclean_target target = { ~0U, (gpu->cus + gpu->xccs - 1) / gpu->xccs };

	if (round)
		amdclean_aim_at_gap(runner->coverage, runner->xcc_of_job[job], task->files, round,
				    &target);
	return target;
}

static const struct amdclean_plan *plan_of(const struct amdclean_task *task, u32 round)
{
	return round ? &task->retry : &task->first;
}

/* The arrivals on one CU of the dispatch at @index and of those that it joins. */
static u32 arrivals_per_cu(const struct amdclean_task *task, const struct amdclean_plan *plan,
			   u32 index)
{
	const struct amdclean_shape *shape;
	u32 per_cu = 0;

	do {
		shape = &amdclean_shapes[plan->shapes[index++]];
		per_cu += shape->groups_per_cu *
			  (task->waves_arrive ? amdclean_waves_per_group(shape) : 1);
	} while (shape->joins_next && index < plan->count);
	return per_cu;
}

static void describe_launch(const struct amdclean_dispatch *dispatch,
			    struct amdclean_launch *launch)
{
	const struct amdclean_shape *shape = dispatch->shape;

	*launch = (struct amdclean_launch){
		.groups = { dispatch->groups, 1, 1 },
		.threads = { shape->threads, 1, 1 },
		.rsrc1 = RSRC1_VGPRS(shape->vgprs) | RSRC1_SGPRS(shape->sgprs),
		.rsrc2 = shape->lds ? RSRC2_LDS(GFX942_LDS_BYTES) : 0,
		.rsrc3 = RSRC3_ALL_VGPRS(shape->vgprs),
	};
}

/* Places the plan's dispatches, and their receipts, in a job. */
static int lay_out(struct amdclean_runner *runner, const struct amdclean_task *task,
		   const struct amdclean_plan *plan, u32 job, u32 cus)
{
	u32 used = 0, i;

	for (i = 0; i < plan->count; i++) {
		const struct amdclean_shape *shape = &amdclean_shapes[plan->shapes[i]];
		u32 groups = shape->groups_per_cu * (cus + shape->spare_cus);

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
	return used > AMDCLEAN_RECEIPTS_ROOM ? -E2BIG : 0;
}

static bool starts_rendezvous(const struct amdclean_dispatch *dispatch)
{
	return !dispatch->index || !dispatch[-1].shape->joins_next;
}

/* Each job has counters of its own, since each XCC has its own L2 cache. */
static u32 counter_of(const struct amdclean_dispatch *dispatch)
{
	return dispatch->job * AMDCLEAN_PROGRAM_SLICE + COUNTERS + dispatch->index * COUNTER_STRIDE;
}

static u32 packets_of(u32 job)
{
	return job * AMDCLEAN_PROGRAM_SLICE + PACKETS;
}

static int build_job(struct amdclean_runner *runner, const struct amdclean_task *task, u32 round,
		     u32 job)
{
	struct amdclean_target target = target_of(runner, task, round, job);
	const struct amdclean_plan *plan = plan_of(task, round);
	struct amdclean_pm4 pm4 = { runner->packets, ARRAY_SIZE(runner->packets), 0 };
	struct amdclean_gpu *gpu = runner->gpu;
	struct amdclean_wave_args args = { .polls = POLLS * (1 + round / 4), .nonce = gpu->nonce };
	int err;
	u32 i;

	err = lay_out(runner, task, plan, job, target.cus);
	if (err)
		return err;

	amdclean_pm4_begin_on(&pm4, target.engines);
	amdclean_pm4_set_user_data(&pm4, AMDCLEAN_NONCE_SGPR, 0);
	runner->nonce_dword = pm4.count - 1;
	for (i = 0; i < plan->count; i++) {
		const struct amdclean_dispatch *dispatch = &runner->dispatches[job][i];
		struct amdclean_launch launch;

		if (starts_rendezvous(dispatch)) {
			if (i && !dispatch->shape->moves_in)
				amdclean_pm4_wait_idle(&pm4);
			args.arrivals_va = gpu->program_va + counter_of(dispatch);
			args.goal = target.cus * arrivals_per_cu(task, plan, i);
		}
		args.receipts_va = gpu->receipts_va + dispatch->receipts;
		describe_launch(dispatch, &launch);
		launch.rsrc2 |= gpu->rsrc2;
		err = task->prepare(runner, dispatch, &args, &launch);
		if (err)
			return err;
		amdclean_pm4_dispatch(&pm4, &launch);
	}
	err = amdclean_pm4_end(&pm4);
	if (err)
		return err;

	runner->ibs[job] = (struct amdclean_ib){ gpu->program_va + packets_of(job), pm4.count };
	return gpu->ops->write_program(gpu, packets_of(job), pm4.dwords, 4 * pm4.count);
}

/* All that changes from one run of a job to the next: its nonce, and its counters. */
static int arm_job(struct amdclean_runner *runner, const struct amdclean_plan *plan, u32 job)
{
	const struct amdclean_dispatch *dispatches = runner->dispatches[job];
	struct amdclean_gpu *gpu = runner->gpu;
	const u32 zero = 0;
	int err;
	u32 i;

	err = gpu->ops->write_program(gpu, packets_of(job) + 4 * runner->nonce_dword, &gpu->nonce,
				      sizeof(gpu->nonce));
	for (i = 0; !err && i < plan->count; i++)
		if (starts_rendezvous(&dispatches[i]))
			err = gpu->ops->write_program(gpu, counter_of(&dispatches[i]), &zero,
						      sizeof(zero));
	return err;
}

static void next_nonce(struct amdclean_runner *runner)
{
	struct amdclean_gpu *gpu = runner->gpu;

	/* Zero is what an unsigned receipt holds. */
	gpu->nonce = (gpu->nonce | (AMDCLEAN_NONCE_STEP - 1)) + 1 ?: AMDCLEAN_NONCE_STEP;
	runner->xccs_this_round = 0;
}

static int collect_job(struct amdclean_runner *runner, const struct amdclean_task *task,
		       const struct amdclean_plan *plan, u32 job)
{
	int err = 0;
	u32 i;

	for (i = 0; !err && i < plan->count; i++)
		err = task->collect(runner, &runner->dispatches[job][i]);
	return err;
}

static int run_round(struct amdclean_runner *runner, const struct amdclean_task *task, u32 round)
{
	const struct amdclean_plan *plan = plan_of(task, round);
	struct amdclean_gpu *gpu = runner->gpu;
	bool built = runner->built == plan;
	int err = 0;
	u32 job;

	next_nonce(runner);
	runner->rounds++;

	for (job = 0; !err && job < gpu->xccs; job++) {
		if (!built)
			err = build_job(runner, task, round, job);
		if (!err)
			err = arm_job(runner, plan, job);
	}
	runner->built = !err && !round && task->replays ? plan : NULL;
	if (!err)
		err = amdclean_walk(&runner->walk, runner->ibs);
	for (job = 0; !err && job < gpu->xccs; job++)
		err = collect_job(runner, task, plan, job);
	amdclean_walk_reached(&runner->walk,
			      !err && (u32)hweight32(runner->xccs_this_round) == gpu->xccs);
	return err;
}

/* A scout does the task's own work: any other wave would spoil what a probe has yet to read. */
static int run_scout(struct amdclean_walk *walk, const void *data)
{
	struct amdclean_runner *runner = container_of(walk, struct amdclean_runner, walk);
	const struct amdclean_task *task = data;
	int err;

	next_nonce(runner);
	runner->built = NULL;
	err = build_job(runner, task, 0, 0) ?: arm_job(runner, &task->first, 0);
	err = err ?: amdclean_walk_scout(walk, runner->ibs);
	err = err ?: collect_job(runner, task, &task->first, 0);
	return err ?: (int)runner->xccs_this_round;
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
	u32 rounds = runner->gpu->max_rounds ?: AMDCLEAN_MAX_ROUNDS, round = 0;
	const struct amdclean_scout scout = { run_scout, task };
	int err;

	do {
		err = run_round(runner, task, round++);
		if (err || task_done(runner, task))
			break;
		if (round == rounds)
			err = -ENODATA;
		else if ((u32)hweight32(runner->xccs_this_round) < runner->gpu->xccs)
			err = amdclean_walk_seek(&runner->walk, &scout);
	} while (!err && !task_done(runner, task));

	amdclean_walk_end(&runner->walk);
	return err;
}

int amdclean_runner_accept(struct amdclean_runner *runner, const struct amdclean_dispatch *dispatch,
			   const struct amdclean_receipt *receipt, struct amdclean_wave *wave)
{
	int err = amdclean_receipt_decode(receipt, runner->gpu->nonce, dispatch->shape, wave);

	if (err)
		return err;
	runner->xcc_of_job[dispatch->job] = wave->xcc;
	runner->xccs_this_round |= 1U << wave->xcc;
	return amdclean_coverage_find(runner->coverage, wave);
}
