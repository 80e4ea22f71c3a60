// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Binds a wave to its cells, and writes what a launch writes. */
#include <string.h>

#include "xcc.h"

#define RSRC1_PRIV	    BIT(20)
#define RSRC2_GROUP_ID(dim) BIT(7 + (dim))
#define RSRC2_GROUP_INFO    BIT(10)
#define FIRST_WAVE	    BIT(31)
#define SPECIAL_SGPRS	    6
#define TTMP_FIRST_SET	    4

static const u32 zero_row[WAVE_LANES];

u32 *group_lds(const struct group *group)
{
	return group->cu->lds.cells + group->lds.first * opt.lds_granule / 4;
}

void group_launch(struct group *group)
{
	struct file *lds = &group->cu->lds;
	u32 bytes = group->dispatch->lds_bytes;

	sticky_enter(lds, group_lds(group) - lds->cells, bytes / 4, group);
	if (group->saved_lds) {
		group_restore_lds(group);
	} else if (opt.launch_zeroes == ZEROES_ALL) {
		memset(group_lds(group), 0, bytes);
		memset(group->lds_usage.written, 0xff, bytes / 4 / 8);
	}
}

static void bind_vgprs(struct slot *slot, const struct seat *seat)
{
	const struct dispatch *dispatch = slot->dispatch;
	u32 first = seat->vgprs.first * opt.vgpr_granule;
	struct file *file = &slot->simd->vgprs;
	struct wave *w = &slot->wave;

	/* The instruction set knows one size of file, which matters only if the rows wrap. */
	w->vgprs = dispatch->vgprs;
	w->vgpr_base = first + w->vgprs > opt.vgpr_rows ? first : 0;
	w->vgpr_file = (u32(*)[WAVE_LANES])file->cells + (first - w->vgpr_base);
	w->accum_offset = 4 * (field(dispatch->launch.regs[COMPUTE_PGM_RSRC3], 0, 6) + 1);
	sticky_enter(file, first * WAVE_LANES, w->vgprs * WAVE_LANES, slot);
}

static void bind_sgprs(struct slot *slot, const struct seat *seat)
{
	const struct dispatch *dispatch = slot->dispatch;
	u32 first = seat->sgprs.first * opt.sgpr_granule, size = opt.sgpr_cells;
	u32 top = first + min(dispatch->sgprs, SREG_TTMP) - SPECIAL_SGPRS;
	struct file *file = &slot->simd->sgprs;
	u32 *own = file->cells + size + seat->slot.first * SLOT_CELLS;
	struct wave *w = &slot->wave;

	w->sgprs = dispatch->sgprs;
	w->sgpr_base = first + w->sgprs > size ? first : 0;
	w->sgpr_file = file->cells + (first - w->sgpr_base);
	w->flat_scratch = opt.specials_in_slot ? own + SLOT_FLAT_SCRATCH : file->cells + top % size;
	w->xnack_mask =
		opt.specials_in_slot ? own + SLOT_XNACK_MASK : file->cells + (top + 2) % size;
	w->vcc = file->cells + (top + 4) % size;
	slot->m0 = 0;
	w->m0 = opt.specials_in_slot ? own + SLOT_M0 : &slot->m0;
	w->ttmp = dispatch->trap ? file->cells + (first + w->sgprs) % size : NULL;
	sticky_enter(file, first, seat->sgprs.count * opt.sgpr_granule, slot);
}

static void bind(struct slot *slot, const struct seat *seat)
{
	const struct launch *launch = &slot->dispatch->launch;
	u32 rsrc1 = launch->regs[COMPUTE_PGM_RSRC1];
	struct wave *w = &slot->wave;

	bind_vgprs(slot, seat);
	bind_sgprs(slot, seat);
	w->lds = (u8 *)group_lds(slot->group);
	w->lds_bytes = slot->dispatch->lds_bytes;
	w->lds_usage = &slot->group->lds_usage;
	w->scratch = SCRATCH_ADDRESS;
	w->scratch_bytes = launch->scratch_bytes;
	w->shared_aperture = launch->shared_aperture;
	w->private_aperture = launch->private_aperture;
	w->mode = field(rsrc1, 12, 8) | field(rsrc1, 21, 1) << 8 | field(rsrc1, 23, 1) << 9;
	w->privileged = launch->firmware ? opt.firmware_priv : rsrc1 & RSRC1_PRIV;
	w->owner = slot;
	describe_wave(slot, seat);
}

static void zero_registers(struct wave *w)
{
	for (u32 code = 0; code <= SREG_M0; code++)
		if (w->sreg[code])
			wave_set_sreg(w, code, 0);
	for (u32 row = 0; row < w->vgprs; row++)
		wave_set_vgpr(w, row, zero_row, ~0ULL);
}

/* Sources disagree on all but the first-wave bit, so firmware's waves get noise in the rest. */
static u32 group_info(const struct slot *slot)
{
	u32 rest = slot->number << 6 | slot->group->waves;

	if (slot->dispatch->launch.firmware)
		rest = random_below(FIRST_WAVE);
	return (slot->number ? 0 : FIRST_WAVE) | rest;
}

static void write_sgprs(struct slot *slot)
{
	const u32 *regs = slot->dispatch->launch.regs;
	u32 rsrc2 = regs[COMPUTE_PGM_RSRC2], code;
	struct wave *w = &slot->wave;
	u32 values[NUM_USER_DATA + 4 + 16] = {}, count = field(rsrc2, 1, 5);

	memcpy(values, regs + COMPUTE_USER_DATA, count * sizeof(u32));
	for (int i = 0; i < 3; i++)
		if (rsrc2 & RSRC2_GROUP_ID(i))
			values[count++] = slot->group->id[i];
	if (rsrc2 & RSRC2_GROUP_INFO)
		values[count++] = group_info(slot);
	for (code = 0; code < min(count + opt.launch_sgprs, w->sgprs); code++)
		wave_set_sreg(w, code, values[code]);

	if (w->scratch_bytes) {
		wave_set_sreg(w, SREG_FLAT_SCRATCH, w->scratch);
		wave_set_sreg(w, SREG_FLAT_SCRATCH + 1, w->scratch >> 32);
	}
}

static void write_ttmps(struct slot *slot)
{
	const u32 *id = slot->group->id;
	u64 packet = slot->dispatch->launch.packet;
	const u32 values[] = { 0, 0, packet, packet >> 32, id[0], id[1], id[2], slot->number };

	for (u32 i = 0; i < ARRAY_SIZE(values); i++)
		wave_set_sreg(&slot->wave, SREG_TTMP + TTMP_FIRST_SET + i, values[i]);
}

/* v0 holds x, y and z in ten bits each, as far as the dispatch asks for them. */
static void write_work_item_ids(struct slot *slot)
{
	u32 dims = 1 + min(field(slot->dispatch->launch.regs[COMPUTE_PGM_RSRC2], 11, 2), 2);
	const u32 *size = slot->group->size;
	u32 thread = slot->number * WAVE_LANES, ids[WAVE_LANES] = {};
	u32 x = thread % size[0], y = thread / size[0] % size[1], z = thread / size[0] / size[1];

	for (u32 lane = 0; lane < WAVE_LANES && z < size[2]; lane++) {
		ids[lane] = (x | y << 10 | z << 20) & low_bits(10 * dims);
		if (++x < size[0])
			continue;
		x = 0;
		y = (y + 1) % size[1];
		z += !y;
	}
	wave_set_vgpr(&slot->wave, 0, ids, opt.launch_all_lanes ? ~0ULL : slot->wave.exec);
}

static void start_afresh(struct slot *slot)
{
	struct dispatch *dispatch = slot->dispatch;
	const u32 *size = slot->group->size;
	struct wave *w = &slot->wave;

	w->pc = dispatch->entry;
	w->exec = low_bits(size[0] * size[1] * size[2] - slot->number * WAVE_LANES);
	wave_start(w);
	if (opt.launch_zeroes)
		zero_registers(w);
	write_sgprs(slot);
	if (w->ttmp)
		write_ttmps(slot);
	write_work_item_ids(slot);

	slot->state = SLOT_RUNNING;
	slot->scratch = w->scratch_bytes ?
				zalloc(round_up(w->scratch_bytes * WAVE_LANES, PAGE_BYTES)) :
				NULL;
	dispatch->job->tally[dispatch->xcc->index].waves++;
	dispatch->xcc->tally.waves++;
}

struct slot *wave_launch(struct group *group, u32 number)
{
	const struct seat *seat = &group->seats[number];
	struct simd *simd = &group->cu->simds[seat->simd];
	struct slot *slot = &simd->slots[seat->slot.first];

	slot->dispatch = group->dispatch;
	slot->group = group;
	slot->simd = simd;
	slot->number = number;
	slot->code = NULL;
	slot->vm.issued = 0;
	slot->lgkm.issued = 0;
	bind(slot, seat);
	if (group->saved[number])
		wave_restore(slot);
	else
		start_afresh(slot);
	return slot;
}
