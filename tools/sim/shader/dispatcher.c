// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Deals workgroups to CUs, and takes them off again. */
#include <stdlib.h>

#include "xcc.h"

void dispatcher_wake(struct xcc *xcc)
{
	xcc->launch_at = min(xcc->launch_at, xcc->now);
}

/* If @time is still to come, the dispatcher looks again then. */
static bool too_early(struct xcc *xcc, u64 time)
{
	if (time <= xcc->now)
		return false;
	xcc->launch_at = min(xcc->launch_at, time);
	return true;
}

static bool has_groups_to_launch(const struct dispatch *dispatch)
{
	return dispatch->waiting || dispatch->next_group < dispatch->num_groups;
}

bool dispatch_all_started(const struct dispatch *dispatch)
{
	return !has_groups_to_launch(dispatch) && !dispatch->starting;
}

static struct group *new_group(struct dispatch *dispatch)
{
	struct group *group = zalloc(sizeof(*group));
	u64 rest = dispatch->next_group;
	u32 threads = 1;

	for (int i = 0; i < 3; i++) {
		u32 place = rest % dispatch->grid[i];

		group->id[i] = dispatch->first_group[i] + place;
		group->size[i] = field(dispatch->launch.regs[COMPUTE_NUM_THREAD_X + i], 0, 16);
		if (place == dispatch->grid[i] - 1)
			group->size[i] = dispatch->last_size[i];
		threads *= group->size[i];
		rest /= dispatch->grid[i];
	}
	group->dispatch = dispatch;
	group->waves = div_round_up(threads, WAVE_LANES);
	group->live = low_bits(group->waves);
	dispatch->next_group += dispatch->launch.shares;
	return group;
}

/* Starts those of the group's waves whose time has come. */
static void start_waves(struct group *group)
{
	struct dispatch *dispatch = group->dispatch;
	struct xcc *xcc = dispatch->xcc;

	while (group->unstarted && !too_early(xcc, group->next_start)) {
		u32 number = __builtin_ctz(group->unstarted);

		if (opt.staggered)
			reseat_wave(group, number);
		group->unstarted &= ~BIT(number);
		group->slots[number] = wave_launch(group, number);
		wave_schedule(group->slots[number]);
		group->next_start += opt.staggered ? opt.stagger_cycles : opt.launch_cycles;
		if (!group->unstarted && !--dispatch->starting)
			release_halt(dispatch);
	}
}

static void admit(struct group *group, struct cu *cu)
{
	struct dispatch *dispatch = group->dispatch;
	struct xcc *xcc = cu->xcc;

	if (!dispatch->announced)
		audit_start(dispatch);
	dispatch->announced = true;
	dispatch->first_launch = min(dispatch->first_launch, xcc->now);
	dispatch->waiting = group->next;
	group->next = dispatch->resident;
	dispatch->resident = group;
	dispatch->groups_on[cu->index]++;
	dispatch->starting++;
	if (opt.launch_jitter)
		dispatch->next_launch = xcc->now + random_below(opt.launch_jitter + 1);

	group->cu = cu;
	group->unstarted = group->live;
	group->next_start = max(xcc->now, xcc->se_free[cu->se]);
	xcc->se_free[cu->se] = group->next_start + group->waves * opt.launch_cycles;
	cu->groups++;
	xcc->groups++;
	xcc->next_cu = cu->index + 1;
	xcc->next_se = cu->se + 1;
	group_launch(group);
	start_waves(group);
}

static u64 cus_of_se(const struct xcc *xcc, u32 se)
{
	u64 cus = 0;

	for (u32 i = 0; i < xcc->num_cus; i++)
		cus |= (u64)(xcc->cus[i].se == se) << i;
	return cus;
}

static u64 candidate_cus(const struct dispatch *dispatch)
{
	const struct xcc *xcc = dispatch->xcc;
	u64 cus = dispatch->allowed_cus;

	if (dispatch->launch.firmware)
		return BIT(dispatch->waiting->id[0]) & ~dispatch->full_cus;
	if (opt.resident_groups && xcc->groups >= opt.resident_groups)
		return 0;
	if (opt.skip_cu != OPTION_UNSET)
		cus &= ~BIT(opt.skip_cu);
	/* An SE that the CU masks shut out has no turn. */
	for (u32 i = 0; opt.strict_ses && i < NUM_SES; i++) {
		u64 in_turn = cus & cus_of_se(xcc, (xcc->next_se + i) % NUM_SES);

		if (in_turn)
			return in_turn & ~dispatch->full_cus;
	}
	return cus & ~dispatch->full_cus;
}

static u32 choose_cu(const struct xcc *xcc, u64 cus)
{
	if (opt.cu_order == CHOOSE_RANDOM)
		for (u32 skip = random_below(__builtin_popcountll(cus)); skip; skip--)
			cus &= cus - 1;
	else if (opt.cu_order == CHOOSE_ROTATE)
		cus = cus & ~low_bits(xcc->next_cu) ?: cus;
	return __builtin_ctzll(cus);
}

static bool launch_one_group(struct dispatch *dispatch)
{
	u32 limit = field(dispatch->launch.regs[COMPUTE_RESOURCE_LIMITS], 12, 4) ?: ~0U;
	struct xcc *xcc = dispatch->xcc;

	if (!dispatch->waiting)
		dispatch->waiting = new_group(dispatch);
	for (u64 cus = candidate_cus(dispatch); cus; cus &= ~dispatch->full_cus) {
		struct cu *cu = &xcc->cus[choose_cu(xcc, cus)];

		if (dispatch->groups_on[cu->index] < limit && place_group(dispatch->waiting, cu)) {
			admit(dispatch->waiting, cu);
			return true;
		}
		dispatch->full_cus |= BIT(cu->index);
	}
	return false;
}

static bool behind_its_queue(const struct dispatch *dispatch)
{
	const struct firmware_launch *firmware = dispatch->launch.firmware;
	enum overlap overlap = firmware && firmware->after_idle ? OVERLAP_NEVER : opt.overlap;

	for (const struct dispatch *d = dispatch->xcc->dispatches; d != dispatch; d = d->next)
		if (d->job->queue == dispatch->job->queue &&
		    (overlap == OVERLAP_NEVER ||
		     (overlap == OVERLAP_ORDERED && has_groups_to_launch(d))))
			return true;
	return false;
}

static bool may_launch(struct dispatch *dispatch)
{
	return !dispatch->job->paused && has_groups_to_launch(dispatch) &&
	       !behind_its_queue(dispatch) && !too_early(dispatch->xcc, dispatch->next_launch);
}

void dispatcher_run(struct xcc *xcc)
{
	bool launched;

	xcc->launch_at = NEVER;
	for (struct dispatch *d = xcc->dispatches; d; d = d->next)
		for (struct group *group = d->resident; group && d->starting; group = group->next)
			start_waves(group);
	do {
		launched = false;
		for (struct dispatch *d = xcc->dispatches; d; d = d->next)
			launched |= may_launch(d) && launch_one_group(d);
	} while (launched);
}

static void made_room(struct cu *cu)
{
	for (struct dispatch *d = cu->xcc->dispatches; d; d = d->next)
		d->full_cus &= ~BIT(cu->index);
	dispatcher_wake(cu->xcc);
}

static void vacate_slot(struct slot *slot)
{
	audit_wave(slot);
	sticky_leave(slot);
	wave_unschedule(slot);
	free(slot->scratch);
	slot->group->slots[slot->number] = NULL;
}

void group_evict(struct group *group)
{
	struct dispatch *dispatch = group->dispatch;
	struct group **link = &dispatch->resident;
	struct cu *cu = group->cu;

	for (u32 i = 0; i < group->waves; i++) {
		if (group->slots[i])
			vacate_slot(group->slots[i]);
		if (group->live & BIT(i))
			unseat_wave(group, i);
	}
	audit_lds(group);
	sticky_leave(group);
	pool_give(&cu->room.lds, group->lds);

	while (*link != group)
		link = &(*link)->next;
	*link = group->next;
	dispatch->starting -= !!group->unstarted;
	dispatch->groups_on[cu->index]--;
	cu->groups--;
	cu->xcc->groups--;
	group->cu = NULL;
	made_room(cu);
}

void wave_end(struct slot *slot)
{
	struct dispatch *dispatch = slot->dispatch;
	struct group *group = slot->group;

	vacate_slot(slot);
	unseat_wave(group, slot->number);
	group->live &= ~BIT(slot->number);
	made_room(group->cu);
	if (group->live) {
		release_barrier(group);
		return;
	}
	group_evict(group);
	group_free(group);
	if (!dispatch->resident && !has_groups_to_launch(dispatch))
		dispatch_end(dispatch);
}
