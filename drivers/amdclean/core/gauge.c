// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "gauge.h"
#include "gauge_shader.h"

/* Of shaders/gauge.s. */
#define USER_SGPRS 5
struct tally {
	u32 resident[256]; /* by the SE and CU of HW_ID */
	u32 over;
};

/* In the first job's slices, past anything that a task keeps there. */
#define CODE	  (AMDCLEAN_PROGRAM_SLICE - 0x1000)
#define TALLY	  (CODE + AMDCLEAN_CODE_ALIGNMENT)
#define PACKETS	  (TALLY + 0x500)
#define BRIM_FLAG AMDCLEAN_RECEIPTS_ROOM
#define ROOM_FLAG (BRIM_FLAG + 4) /* one for each */

/* An allocator that goes on from where it stopped may leave a gap the first time. */
#define ROOM_TRIES 3
/* The job's XCC may have more CUs than the average. */
#define SPARE_CUS 2

struct demand {
	u16 vgprs;
	u8 sgprs;
	u32 lds;
};

/*
 * Some CU must hold @groups_per_cu groups at once, each of one wave a SIMD. A wave that asks for
 * N times as much takes no more than N of these, whatever the granule. So between them they make
 * room for every shape: the last for the patch's three waves of 136 rows.
 */
static const struct room {
	const char *name;
	u8 groups_per_cu;
	struct demand demand;
} rooms[AMDCLEAN_GAUGE_ROOM_JOBS] = {
	{ "wave slots or SGPRs", 8, { 8, 80, 0 } },
	{ "LDS", 8, { 8, 16, GFX942_LDS_BYTES / 8 } },
	{ "VGPRs", 8, { GFX942_VGPR_ROWS / 8, 16, 0 } },
	{ "VGPR granules", 6, { 72, 16, 0 } },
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

/* One job. Its waves raise the flag at offset @flag of the receipts. */
struct measurement {
	struct amdclean_runner *runner;
	struct amdclean_kernel kernel;
	u32 flag;
	struct amdclean_pm4 pm4;
};

static void begin(struct measurement *job)
{
	job->pm4 =
		(struct amdclean_pm4){ job->runner->packets, ARRAY_SIZE(job->runner->packets), 0 };
	amdclean_pm4_begin(&job->pm4);
}

static void dispatch(struct measurement *job, u32 groups, u32 waves, const struct demand *demand,
		     u32 limit)
{
	const struct amdclean_gpu *gpu = job->runner->gpu;
	u64 flag = gpu->receipts_va + job->flag, tally = gpu->program_va + TALLY;
	const struct amdclean_launch launch = {
		.code_va = gpu->program_va + CODE,
		.groups = { groups, 1, 1 },
		.threads = { waves * GFX942_LANES, 1, 1 },
		.rsrc1 = RSRC1_VGPRS(demand->vgprs) | RSRC1_SGPRS(demand->sgprs),
		.rsrc2 = gpu->rsrc2 | RSRC2_LDS(demand->lds) | RSRC2_USER_SGPRS(USER_SGPRS),
		.rsrc3 = RSRC3_ALL_VGPRS(demand->vgprs),
		.user_data = { lower_32_bits(flag), upper_32_bits(flag), lower_32_bits(tally),
			       upper_32_bits(tally), limit },
	};

	amdclean_pm4_dispatch(&job->pm4, &launch);
}

/* Returns 1 if the flag is up, 0 if not, or an error. */
static int run(struct measurement *job)
{
	static const struct tally empty;
	struct amdclean_gpu *gpu = job->runner->gpu;
	int err = amdclean_pm4_end(&job->pm4);
	const struct amdclean_ib ib = { gpu->program_va + PACKETS, job->pm4.count };
	u32 flag = 0;

	err = err ?: gpu->ops->write_program(gpu, CODE, job->kernel.code, job->kernel.bytes);
	err = err ?: gpu->ops->write_program(gpu, TALLY, &empty, sizeof(empty));
	err = err ?: gpu->ops->write_program(gpu, PACKETS, job->pm4.dwords, 4 * ib.dwords);
	err = err ?: amdclean_walk_one_job(&job->runner->walk, &ib);
	err = err ?: gpu->ops->read_receipts(gpu, job->flag, &flag, sizeof(flag));
	return err ?: !!flag;
}

static int has_room(struct amdclean_runner *runner, const struct room *room)
{
	u32 cus = runner->gpu->cus / runner->gpu->xccs + SPARE_CUS;
	struct measurement job = {
		.runner = runner,
		.kernel = AMDCLEAN_KERNEL(gauge_room),
		.flag = ROOM_FLAG + 4 * (room - rooms),
	};

	begin(&job);
	dispatch(&job, cus * room->groups_per_cu, GFX942_SIMDS, &room->demand,
		 room->groups_per_cu * GFX942_SIMDS - 1);
	return run(&job);
}

int amdclean_gauge_room(struct amdclean_runner *runner, const char **lacking)
{
	const struct room *room;

	for (room = rooms; room < rooms + ARRAY_SIZE(rooms); room++) {
		int found = 0, tries;

		for (tries = 0; !found && tries < ROOM_TRIES; tries++)
			found = has_room(runner, room);
		if (found < 0)
			return found;
		if (!found) {
			*lacking = room->name;
			return -ERANGE;
		}
	}
	return 0;
}

static u32 most_cus_of_an_xcc(const struct amdclean_coverage *coverage)
{
	u8 cus[AMDCLEAN_NONCE_STEP] = {};
	u32 most = 0, i;

	for (i = 0; i < coverage->cus; i++)
		if (++cus[coverage->cu[i].xcc] > most)
			most++;
	return most;
}

int amdclean_gauge_brim(struct amdclean_runner *runner)
{
	struct measurement job = {
		.runner = runner,
		.kernel = AMDCLEAN_KERNEL(gauge_brim),
		.flag = BRIM_FLAG,
	};
	u32 cus = most_cus_of_an_xcc(runner->coverage);
	const struct brim *brim;
	int overflows;

	begin(&job);
	for (brim = brims; brim < brims + ARRAY_SIZE(brims); brim++) {
		u32 groups = cus * brim->groups_per_cu;

		dispatch(&job, groups, brim->waves, &brim->filling, groups * brim->waves);
		dispatch(&job, 1, 1, &brim->extra, groups * brim->waves);
		amdclean_pm4_wait_idle(&job.pm4);
	}
	overflows = run(&job);
	return overflows > 0 ? -EPROTO : overflows;
}
