// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Which CUs exist, and how a wave is told where it is. */
#include "xcc.h"

static u16 active[NUM_XCCS][NUM_SES];
static u32 xccs_per_partition;

u32 partition_size(void)
{
	return xccs_per_partition;
}

void set_partition_size(u32 count)
{
	xccs_per_partition = count;
}

u32 active_cus(u32 xcc, u32 se)
{
	return active[xcc][se];
}

static void fuse_off_one(u32 xcc, u32 se, u32 draw)
{
	u16 rest = active[xcc][se];
	u32 skip = seeded_below("hole", xcc * MAX_CUS + draw, __builtin_popcount(rest));

	while (skip--)
		rest &= rest - 1;
	active[xcc][se] &= ~(rest & -rest);
}

void topology_init(void)
{
	set_partition_size(opt.xccs);
	for (u32 xcc = 0; xcc < NUM_XCCS; xcc++) {
		u32 first = seeded_below("short SE", xcc, NUM_SES), lost = MAX_CUS - opt.cus;

		if (opt.harvest == HARVEST_XCCS)
			lost += xcc % 2 ? 1 : -1;
		for (u32 se = 0; se < NUM_SES; se++)
			active[xcc][se] = BIT(CUS_PER_SE) - 1;
		for (u32 i = 0; i < lost; i++) {
			u32 turn = opt.harvest == HARVEST_SES ? i / (CUS_PER_SE - 1) : i;

			fuse_off_one(xcc, (first + turn) % NUM_SES, i);
		}
	}
}

void xcc_name_cus(struct xcc *xcc)
{
	u16 rest[NUM_SES];

	for (u32 se = 0; se < NUM_SES; se++)
		rest[se] = active[xcc->index][se];
	for (u32 turn = 0; turn < MAX_CUS; turn++) {
		struct cu *cu = &xcc->cus[xcc->num_cus];
		u32 se = turn % NUM_SES;

		if (!rest[se])
			continue;
		cu->index = xcc->num_cus++;
		cu->se = se;
		cu->id = __builtin_ctz(rest[se]);
		cu->rank = turn / NUM_SES;
		rest[se] &= rest[se] - 1;
	}
}

static u32 put(u32 value, int shift, int width)
{
	return field(value, 0, width) << shift;
}

static u32 base_field(u32 base, u32 unit)
{
	if (opt.base_units == UNITS_HALVED)
		unit /= 2;
	else if (opt.base_units == UNITS_DOUBLED)
		unit *= 2;
	return base / unit;
}

static u32 hw_id(const struct slot *slot, const struct seat *seat)
{
	const struct cu *cu = slot->group->cu;
	u32 vmid = slot->dispatch->launch.vm.vmid;

	/* The other layout is gfx10's HW_ID1. */
	if (opt.moved_fields == MOVED_HW_ID)
		return put(seat->slot.first, 0, 5) | put(seat->simd, 8, 2) | put(cu->id, 10, 4) |
		       put(cu->se, 18, 2);
	return put(seat->slot.first, 0, 4) | put(seat->simd, 4, 2) | put(cu->id, 8, 4) |
	       put(cu->se, 13, 3) | put(slot->group->id[0], 16, 4) | put(vmid, 20, 4) |
	       put(1, 30, 2);
}

static u32 gpr_alloc(const struct slot *slot, const struct seat *seat)
{
	u32 vgpr_base = base_field(seat->vgprs.first * opt.vgpr_granule, 8);
	u32 sgpr_base = base_field(seat->sgprs.first * opt.sgpr_granule, 16);
	u32 vgprs = slot->dispatch->vgprs / 8 - 1;
	u32 sgprs = div_round_up(slot->dispatch->sgprs, 16) - 1;

	/* The other layout is gfx900's. */
	if (opt.moved_fields == MOVED_GPR_ALLOC)
		return put(vgpr_base, 0, 6) | put(vgprs, 8, 6) | put(sgpr_base, 16, 6) |
		       put(sgprs, 24, 4);
	return put(vgpr_base, 0, 6) | put(vgprs, 6, 6) |
	       put(slot->wave.accum_offset / 4 - 1, 12, 6) | put(sgpr_base, 18, 6) |
	       put(sgprs, 24, 4);
}

void describe_wave(struct slot *slot, const struct seat *seat)
{
	u32 lds_base = base_field(slot->group->lds.first * opt.lds_granule, 256);
	u32 xcc = slot->dispatch->xcc->index;
	struct wave *w = &slot->wave;

	if (opt.xcc_id_per_partition)
		xcc %= partition_size();
	w->hw_id = hw_id(slot, seat);
	w->gpr_alloc = gpr_alloc(slot, seat);
	w->lds_alloc = put(lds_base, 0, 8) | put(slot->dispatch->lds_bytes / 256,
						 opt.moved_fields == MOVED_LDS_ALLOC ? 16 : 12, 9);
	w->xcc_id = put(xcc, opt.moved_fields == MOVED_XCC_ID ? 2 : 0, 4);
}
