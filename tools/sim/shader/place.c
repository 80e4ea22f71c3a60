// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Finds a workgroup's waves their slots, registers and LDS on one CU. */
#include "xcc.h"

void room_init(struct room *room)
{
	*room = (struct room){ .lds.granules = opt.lds_bytes / opt.lds_granule };
	for (u32 simd = 0; simd < CU_SIMDS; simd++) {
		room->slots[simd].granules = opt.wave_slots;
		room->vgprs[simd].granules = opt.vgpr_rows / opt.vgpr_granule;
		room->sgprs[simd].granules = opt.sgpr_cells / opt.sgpr_granule;
	}
}

static void give_back(struct room *room, const struct seat *seat)
{
	pool_give(&room->slots[seat->simd], seat->slot);
	pool_give(&room->vgprs[seat->simd], seat->vgprs);
	pool_give(&room->sgprs[seat->simd], seat->sgprs);
}

static bool take_seat(struct room *room, const struct dispatch *dispatch, u32 simd,
		      enum alloc_order order, struct seat *seat)
{
	const struct firmware_launch *firmware = dispatch->launch.firmware;
	u32 sgprs = div_round_up(dispatch->sgprs + dispatch->trap * TRAP_SGPRS, opt.sgpr_granule);
	struct pool_rules slot = { order }, vector = { order, opt.wrap }, scalar = vector;

	if (firmware)
		scalar.fence = granule_mask(firmware->first_sgpr / opt.sgpr_granule) |
			       ~granule_mask(div_round_up(firmware->end_sgpr, opt.sgpr_granule));
	*seat = (struct seat){ .simd = simd };
	if (pool_take(&room->slots[simd], 1, &slot, &seat->slot) &&
	    pool_take(&room->vgprs[simd], div_round_up(dispatch->vgprs, opt.vgpr_granule), &vector,
		      &seat->vgprs) &&
	    pool_take(&room->sgprs[simd], sgprs, &scalar, &seat->sgprs))
		return true;
	give_back(room, seat);
	return false;
}

static bool seat_wave(struct room *room, const struct dispatch *dispatch, enum alloc_order order,
		      struct seat *seat)
{
	u32 first = opt.simd_order == CHOOSE_FIRST ? 0 : room->next_simd;

	for (u32 i = 0; i < CU_SIMDS; i++) {
		u32 simd = (first + i) % CU_SIMDS;

		if (take_seat(room, dispatch, simd, order, seat)) {
			room->next_simd = (simd + 1) % CU_SIMDS;
			return true;
		}
	}
	return false;
}

static bool try_order(struct group *group, struct cu *cu, enum alloc_order order)
{
	const struct dispatch *dispatch = group->dispatch;
	struct room trial = cu->room;

	if (!pool_take(&trial.lds, div_round_up(dispatch->lds_bytes, opt.lds_granule),
		       &(struct pool_rules){ order }, &group->lds))
		return false;
	if (opt.simd_order == CHOOSE_RANDOM)
		trial.next_simd = random_below(CU_SIMDS);
	for (u32 i = 0; i < group->waves; i++)
		if (group->live & BIT(i) && !seat_wave(&trial, dispatch, order, &group->seats[i]))
			return false;
	cu->room = trial;
	return true;
}

/* Firmware's contract names the cells that its waves get. */
static enum alloc_order order_for(const struct dispatch *dispatch)
{
	return dispatch->launch.firmware ? ALLOC_LOWEST : opt.alloc;
}

/* No silicon fragments an empty CU so that a legal group can never start. */
bool place_group(struct group *group, struct cu *cu)
{
	return try_order(group, cu, order_for(group->dispatch)) ||
	       (!cu->groups && try_order(group, cu, ALLOC_LOWEST));
}

/* A wave that starts late chooses again, and may get what an earlier one has left. */
void reseat_wave(struct group *group, u32 number)
{
	struct seat *seat = &group->seats[number];

	give_back(&group->cu->room, seat);
	if (!take_seat(&group->cu->room, group->dispatch, seat->simd, order_for(group->dispatch),
		       seat))
		fatal("a wave has lost the registers that were kept for it");
}

void unseat_wave(struct group *group, u32 number)
{
	give_back(&group->cu->room, &group->seats[number]);
}
