// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The scheduler. Each cycle is the turn of one SIMD of every CU, which then issues at most one
 * instruction of each wave, and one to each unit. timing.c says how long those take.
 */
#include <string.h>

#include "xcc.h"

/* So that an XCC whose waves only poll does not run far ahead of the others. */
#define MAX_RUN_CYCLES 8192

static const u8 unit_of[ISSUE_CLASSES] = {
	[ISSUE_VALU] = UNIT_VALU,     [ISSUE_SALU] = UNIT_SCALAR, [ISSUE_SMEM] = UNIT_SCALAR,
	[ISSUE_LDS] = UNIT_LDS,	      [ISSUE_VMEM] = UNIT_VMEM,	  [ISSUE_BRANCH] = UNIT_BRANCH,
	[ISSUE_INTERNAL] = UNIT_NONE,
};

/* The SIMD must be looked at on its first turn from @time. */
static void wake_simd(const struct simd *simd, u64 time)
{
	struct xcc *xcc = simd->cu->xcc;
	u64 *wake = &xcc->wake[simd->index][simd->cu->index];

	if (time == NEVER)
		return;
	time += (simd->index - time) % CU_SIMDS;
	*wake = min(*wake, time);
	xcc->soonest[simd->index] = min(xcc->soonest[simd->index], time);
}

static void fetch_next(struct slot *slot, u64 ready)
{
	slot->insn = fetch(slot);
	slot->unit = unit_of[slot->insn->issue];
	slot->ready = opt.fetch_cycles ? max(ready, time_fetch(slot)) : ready;
}

static void run_from(struct slot *slot, u64 time)
{
	slot->state = SLOT_RUNNING;
	fetch_next(slot, time);
	wake_simd(slot->simd, slot->ready);
}

/* A barrier waits for the group's waves that have not ended. */
void release_barrier(struct group *group)
{
	if (group->at_barrier != group->live)
		return;
	group->at_barrier = 0;
	for (u32 i = 0; i < group->waves; i++)
		if (group->slots[i])
			run_from(group->slots[i], group->cu->xcc->now + CU_SIMDS);
}

static void reach_barrier(struct slot *slot)
{
	if (slot->group->waves > BARRIER_WAVES)
		fatal("s_barrier in a group of %u waves", slot->group->waves);
	slot->state = SLOT_AT_BARRIER;
	slot->ready = NEVER;
	slot->group->at_barrier |= BIT(slot->number);
	release_barrier(slot->group);
}

static bool halt_is_over(const struct dispatch *dispatch)
{
	const struct firmware_launch *firmware = dispatch->launch.firmware;

	return firmware && firmware->releases_halt && dispatch_all_started(dispatch);
}

void release_halt(struct dispatch *dispatch)
{
	if (!halt_is_over(dispatch))
		return;
	for (struct group *group = dispatch->resident; group; group = group->next)
		for (u32 i = 0; i < group->waves; i++)
			if (group->slots[i] && group->slots[i]->state == SLOT_HALTED)
				run_from(group->slots[i], dispatch->xcc->now + CU_SIMDS);
}

static void enter_state(struct slot *slot, enum slot_state state, u64 ready)
{
	slot->state = state;
	slot->unit = UNIT_NONE;
	slot->ready = state == SLOT_HALTED ? NEVER : ready;
	if (state == SLOT_RUNNING)
		fetch_next(slot, ready);
	else if (state == SLOT_AT_BARRIER)
		reach_barrier(slot);
}

void wave_schedule(struct slot *slot)
{
	struct simd *simd = slot->simd;
	struct xcc *xcc = simd->cu->xcc;

	simd->by_age[simd->waves++] = slot;
	if (!xcc->occupied[simd->index])
		xcc->soonest[simd->index] = NEVER;
	xcc->occupied[simd->index] |= BIT(simd->cu->index);
	enter_state(slot, slot->state, xcc->now);
	wake_simd(simd, slot->ready);
}

void wave_unschedule(struct slot *slot)
{
	struct simd *simd = slot->simd;
	struct xcc *xcc = simd->cu->xcc;
	u32 age = 0;

	while (simd->by_age[age] != slot)
		age++;
	simd->waves--;
	memmove(simd->by_age + age, simd->by_age + age + 1, (simd->waves - age) * sizeof(slot));
	if (simd->waves)
		return;
	xcc->occupied[simd->index] &= ~BIT(simd->cu->index);
	xcc->wake[simd->index][simd->cu->index] = NEVER;
}

static enum slot_state state_after(struct slot *slot, enum step step)
{
	switch (step) {
	case STEP_BARRIER:
		return SLOT_AT_BARRIER;
	case STEP_HALT:
		return halt_is_over(slot->dispatch) ? SLOT_RUNNING : SLOT_HALTED;
	case STEP_END:
		return SLOT_ENDING;
	case STEP_ICACHE_INV:
		forget_code(slot->dispatch);
		return SLOT_RUNNING;
	case STEP_TRAP:
	case STEP_SENDMSG:
		fatal("process %u, pc %#lx: %s %u is not modelled", slot->dispatch->job->process,
		      slot->wave.pc, isa_mnemonic(slot->insn), slot->insn->argument);
	default:
		return SLOT_RUNNING;
	}
}

static void issue(struct slot *slot, u64 now)
{
	enum step step = isa_step(&slot->wave, slot->insn);
	u64 ready = time_instruction(slot, slot->insn, step, now);

	slot->dispatch->instructions++;
	if (step == STEP_NEXT)
		fetch_next(slot, ready);
	else
		enter_state(slot, state_after(slot, step), ready);
}

static u32 first_in_line(struct simd *simd)
{
	if (opt.issue == CHOOSE_FIRST)
		return 0;
	return opt.issue == CHOOSE_RANDOM ? random_below(simd->waves) : simd->turn++ % simd->waves;
}

/* Returns how many waves moved. */
static u32 take_turn(struct simd *simd, u64 now)
{
	struct slot *ended[MAX_SLOTS];
	u32 age = first_in_line(simd), moved = 0, num_ended = 0;
	u64 wake = NEVER;

	for (u32 left = simd->waves; left; left--, age = age + 1 < simd->waves ? age + 1 : 0) {
		struct slot *slot = simd->by_age[age];

		if (slot->ready <= now && simd->unit_free[slot->unit] <= now) {
			moved++;
			if (slot->state == SLOT_ENDING) {
				ended[num_ended++] = slot;
				continue;
			}
			issue(slot, now);
		}
		wake = min(wake, slot->ready);
	}
	wake_simd(simd, max(wake, now + 1));
	while (num_ended)
		wave_end(ended[--num_ended]);
	return moved;
}

static u32 run_cycle(struct xcc *xcc)
{
	u32 number = xcc->now % CU_SIMDS, moved = 0;
	u64 *wake = xcc->wake[number], soonest = NEVER;

	for (u64 cus = xcc->occupied[number]; cus; cus &= cus - 1) {
		u32 cu = __builtin_ctzll(cus);

		if (wake[cu] <= xcc->now) {
			wake[cu] = NEVER;
			moved += take_turn(&xcc->cus[cu].simds[number], xcc->now);
		}
		soonest = min(soonest, wake[cu]);
	}
	xcc->soonest[number] = soonest;
	return moved;
}

static u64 next_event(const struct xcc *xcc)
{
	u64 next = xcc->launch_at;

	for (u32 i = 0; i < CU_SIMDS; i++)
		if (xcc->occupied[i])
			next = min(next, xcc->soonest[i]);
	return next;
}

/* Stops at the end of a dispatch, so that the packets after it cost no modelled time. */
bool xcc_run(struct xcc *xcc, u32 instructions)
{
	u64 stop = xcc->now + MAX_RUN_CYCLES, next;
	u32 work = 0;

	flush_translations();
	xcc->job_ready = false;
	while (work < instructions && xcc->now < stop && !xcc->job_ready &&
	       (next = next_event(xcc)) != NEVER) {
		xcc->now = max(xcc->now, next);
		if (xcc->launch_at <= xcc->now)
			dispatcher_run(xcc);
		work += 1 + run_cycle(xcc);
	}
	return work;
}
