// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Feeds receipts to the clean and to the probe, for a partition of one CU. The input is XORed onto
 * a sound clean's receipts, so that near misses are common.
 */
#include <assert.h>

#include "clean.h"
#include "verify/survey.h"

#define SLOTS AMDCLEAN_RECEIPTS_PER_GROUP

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

/* The workgroups of the first plan: a spacer, two fillers, a patch. */
static const struct {
	u32 waves_a_simd, first_slot, first_vgpr, vgprs, first_sgpr, sgprs;
} groups[] = {
	{ 2, 0, 0, 184, 0, 112 },
	{ 3, 2, 368, 24, 224, 96 },
	{ 3, 5, 440, 24, 512, 96 },
	{ 3, 0, 0, 136, 0, 80 },
};

static const u8 *input;
static size_t input_size;
static bool claimed[GFX942_SIMDS][1024];

static struct amdclean_receipt sound_receipt(u32 index, u32 nonce)
{
	typeof(*groups) *group = &groups[index / SLOTS % ARRAY_SIZE(groups)];
	u32 simd = index % GFX942_SIMDS, nth = index % SLOTS / GFX942_SIMDS;

	return (struct amdclean_receipt){
		.hw_id = simd << 4 | (group->first_slot + nth),
		.gpr_alloc = (group->first_vgpr + nth * group->vgprs) / 8 |
			     (group->vgprs / 8 - 1) << 6 |
			     (group->first_sgpr + nth * group->sgprs) / 16 << 18 |
			     (group->sgprs / 16 - 1) << 24,
		.lds_alloc = 256 << 12,
		.nonce_and_xcc = nth < group->waves_a_simd ? nonce : 0,
	};
}

/* A second opinion, and a generous one: the SGPRs that a receipt can be taken to stand for. */
static void note_claim(const struct amdclean_receipt *receipt)
{
	u32 first = (receipt->gpr_alloc >> 18 & 63) * 16,
	    count = ((receipt->gpr_alloc >> 24 & 15) + 1) * 16;

	for (u32 i = 0; i < count && i < GFX942_NUMBERED_SGPRS && first + i < GFX942_SGPRS; i++)
		claimed[receipt->hw_id >> 4 & 3][first + i] = true;
}

static int read_receipts(struct amdclean_gpu *gpu, u32 offset, void *to, u32 bytes)
{
	assert(offset + bytes <= AMDCLEAN_RECEIPTS_BYTES(1));
	/* Of the gauge's flags, the first says that a CU is too large, the rest that it has room. */
	memset(to, offset > AMDCLEAN_RECEIPTS_ROOM, bytes);
	for (u32 at = 0; at + sizeof(struct amdclean_receipt) <= bytes;
	     at += sizeof(struct amdclean_receipt)) {
		struct amdclean_receipt receipt =
			sound_receipt((offset + at) / sizeof(receipt), gpu->nonce);

		for (u32 i = 0; i < sizeof(receipt) && offset + at + i < input_size; i++)
			((u8 *)&receipt)[i] ^= input[offset + at + i];
		if ((receipt.nonce_and_xcc ^ gpu->nonce) < AMDCLEAN_NONCE_STEP)
			note_claim(&receipt);
		memcpy((char *)to + at, &receipt, sizeof(receipt));
	}
	return 0;
}

static int write_program(struct amdclean_gpu *gpu, u32 offset, const void *from, u32 bytes)
{
	assert(offset + bytes <= AMDCLEAN_PROGRAM_BYTES(1));
	return 0;
}

static int context_create(struct amdclean_gpu *gpu, u64 *context)
{
	*context = 0;
	return 0;
}

static void context_free(struct amdclean_gpu *gpu, u64 context)
{
}

static int submit(struct amdclean_gpu *gpu, struct amdclean_job *job, u64 ib_va, u32 dwords)
{
	return 0;
}

static int wait_for_jobs(struct amdclean_gpu *gpu, const struct amdclean_job *jobs, u32 count)
{
	return 0;
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static const struct amdclean_gpu_ops ops = { write_program, read_receipts, context_create,
						     context_free,  submit,	   wait_for_jobs };
	struct amdclean_gpu gpu = { .ops = &ops, .xccs = 1, .cus = 1, .rings_per_xcc = 1 };
	static struct amdclean_cleaner cleaner;
	static struct findings findings;
	struct amdclean_clean_report report;
	int err;

	input = data;
	input_size = size;
	memset(claimed, 0, sizeof(claimed));
	err = amdclean_cleaner_init(&cleaner, &gpu) ?: amdclean_clean(&cleaner, &report);
	assert(size || !err);
	for (u32 simd = 0; !err && simd < GFX942_SIMDS; simd++)
		assert(!memchr(claimed[simd], false, GFX942_SGPRS));

	survey_probe(&gpu, 1, &findings);
	assert(findings.coverage.cus <= gpu.cus);
	return 0;
}
