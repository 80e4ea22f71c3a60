// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The cell that cannot be cleared: a wave that ends with zero there leaves what it found. */
#include "xcc.h"

static struct sticky {
	struct file *file;
	u32 cell;
	const void *holder;
	u32 found;
	struct account *found_owner;
} sticky;

/* Whoever holds the bottom of a register file has its launch values there: nobody can read those. */
static u32 readable_cell(u32 size)
{
	const u32 unreadable[SIM_FILES] = {
		[SIM_VGPR] = opt.launch_all_lanes ? WAVE_LANES : 1, [SIM_SGPR] = opt.launch_sgprs
	};
	u32 first = unreadable[opt.sticky];

	return first + seeded_below("sticky cell", opt.sticky, size - first);
}

static u32 allocatable_cells(const struct file *file)
{
	return file->kind == SIM_SGPR ? opt.sgpr_cells : file->size;
}

void sticky_forget(void)
{
	sticky = (struct sticky){};
}

void sticky_choose(void)
{
	static const char *const names[] = { "vgpr", "sgpr", "lds" };
	struct file *file;
	struct simd *simd;
	struct xcc *xcc;
	struct cu *cu;
	u32 cell;

	if (opt.sticky == SIM_FILES) {
		sticky_forget();
		return;
	}
	xcc = xcc_get(seeded_below("sticky XCC", opt.sticky, opt.xccs));
	cu = &xcc->cus[seeded_below("sticky CU", opt.sticky, xcc->num_cus)];
	simd = &cu->simds[opt.sticky == SIM_LDS ?
				  0 :
				  seeded_below("sticky SIMD", opt.sticky, CU_SIMDS)];
	file = (struct file *[]){ &simd->vgprs, &simd->sgprs, &cu->lds }[opt.sticky];
	cell = opt.sticky_cell == OPTION_UNSET ? readable_cell(allocatable_cells(file)) :
						 opt.sticky_cell;
	if (file == sticky.file && cell == sticky.cell)
		return;
	sticky = (struct sticky){ .file = file, .cell = cell };
	note("sticky file=%s xcc=%u se=%u cu=%u simd=%u cell=%u", names[opt.sticky], xcc->index,
	     cu->se, cu->id, simd->index, cell);
}

void sticky_enter(const struct file *file, u32 first, u32 count, const void *holder)
{
	u32 size = allocatable_cells(file);

	if (file != sticky.file || (sticky.cell + size - first) % size >= count)
		return;
	sticky.holder = holder;
	sticky.found = file->cells[sticky.cell];
	sticky.found_owner = audit_owner(file, sticky.cell);
}

void sticky_leave(const void *holder)
{
	if (holder != sticky.holder)
		return;
	sticky.holder = NULL;
	if (sticky.file->cells[sticky.cell])
		return;
	sticky.file->cells[sticky.cell] = sticky.found;
	audit_claim(sticky.file, sticky.cell / LINE_CELLS, BIT(sticky.cell % LINE_CELLS),
		    sticky.found_owner);
}
