// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "gauge.h"
#include "gauge_shader.h"

/* In the first job's slices, past anything that a task keeps there. */
#define CODE	(AMDCLEAN_PROGRAM_SLICE - 0x1000)
#define COUNTER (CODE + AMDCLEAN_CODE_ALIGNMENT)
#define PACKETS (COUNTER + AMDCLEAN_CODE_ALIGNMENT)
#define ALARM	AMDCLEAN_RECEIPTS_ROOM

#define USER_SGPRS 5

struct demand {
	u16 vgprs;
	u8 sgprs;
	u32 lds;
};

/* @groups_per_cu groups of @waves waves that each take @filling leave no room for @extra. */
static const struct brim {
	u8 groups_per_cu;
	u8 waves;
	struct demand filling;
	struct demand extra;
} brims[] = {
	{ 1, GFX942_SIMDS, { GFX942_VGPR_ROWS, 16, 0 }, { 8, 16, 0 } },
	{ 7, GFX942_SIMDS, { 8, 112, 0 }, { 8, GFX942_SGPRS - 7 * 112 + 16, 0 } },
	{ 1, 1, { 8, 16, GFX942_LDS_BYTES }, { 8, 16, 1 } },
	{ GFX942_WAVE_SLOTS, GFX942_SIMDS, { 8, 16, 0 }, { 8, 16, 0 } },
};

static u32 most_cus_of_an_xcc(const struct amdclean_coverage *coverage)
{
	u8 cus[AMDCLEAN_NONCE_STEP] = {};
	u32 most = 0, i;

	for (i = 0; i < coverage->cus; i++)
		if (++cus[coverage->cu[i].xcc] > most)
			most++;
	return most;
}

static void dispatch(struct amdclean_pm4 *pm4, const struct amdclean_gpu *gpu, u32 groups,
		     u32 waves, const struct demand *demand, u32 capacity)
{
	u64 alarm = gpu->receipts_va + ALARM, counter = gpu->program_va + COUNTER;
	const struct amdclean_launch launch = {
		.code_va = gpu->program_va + CODE,
		.groups = { groups, 1, 1 },
		.threads = { waves * GFX942_LANES, 1, 1 },
		.rsrc1 = RSRC1_VGPRS(demand->vgprs) | RSRC1_SGPRS(demand->sgprs),
		.rsrc2 = gpu->rsrc2 | RSRC2_LDS(demand->lds) | RSRC2_USER_SGPRS(USER_SGPRS),
		.rsrc3 = RSRC3_ALL_VGPRS(demand->vgprs),
		.user_data = { lower_32_bits(alarm), upper_32_bits(alarm), lower_32_bits(counter),
			       upper_32_bits(counter), capacity },
	};

	amdclean_pm4_dispatch(pm4, &launch);
}

static int build_job(struct amdclean_runner *runner, struct amdclean_ib *ib)
{
	struct amdclean_pm4 pm4 = { runner->packets, ARRAY_SIZE(runner->packets), 0 };
	u32 cus = most_cus_of_an_xcc(runner->coverage);
	struct amdclean_gpu *gpu = runner->gpu;
	const struct brim *brim;
	int err;

	amdclean_pm4_begin(&pm4);
	for (brim = brims; brim < brims + ARRAY_SIZE(brims); brim++) {
		u32 groups = cus * brim->groups_per_cu;

		dispatch(&pm4, gpu, groups, brim->waves, &brim->filling, groups * brim->waves);
		dispatch(&pm4, gpu, 1, 1, &brim->extra, groups * brim->waves);
		amdclean_pm4_wait_idle(&pm4);
	}
	err = amdclean_pm4_end(&pm4);
	*ib = (struct amdclean_ib){ gpu->program_va + PACKETS, pm4.count };
	return err ?: gpu->ops->write_program(gpu, PACKETS, pm4.dwords, 4 * pm4.count);
}

int amdclean_gauge(struct amdclean_runner *runner)
{
	struct amdclean_gpu *gpu = runner->gpu;
	struct amdclean_ib ib;
	u32 count = 0;
	int err;

	err = gpu->ops->write_program(gpu, CODE, amdclean_gauge_hex, sizeof(amdclean_gauge_hex));
	if (!err)
		err = gpu->ops->write_program(gpu, COUNTER, &count, sizeof(count));
	if (!err)
		err = build_job(runner, &ib);
	if (!err)
		err = amdclean_walk_one_job(&runner->walk, &ib);
	if (!err)
		err = gpu->ops->read_receipts(gpu, ALARM, &count, sizeof(count));
	return err ?: count ? -EPROTO : 0;
}
