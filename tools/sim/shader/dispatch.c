// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Jobs and their dispatches, from the COMPUTE_ registers to the end. */
#include <stdlib.h>

#include "xcc.h"

#define INITIATOR_ENABLE     BIT(0)
#define INITIATOR_PARTIAL    BIT(1)
#define INITIATOR_FROM_ZERO  BIT(2)
#define INITIATOR_IN_THREADS BIT(5)
#define RSRC2_TRAP_PRESENT   BIT(6)
#define MAX_SGPRS	     112

static void read_grid(struct dispatch *dispatch)
{
	const u32 *r = dispatch->launch.regs;
	u32 initiator = r[COMPUTE_DISPATCH_INITIATOR];
	u64 threads = 1;

	dispatch->num_groups = !!(initiator & INITIATOR_ENABLE);
	for (int i = 0; i < 3; i++) {
		u32 size = field(r[COMPUTE_NUM_THREAD_X + i], 0, 16), end = r[COMPUTE_DIM_X + i];
		u32 first = initiator & INITIATOR_FROM_ZERO ? 0 : r[COMPUTE_START_X + i], last = 0;

		if (!size)
			fatal("a dispatch with an empty workgroup");
		if (initiator & INITIATOR_IN_THREADS) {
			last = end % size;
			end = div_round_up(end, size);
		} else if (initiator & INITIATOR_PARTIAL) {
			last = min(size, field(r[COMPUTE_NUM_THREAD_X + i], 16, 16));
		}
		dispatch->first_group[i] = first;
		dispatch->grid[i] = end > first ? end - first : 0;
		dispatch->last_size[i] = last ?: size;
		dispatch->num_groups *= dispatch->grid[i];
		threads *= size;
	}
	if (threads > BARRIER_WAVES * WAVE_LANES && !dispatch->launch.firmware)
		fatal("a workgroup of %lu threads", threads);
}

static void read_resources(struct dispatch *dispatch)
{
	const struct launch *launch = &dispatch->launch;
	u32 rsrc1 = launch->regs[COMPUTE_PGM_RSRC1], rsrc2 = launch->regs[COMPUTE_PGM_RSRC2];
	u32 sgprs = 8 * (field(rsrc1, 6, 4) + 1), lds_bytes = 512 * field(rsrc2, 15, 9);

	if (sgprs > MAX_SGPRS || lds_bytes > CU_LDS_BYTES || field(rsrc2, 1, 5) > NUM_USER_DATA)
		fatal("a dispatch asks for too much: RSRC1 %#x, RSRC2 %#x", rsrc1, rsrc2);
	dispatch->entry = pair(&launch->regs[COMPUTE_PGM_LO]) % BIT(40) << 8;
	dispatch->vgprs =
		min(round_up(8 * (field(rsrc1, 0, 6) + 1), opt.vgpr_granule), SIMD_VGPR_ROWS);
	dispatch->sgprs = round_up(sgprs, opt.sgpr_granule);
	dispatch->lds_bytes = min(round_up(lds_bytes, opt.lds_granule), CU_LDS_BYTES);
	dispatch->trap =
		!launch->firmware && (launch->trap || rsrc2 & RSRC2_TRAP_PRESENT || opt.force_trap);
}

static u64 allowed_cus(const struct dispatch *dispatch)
{
	static const u8 mask_of[NUM_SES] = { COMPUTE_SE0_CUS, COMPUTE_SE1_CUS, COMPUTE_SE2_CUS,
					     COMPUTE_SE3_CUS };
	const struct xcc *xcc = dispatch->xcc;
	u64 allowed = 0;

	for (const struct cu *cu = xcc->cus; cu < xcc->cus + xcc->num_cus; cu++)
		if (dispatch->launch.firmware ||
		    dispatch->launch.regs[mask_of[cu->se]] & BIT(cu->rank))
			allowed |= BIT(cu->index);
	return allowed;
}

/* True when a countdown that is running reaches its end. */
static bool counts_out(u32 *countdown)
{
	return *countdown && !--*countdown;
}

static void log_dispatch(const struct dispatch *dispatch)
{
	const struct launch *launch = &dispatch->launch;
	u64 threads = 1;

	for (int i = 0; i < 3; i++)
		threads *= field(launch->regs[COMPUTE_NUM_THREAD_X + i], 0, 16);
	note("dispatch process=%u source=%s xcc=%u groups=%lu waves=%lu vgprs=%u sgprs=%u lds=%u",
	     dispatch->job->process, dispatch->job->source, launch->xcc,
	     div_round_up(dispatch->num_groups - launch->share, launch->shares),
	     div_round_up(threads, WAVE_LANES), dispatch->vgprs,
	     dispatch->sgprs + dispatch->trap * TRAP_SGPRS, dispatch->lds_bytes);
}

static void join_job(struct xcc *xcc, struct job *job)
{
	if (job->xccs & BIT(xcc->index))
		return;
	xcc_power_check(xcc);
	/* So that a job's cycles do not depend on which SIMD's turn it is. */
	if (!xcc->groups)
		xcc->now = round_up(xcc->now, CU_SIMDS);
	xcc->jobs++;
	job->xccs |= BIT(xcc->index);
	job->tally[xcc->index] = (struct tally){ .begin = xcc->now, .end = xcc->now };
	xcc->tally.begin = min(xcc->tally.begin, xcc->now);
}

void job_dispatch(struct job *job, const struct launch *launch)
{
	struct dispatch *dispatch = zalloc(sizeof(*dispatch)), **link;
	struct xcc *xcc;

	dispatch->launch = *launch;
	dispatch->launch.vm = vm_pin(launch->vm);
	dispatch->job = job;
	read_grid(dispatch);
	read_resources(dispatch);
	if (launch->share >= dispatch->num_groups || counts_out(&opt.skip_dispatch) ||
	    launch->xcc == opt.skip_xcc) {
		free(dispatch);
		return;
	}
	if (counts_out(&opt.hang_after))
		opt.hang = true;
	log_dispatch(dispatch);

	xcc = xcc_get(launch->xcc);
	join_job(xcc, job);
	dispatch->xcc = xcc;
	dispatch->account = account_of(job->process);
	dispatch->allowed_cus = allowed_cus(dispatch);
	dispatch->next_group = launch->share;
	dispatch->next_launch = xcc->now + opt.dispatch_cycles;
	dispatch->first_launch = NEVER;
	for (link = &xcc->dispatches; *link;)
		link = &(*link)->next;
	*link = dispatch;
	job->running++;
	xcc->used = true;
	dispatcher_wake(xcc);
}

/* Moves the dispatch's instruction count to its job and its XCC. */
void dispatch_count(struct dispatch *dispatch)
{
	dispatch->job->tally[dispatch->xcc->index].instructions += dispatch->instructions;
	dispatch->xcc->tally.instructions += dispatch->instructions;
	dispatch->instructions = 0;
}

void dispatch_end(struct dispatch *dispatch)
{
	struct xcc *xcc = dispatch->xcc;
	struct dispatch **link = &xcc->dispatches;
	struct group *group;

	while ((group = dispatch->resident)) {
		group_evict(group);
		group_free(group);
	}
	while ((group = dispatch->waiting)) {
		dispatch->waiting = group->next;
		group_free(group);
	}
	while (*link != dispatch)
		link = &(*link)->next;
	*link = dispatch->next;

	dispatch_count(dispatch);
	dispatch->job->tally[xcc->index].end = xcc->now;
	dispatch->job->running--;
	xcc->tally.end = xcc->now;
	xcc->job_ready = true;
	dispatcher_wake(xcc);
	free_code(dispatch);
	free(dispatch);
}

static void for_each_dispatch(struct job *job, void (*visit)(struct dispatch *dispatch))
{
	for (u32 i = 0; job->running && i < NUM_XCCS; i++) {
		struct dispatch *dispatch = xccs[i] ? xccs[i]->dispatches : NULL, *next;

		for (; dispatch; dispatch = next) {
			next = dispatch->next;
			if (dispatch->job == job)
				visit(dispatch);
		}
	}
}

void job_end(struct job *job)
{
	const char *event = job->running ? "killed" : "job";

	for_each_dispatch(job, dispatch_end);
	for (u32 i = 0; i < NUM_XCCS; i++) {
		const struct tally *tally = &job->tally[i];

		if (!(job->xccs & BIT(i)))
			continue;
		note("%s process=%u source=%s xcc=%u cycles=%lu instructions=%lu waves=%lu begin=%lu end=%lu",
		     event, job->process, job->source, i, tally->end - tally->begin,
		     tally->instructions, tally->waves, tally->begin, tally->end);
		xccs[i]->jobs -= !job->paused;
		xccs[i]->idle_since = gpu_clock();
	}
}

static void save_groups(struct dispatch *dispatch)
{
	struct group *group;

	while ((group = dispatch->resident)) {
		group_save(group);
		group_evict(group);
		group->next = dispatch->waiting;
		dispatch->waiting = group;
	}
	dispatch->announced = false;
}

static void set_paused(struct job *job, bool paused)
{
	if (job->paused == paused)
		return;
	job->paused = paused;
	for (u32 i = 0; i < NUM_XCCS; i++) {
		if (!(job->xccs & BIT(i)))
			continue;
		xcc_power_check(xccs[i]);
		xccs[i]->jobs += paused ? -1 : 1;
		xccs[i]->idle_since = gpu_clock();
		xccs[i]->used = true;
		dispatcher_wake(xccs[i]);
	}
}

void job_pause(struct job *job)
{
	for_each_dispatch(job, save_groups);
	set_paused(job, true);
}

void job_resume(struct job *job, struct vm vm)
{
	for (u32 i = 0; job->paused && i < NUM_XCCS; i++) {
		for (struct dispatch *d = xccs[i] ? xccs[i]->dispatches : NULL; d; d = d->next) {
			if (d->job == job && !d->launch.firmware) {
				d->launch.vm.vmid = vm.vmid;
				d->launch.vm.root = vm.root;
			}
		}
	}
	set_paused(job, false);
}

void shader_kill(u32 xcc, u32 vmid)
{
	struct dispatch *dispatch = xccs[xcc] ? xccs[xcc]->dispatches : NULL, *next;

	for (; dispatch; dispatch = next) {
		next = dispatch->next;
		if (dispatch->launch.vm.vmid == vmid) {
			note("kill process=%u xcc=%u", dispatch->job->process, xcc);
			dispatch_end(dispatch);
		}
	}
}
