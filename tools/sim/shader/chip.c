// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The XCCs: their storage, their power, and their turns on the host's CPU. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "xcc.h"

/* Calls of shader_run() that one XCC gets in a row; its waves then stay in the host's cache. */
#define TURN_LENGTH 16

struct xcc *xccs[NUM_XCCS];
static u32 turn;

/* Takes @bytes of the XCC's memory; before that exists, only measures. */
static void *carve(struct xcc *xcc, size_t *used, size_t bytes)
{
	void *start = xcc->memory ? xcc->memory + *used : NULL;

	*used += round_up(bytes, 64);
	return start;
}

static void carve_file(struct xcc *xcc, size_t *used, struct file *file, enum sim_file kind,
		       u32 size)
{
	u32 lines = div_round_up(size, LINE_CELLS);

	*file = (struct file){ .size = size, .kind = kind, .xcc = xcc->index };
	file->cells = carve(xcc, used, lines * LINE_CELLS * sizeof(u32));
	file->lines = carve(xcc, used, lines * sizeof(struct share));
}

static size_t lay_out(struct xcc *xcc)
{
	size_t used = 0;

	for (struct cu *cu = xcc->cus; cu < xcc->cus + xcc->num_cus; cu++) {
		cu->xcc = xcc;
		room_init(&cu->room);
		carve_file(xcc, &used, &cu->lds, SIM_LDS, opt.lds_bytes / 4);
		for (struct simd *simd = cu->simds; simd < cu->simds + CU_SIMDS; simd++) {
			simd->index = simd - cu->simds;
			simd->cu = cu;
			simd->slots = carve(xcc, &used, opt.wave_slots * sizeof(struct slot));
			carve_file(xcc, &used, &simd->vgprs, SIM_VGPR, opt.vgpr_rows * WAVE_LANES);
			carve_file(xcc, &used, &simd->sgprs, SIM_SGPR,
				   opt.sgpr_cells + opt.wave_slots * SLOT_CELLS);
		}
	}
	return used;
}

struct xcc *xcc_get(u32 index)
{
	struct xcc *xcc = xccs[index];
	size_t bytes;

	if (xcc)
		return xcc;
	xcc = zalloc(sizeof(*xcc));
	xcc->index = index;
	xcc->launch_at = NEVER;
	xcc->tally.begin = NEVER;
	memset(xcc->soonest, 0xff, sizeof(xcc->soonest));
	memset(xcc->wake, 0xff, sizeof(xcc->wake));
	xcc_name_cus(xcc);

	bytes = lay_out(xcc);
	xcc->block = zalloc(bytes + PAGE_BYTES);
	xcc->memory = xcc->block + -(uintptr_t)xcc->block % PAGE_BYTES;
	madvise(xcc->memory, bytes, MADV_HUGEPAGE);
	lay_out(xcc);
	xccs[index] = xcc;
	return xcc;
}

static void for_each_file(struct xcc *xcc, void (*visit)(struct file *file))
{
	for (struct cu *cu = xcc->cus; cu < xcc->cus + xcc->num_cus; cu++) {
		visit(&cu->lds);
		for (struct simd *simd = cu->simds; simd < cu->simds + CU_SIMDS; simd++) {
			visit(&simd->vgprs);
			visit(&simd->sgprs);
		}
	}
}

static void erase_file(struct file *file)
{
	memset(file->cells, 0, file->size * sizeof(u32));
	audit_erase(file);
}

static void erase(struct xcc *xcc)
{
	for_each_file(xcc, erase_file);
	xcc->used = xcc->dispatches;
}

void shader_erase(void)
{
	for (u32 i = 0; i < NUM_XCCS; i++)
		if (xccs[i] && xccs[i]->used)
			erase(xccs[i]);
}

/* Nobody can tell when the power went, so it goes when somebody looks. */
void xcc_power_check(struct xcc *xcc)
{
	u64 delay = opt.power_down == POWER_DOWN_DELAY ? opt.power_down_ms * TICKS_PER_MS : 0;

	if (opt.power_down == POWER_DOWN_NEVER || xcc->jobs || !xcc->used ||
	    gpu_clock() - xcc->idle_since < delay)
		return;
	note("power-down xcc=%u", xcc->index);
	erase(xcc);
}

void shader_power_on(void)
{
	turn = 0;
	topology_init();
	sticky_choose();
}

void shader_power_off(void)
{
	for (u32 i = 0; i < NUM_XCCS; i++) {
		if (!xccs[i])
			continue;
		for_each_file(xccs[i], audit_erase);
		free(xccs[i]->block);
		free(xccs[i]);
		xccs[i] = NULL;
	}
	sticky_forget();
	audit_reset();
}

const char *shader_set_options(const struct options *base, const char *words)
{
	struct options old = opt;
	const char *error;

	for (u32 i = 0; i < NUM_XCCS; i++) {
		if (xccs[i]) {
			xcc_power_check(xccs[i]);
			dispatcher_wake(xccs[i]);
		}
	}
	if (base)
		opt = *base;
	error = options_apply(words, true);
	if (error)
		opt = old;
	else
		sticky_choose();
	return error;
}

bool shader_run(u32 instructions)
{
	if (opt.hang)
		return false;
	for (u32 tries = 0; tries < NUM_XCCS; tries++) {
		struct xcc *xcc = xccs[turn / TURN_LENGTH % NUM_XCCS];

		turn++;
		if (xcc && xcc->dispatches && xcc_run(xcc, instructions))
			return true;
		turn = round_up(turn, TURN_LENGTH);
	}
	return false;
}

u64 shader_clock(u32 xcc)
{
	return xccs[xcc] ? xccs[xcc]->now : 0;
}

struct tally shader_tally(u32 index, bool restart)
{
	struct xcc *xcc = xccs[index];
	struct tally tally = {};

	if (!xcc)
		return tally;
	for (struct dispatch *dispatch = xcc->dispatches; dispatch; dispatch = dispatch->next)
		dispatch_count(dispatch);
	tally = xcc->tally;
	tally.begin = min(tally.begin, tally.end);
	if (restart)
		xcc->tally = (struct tally){ .begin = NEVER };
	return tally;
}
