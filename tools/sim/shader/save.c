// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Preemption. Silicon has a trap handler copy the waves to memory; here the copy is the host's.
 * Either way the cells keep their contents, and the waves may come back anywhere.
 */
#include <stdlib.h>
#include <string.h>

#include "xcc.h"

struct saved_wave {
	u64 pc, exec;
	u32 mode;
	bool scc, privileged;
	u8 state;
	struct execution execution;
	void *scratch;
	u32 sregs[SREG_M0 + 1];
	u32 rows[][WAVE_LANES];
};

static struct saved_wave *save_wave(struct slot *slot)
{
	const struct wave *w = &slot->wave;
	struct saved_wave *saved = zalloc(sizeof(*saved) + w->vgprs * sizeof(saved->rows[0]));

	saved->pc = w->pc;
	saved->exec = w->exec;
	saved->mode = w->mode;
	saved->scc = w->scc;
	saved->privileged = w->privileged;
	saved->state = slot->state;
	saved->execution = w->x;
	saved->scratch = slot->scratch;
	slot->scratch = NULL;
	for (u32 code = 0; code < ARRAY_SIZE(saved->sregs); code++)
		if (w->sreg[code])
			saved->sregs[code] = *w->sreg[code];
	for (u32 row = 0; row < w->vgprs; row++)
		memcpy(saved->rows[row], w->vgpr_file[(w->vgpr_base + row) % SIMD_VGPR_ROWS],
		       sizeof(saved->rows[row]));
	return saved;
}

void group_save(struct group *group)
{
	u32 bytes = group->dispatch->lds_bytes;

	for (u32 i = 0; i < group->waves; i++)
		if (group->slots[i])
			group->saved[i] = save_wave(group->slots[i]);
	if (bytes)
		group->saved_lds = memcpy(zalloc(bytes), group_lds(group), bytes);
	/* The waves that were at the barrier arrive again as they come back. */
	group->at_barrier = 0;
}

void group_restore_lds(struct group *group)
{
	u32 bytes = group->dispatch->lds_bytes;

	memcpy(group_lds(group), group->saved_lds, bytes);
	memset(group->lds_usage.written, 0xff, bytes / 4 / 8);
	free(group->saved_lds);
	group->saved_lds = NULL;
}

void wave_restore(struct slot *slot)
{
	struct saved_wave *saved = slot->group->saved[slot->number];
	struct wave *w = &slot->wave;

	w->pc = saved->pc;
	w->exec = saved->exec;
	w->mode = saved->mode;
	w->privileged = saved->privileged;
	wave_start(w);
	for (u32 code = 0; code < ARRAY_SIZE(saved->sregs); code++)
		if (w->sreg[code])
			wave_set_sreg(w, code, saved->sregs[code]);
	for (u32 row = 0; row < w->vgprs; row++)
		wave_set_vgpr(w, row, saved->rows[row], ~0ULL);
	w->scc = saved->scc;
	w->x = saved->execution;
	slot->state = saved->state;
	slot->scratch = saved->scratch;
	free(saved);
	slot->group->saved[slot->number] = NULL;
}

void group_free(struct group *group)
{
	for (u32 i = 0; i < group->waves; i++) {
		if (group->saved[i])
			free(group->saved[i]->scratch);
		free(group->saved[i]);
	}
	free(group->saved_lds);
	free(group);
}
