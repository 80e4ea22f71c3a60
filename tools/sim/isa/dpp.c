// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Data-parallel primitives: which lane's value a lane takes as its first source. */
#include "valu.h"

#define ROW_LANES 16

static int within(int lane, int first, int count)
{
	return lane >= first && lane < first + count ? lane : DPP_NO_LANE;
}

int dpp_source_lane(unsigned int control, int lane)
{
	int row = lane & -ROW_LANES, amount = control % ROW_LANES;

	switch (control) {
	case 0x000 ... 0x0ff: /* quad_perm */
		return (lane & ~3) + bits(control, 2 * (lane & 3), 2);
	case 0x101 ... 0x10f: /* row_shl */
		return within(lane + amount, row, ROW_LANES);
	case 0x111 ... 0x11f: /* row_shr */
		return within(lane - amount, row, ROW_LANES);
	case 0x121 ... 0x12f: /* row_ror */
		return row + ((lane - amount) & (ROW_LANES - 1));
	case 0x130: /* wave_shl */
		return within(lane + 1, 0, WAVE_LANES);
	case 0x134: /* wave_rol */
		return (lane + 1) & (WAVE_LANES - 1);
	case 0x138: /* wave_shr */
		return within(lane - 1, 0, WAVE_LANES);
	case 0x13c: /* wave_ror */
		return (lane - 1) & (WAVE_LANES - 1);
	case 0x140: /* row_mirror */
		return lane ^ 15;
	case 0x141: /* row_half_mirror */
		return lane ^ 7;
	case 0x142: /* row_bcast:15 */
		return within(row - 1, 0, WAVE_LANES);
	case 0x143: /* row_bcast:31 */
		return lane > 31 ? 31 : DPP_NO_LANE;
	case 0x150 ... 0x15f: /* row_newbcast */
		return row + amount;
	default:
		return DPP_UNKNOWN;
	}
}
