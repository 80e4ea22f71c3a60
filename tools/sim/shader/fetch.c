// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What a wave gets from outside its CU: instructions, data and the time. */
#include <stdlib.h>
#include <string.h>

#include "xcc.h"

#define PAGE_DWORDS (PAGE_BYTES / 4)

/* A dispatch decodes each of its instructions once. */
struct code_page {
	u64 number;
	struct code_page *next;
	bool decoded[PAGE_DWORDS];
	struct insn insns[PAGE_DWORDS];
};

/* Only a short cut for the host: it never outlives one xcc_run(), so it is never stale. */
static struct translation {
	const struct dispatch *dispatch;
	u64 key;
	u8 *host;
} translations[64];

/* amdgpu sends faults to one, in gfxhub_v1_2_xcc_init_system_aperture_regs(). */
static u8 dummy_page[PAGE_BYTES];

static struct code_page *code_page(struct dispatch *dispatch, u64 number)
{
	struct code_page *page;

	for (page = dispatch->code; page; page = page->next)
		if (page->number == number)
			return page;
	page = zalloc(sizeof(*page));
	page->number = number;
	page->next = dispatch->code;
	dispatch->code = page;
	return page;
}

static u32 code_word(const struct dispatch *dispatch, u64 address)
{
	u64 index = (address - dispatch->entry) / 4;

	if (!dispatch->launch.firmware || !opt.cleaner_dwords)
		return vm_read32(dispatch->launch.vm, address);
	if (index >= opt.cleaner_dwords)
		fatal("the firmware's cleaner has run off its code");
	return opt.cleaner[index];
}

const struct insn *fetch(struct slot *slot)
{
	u64 pc = slot->wave.pc;
	u32 index = pc % PAGE_BYTES / 4, words[2] = {};
	struct code_page *page = slot->code;

	if (!page || page->number != pc / PAGE_BYTES) {
		page = code_page(slot->dispatch, pc / PAGE_BYTES);
		slot->code = page;
	}
	if (page->decoded[index])
		return &page->insns[index];

	words[0] = code_word(slot->dispatch, pc);
	if (isa_size(words[0]) > 4)
		words[1] = code_word(slot->dispatch, pc + 4);
	isa_decode(&page->insns[index], words);
	page->decoded[index] = true;
	return &page->insns[index];
}

void forget_code(struct dispatch *dispatch)
{
	for (struct code_page *page = dispatch->code; page; page = page->next)
		memset(page->decoded, 0, sizeof(page->decoded));
}

void free_code(struct dispatch *dispatch)
{
	struct code_page *page;

	while ((page = dispatch->code)) {
		dispatch->code = page->next;
		free(page);
	}
}

void flush_translations(void)
{
	memset(translations, 0, sizeof(translations));
}

void *wave_memory(struct wave *w, u64 address, bool write)
{
	const struct slot *slot = w->owner;
	const struct dispatch *dispatch = slot->dispatch;
	u64 offset = address % PAGE_BYTES, key = address / PAGE_BYTES * 2 + write;
	struct translation *known = &translations[key % ARRAY_SIZE(translations)];

	if (address - SCRATCH_ADDRESS < (u64)w->scratch_bytes * WAVE_LANES)
		return slot->scratch + (address - SCRATCH_ADDRESS);
	if (known->dispatch == dispatch && known->key == key)
		return known->host + offset;

	if (dispatch->launch.firmware)
		fatal("the firmware's cleaner may not rely on memory");
	known->host = vm_translate(dispatch->launch.vm, address - offset, write);
	if (!known->host && opt.dummy_page)
		known->host = dummy_page;
	if (!known->host)
		fatal("page fault: process %u, pc %#lx: %s %#lx", dispatch->job->process, w->pc,
		      write ? "write" : "read", address);
	known->dispatch = dispatch;
	known->key = key;
	return known->host + offset;
}

u64 wave_clock(struct wave *w, bool realtime)
{
	const struct slot *slot = w->owner;

	return realtime ? gpu_clock() : slot->dispatch->xcc->now;
}
