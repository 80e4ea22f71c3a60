// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Who wrote each non-zero cell. A wave's writes are entered when it leaves, or somebody asks. */
#include <stdlib.h>
#include <string.h>

#include "xcc.h"

struct account {
	struct account *next;
	u32 process;
	u32 started; /* a bit for the first XCC of each partition that it has run on */
	u64 owned[NUM_XCCS][SIM_FILES];
	u64 leaked[SIM_FILES], read[SIM_FILES];
};

struct leak_sums leak_sums;
static struct account *accounts;
static u64 nonzero[NUM_XCCS][SIM_FILES];
static u32 last_process[NUM_XCCS]; /* by a partition's first XCC */

struct account *account_of(u32 process)
{
	struct account *account;

	for (account = accounts; account; account = account->next)
		if (account->process == process)
			return account;
	account = zalloc(sizeof(*account));
	account->process = process;
	account->next = accounts;
	accounts = account;
	return account;
}

void audit_reset(void)
{
	struct account *account;

	while ((account = accounts)) {
		accounts = account->next;
		free(account);
	}
	memset(last_process, 0, sizeof(last_process));
	memset(&leak_sums, 0, sizeof(leak_sums));
}

static u64 nonzero_cells(const u32 *cells)
{
	u32 zeroes = 0;
	u64 mask = 0;

	/* The compiler makes vector code of this loop, and most lines are all one or the other. */
	for (u32 i = 0; i < LINE_CELLS; i++)
		zeroes += !cells[i];
	if (zeroes % LINE_CELLS == 0)
		return zeroes ? 0 : ~0ULL;
	for (u32 i = 0; i < LINE_CELLS; i++)
		mask |= (u64) !!cells[i] << i;
	return mask;
}

static void set_share(const struct file *file, struct share *share, u64 cells)
{
	int change;

	if (cells == share->cells)
		return;
	change = __builtin_popcountll(cells) - __builtin_popcountll(share->cells);
	share->owner->owned[file->xcc][file->kind] += change;
	nonzero[file->xcc][file->kind] += change;
	share->cells = cells;
}

/* Takes @cells from their owners. The head of the list stays, even if it is empty. */
static void disown(const struct file *file, struct share *head, u64 cells)
{
	struct share **link = &head->next, *share;

	set_share(file, head, head->cells & ~cells);
	while ((share = *link)) {
		set_share(file, share, share->cells & ~cells);
		if (share->cells) {
			link = &share->next;
		} else {
			*link = share->next;
			free(share);
		}
	}
}

void audit_claim(struct file *file, u32 line, u64 cells, struct account *owner)
{
	struct share *head = &file->lines[line], *share = head;

	disown(file, head, cells);
	cells &= nonzero_cells(file->cells + line * LINE_CELLS);
	if (!cells)
		return;
	while (share && share->owner != owner)
		share = share->next;
	if (!share && head->cells) {
		share = zalloc(sizeof(*share));
		share->next = head->next;
		head->next = share;
	}
	share = share ?: head;
	share->owner = owner;
	set_share(file, share, share->cells | cells);
}

struct account *audit_owner(const struct file *file, u32 cell)
{
	for (const struct share *share = &file->lines[cell / LINE_CELLS]; share;
	     share = share->next)
		if (share->cells & BIT(cell % LINE_CELLS))
			return share->owner;
	return NULL;
}

void audit_erase(struct file *file)
{
	for (u32 line = 0; line < div_round_up(file->size, LINE_CELLS); line++)
		disown(file, &file->lines[line], ~0ULL);
}

static void enter_line(struct file *file, u32 line, u64 written, u64 inherited,
		       struct account *user)
{
	for (struct share *share = &file->lines[line]; inherited && share; share = share->next)
		if (share->cells && share->owner != user &&
		    share->owner->process != FIRMWARE_PROCESS)
			user->read[file->kind] += __builtin_popcountll(share->cells & inherited);
	if (written)
		audit_claim(file, line, written, user);
}

static void audit_vgprs(struct slot *slot)
{
	struct file *file = &slot->simd->vgprs;
	struct wave *w = &slot->wave;
	u32 origin = (w->vgpr_file[0] - file->cells) / WAVE_LANES;

	for (u32 row = 0; row < w->vgprs; row++) {
		enter_line(file, origin + (w->vgpr_base + row) % SIMD_VGPR_ROWS,
			   w->rows[row].written, w->rows[row].inherited, slot->dispatch->account);
		w->rows[row].inherited = 0;
	}
}

static void audit_sgprs(struct slot *slot)
{
	struct file *file = &slot->simd->sgprs;
	u32 lines = div_round_up(file->size, LINE_CELLS);
	u64 written[MAX_SGPR_LINES] = {}, inherited[MAX_SGPR_LINES] = {};
	struct wave *w = &slot->wave;

	for (u32 code = 0; code <= SREG_M0; code++) {
		u32 cell;

		if (!w->sreg[code] || w->sreg[code] == &slot->m0)
			continue;
		cell = w->sreg[code] - file->cells;
		written[cell / LINE_CELLS] |= (u64)(w->sregs_written >> code & 1)
					      << cell % LINE_CELLS;
		inherited[cell / LINE_CELLS] |= (u64)(w->sregs_inherited >> code & 1)
						<< cell % LINE_CELLS;
	}
	for (u32 line = 0; line < lines; line++)
		enter_line(file, line, written[line], inherited[line], slot->dispatch->account);
	w->sregs_inherited = 0;
}

void audit_wave(struct slot *slot)
{
	audit_vgprs(slot);
	audit_sgprs(slot);
}

void audit_lds(struct group *group)
{
	struct file *file = &group->cu->lds;
	struct lds_usage *usage = &group->lds_usage;
	u32 first = (group_lds(group) - file->cells) / LINE_CELLS;

	for (u32 line = 0; line < group->dispatch->lds_bytes / 4 / LINE_CELLS; line++) {
		enter_line(file, first + line, usage->written[line], usage->inherited[line],
			   group->dispatch->account);
		usage->inherited[line] = 0;
	}
}

static void audit_group(struct group *group)
{
	audit_lds(group);
	for (u32 i = 0; i < group->waves; i++)
		if (group->slots[i])
			audit_wave(group->slots[i]);
}

static void catch_up(u32 first, u32 count)
{
	for (u32 i = first; i < first + count; i++) {
		if (!xccs[i])
			continue;
		xcc_power_check(xccs[i]);
		for (struct dispatch *d = xccs[i]->dispatches; d; d = d->next)
			for (struct group *group = d->resident; group; group = group->next)
				audit_group(group);
	}
}

void audit_start(const struct dispatch *dispatch)
{
	const struct account *firmware = account_of(FIRMWARE_PROCESS);
	u32 partition = dispatch->xcc->index / partition_size(),
	    first = partition * partition_size();
	struct account *account = dispatch->account;
	bool resumes = account->started & BIT(first);
	u64 cells[SIM_FILES] = {};

	if (account == firmware || (resumes && last_process[first] == account->process))
		return;
	last_process[first] = account->process;
	account->started |= BIT(first);

	catch_up(first, partition_size());
	for (u32 file = 0; file < SIM_FILES; file++) {
		for (u32 xcc = first; xcc < first + partition_size(); xcc++)
			cells[file] += nonzero[xcc][file] - account->owned[xcc][file] -
				       firmware->owned[xcc][file];
		account->leaked[file] += resumes ? 0 : cells[file];
		leak_sums.cells[file] += cells[file];
	}
	leak_sums.starts++;
	note("%s process=%u pasid=%u partition=%u leaked=%lu vgpr=%lu sgpr=%lu lds=%lu",
	     resumes ? "resume" : "start", account->process, dispatch->job->pasid, partition,
	     cells[SIM_VGPR] + cells[SIM_SGPR] + cells[SIM_LDS], cells[SIM_VGPR], cells[SIM_SGPR],
	     cells[SIM_LDS]);
}

struct sim_audit audit_of(u32 process)
{
	const struct account *account = account_of(process);
	struct sim_audit audit = {};

	catch_up(0, NUM_XCCS);
	for (u32 file = 0; file < SIM_FILES; file++) {
		audit.leaked[file] = account->leaked[file];
		audit.read[file] = account->read[file];
		for (u32 xcc = 0; xcc < NUM_XCCS; xcc++)
			audit.owned[file] += account->owned[xcc][file];
	}
	return audit;
}

u64 audit_nonzero(enum sim_file file, bool with_firmware)
{
	u64 of_firmware = audit_of(FIRMWARE_PROCESS).owned[file], cells = 0;

	for (u32 xcc = 0; xcc < NUM_XCCS; xcc++)
		cells += nonzero[xcc][file];
	return with_firmware ? cells : cells - of_firmware;
}
