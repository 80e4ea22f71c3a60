// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "desk.h"

#include "gfx_v9_4_3_cleaner_shader.h"

#define PROGRAM_VA     0x100000000
#define RECEIPTS_VA    0x200000000
#define FIRMWARE_VA    0x300000000
#define PAGE_BYTES     4096
#define PROGRAM_BYTES  AMDCLEAN_PROGRAM_BYTES(SIM_XCCS)
#define RECEIPTS_BYTES AMDCLEAN_RECEIPTS_BYTES(SIM_XCCS)
/* 25 ms. The driver would wait 2 s, but no sound job comes near either. */
#define JOB_CYCLES 50000000

static struct desk the_desk;
static char program[PROGRAM_BYTES] __attribute__((aligned(PAGE_BYTES)));
static char receipts[RECEIPTS_BYTES] __attribute__((aligned(PAGE_BYTES)));
static char firmware[PAGE_BYTES] __attribute__((aligned(PAGE_BYTES)));
static u32 unfinished[DESK_RINGS];

static int write_program(struct amdclean_gpu *gpu, u32 offset, const void *from, u32 bytes)
{
	assert(offset + bytes <= AMDCLEAN_PROGRAM_BYTES(gpu->xccs));
	memcpy(program + offset, from, bytes);
	the_desk.written += bytes;
	if (the_desk.tamper)
		the_desk.tamper(&the_desk, offset, (u32 *)(program + offset), bytes / 4);
	return 0;
}

static int read_receipts(struct amdclean_gpu *gpu, u32 offset, void *to, u32 bytes)
{
	assert(offset + bytes <= AMDCLEAN_RECEIPTS_BYTES(gpu->xccs));
	memcpy(to, receipts + offset, bytes);
	return 0;
}

static int context_create(struct amdclean_gpu *gpu, u64 *context)
{
	for (*context = 0; the_desk.in_use[*context]; ++*context)
		assert(*context + 1 < DESK_CONTEXTS);
	the_desk.in_use[*context] = true;
	return 0;
}

static void context_free(struct amdclean_gpu *gpu, u64 context)
{
	assert(the_desk.in_use[context]);
	for (u32 i = 0; i < AMDCLEAN_ENTITIES_PER_CONTEXT; i++) {
		if (the_desk.contexts[context][i])
			the_desk.load[the_desk.contexts[context][i] - 1]--;
		the_desk.contexts[context][i] = 0;
	}
	the_desk.in_use[context] = false;
}

/* The first of the least loaded; the GPU's first ring is kept for high priority. */
static u32 pick_ring(const struct amdclean_gpu *gpu)
{
	u32 best = gpu->first_partition && gpu->rings_per_xcc > 1;

	for (u32 ring = best; ring < gpu->xccs * gpu->rings_per_xcc; ring++)
		if (the_desk.load[ring] + unfinished[ring] < the_desk.load[best] + unfinished[best])
			best = ring;
	return best;
}

static int submit(struct amdclean_gpu *gpu, struct amdclean_job *job, u64 ib_va, u32 dwords)
{
	u8 *entity = &the_desk.contexts[job->context][job->entity];
	u32 ring = pick_ring(gpu), xcc = ring / gpu->rings_per_xcc;

	assert(the_desk.in_use[job->context] && !*entity);
	*entity = ring + 1;
	the_desk.load[ring]++;
	unfinished[ring] += !the_desk.hasty || rand() % 2;
	job->sequence = ++the_desk.jobs;
	if (!the_desk.drop || !the_desk.drop(&the_desk, xcc))
		sim_submit(xcc, ring % gpu->rings_per_xcc, ib_va, dwords);
	return 0;
}

static int wait_for_jobs(struct amdclean_gpu *gpu, const struct amdclean_job *jobs, u32 count)
{
	memset(unfinished, 0, sizeof(unfinished));
	if (!sim_run(JOB_CYCLES))
		return 0;
	sim_kill();
	the_desk.hangs++;
	/* As amdgpu_ring_soft_recovery() does. */
	return -ENODATA;
}

static const struct amdclean_gpu_ops desk_ops = {
	.write_program = write_program,
	.read_receipts = read_receipts,
	.context_create = context_create,
	.context_free = context_free,
	.submit = submit,
	.wait = wait_for_jobs,
};

struct desk *desk_new(u32 xccs, u32 cus, const char *format, ...)
{
	char options[512];
	int length = sprintf(options, "xccs=%u cus=%u ", xccs, cus);
	va_list args;

	va_start(args, format);
	vsnprintf(options + length, sizeof(options) - length, format, args);
	va_end(args);
	sim_reset(options);
	sim_map(PROGRAM_VA, program, sizeof(program));
	sim_map(RECEIPTS_VA, receipts, sizeof(receipts));
	sim_map(FIRMWARE_VA, firmware, sizeof(firmware));

	the_desk = (struct desk){
		.gpu.ops = &desk_ops,
		.gpu.xccs = xccs,
		.gpu.cus = xccs * cus,
		.gpu.rings_per_xcc = SIM_RINGS,
		.gpu.first_partition = true,
		.gpu.program_va = PROGRAM_VA,
		.gpu.receipts_va = RECEIPTS_VA,
		.firmware = gfx_9_4_3_cleaner_shader_hex,
		.firmware_bytes = sizeof(gfx_9_4_3_cleaner_shader_hex),
	};
	desk_next_process(&the_desk);
	return &the_desk;
}

void desk_next_process(struct desk *desk)
{
	for (u32 context = 0; context < DESK_CONTEXTS; context++)
		if (desk->in_use[context])
			context_free(&desk->gpu, context);
	/* VRAM does not come zeroed. */
	memset(program, 0xa5, AMDCLEAN_PROGRAM_BYTES(desk->gpu.xccs));
	memset(receipts, 0, AMDCLEAN_RECEIPTS_BYTES(desk->gpu.xccs));
	desk->gpu.nonce = 0;
	sim_process(++desk->process);
}

void desk_kill_backlog(struct desk *desk, u32 jobs)
{
	desk->load[pick_ring(&desk->gpu)] += jobs;
}

void desk_run_firmware(struct desk *desk)
{
	memcpy(firmware, desk->firmware, desk->firmware_bytes);
	for (u32 xcc = 0; xcc < desk->gpu.xccs; xcc++)
		sim_submit_cleaner(xcc, FIRMWARE_VA);
	if (sim_run(JOB_CYCLES))
		sim_kill();
}

void desk_soil(struct desk *desk)
{
	static struct amdclean_coverage planted;

	survey_plant(&desk->gpu, desk->process, &planted);
}

u64 desk_cells_of(u32 process)
{
	struct sim_audit audit = sim_audit(process);

	return audit.owned[SIM_VGPR] + audit.owned[SIM_SGPR] + audit.owned[SIM_LDS];
}

static int run_step(struct verification *verification, step_fn *step)
{
	/* The last step of the first round is the probe's. */
	if (verification->round == &verification->canaries && the_desk.step)
		the_desk.leaked = desk_cells_of(the_desk.process + 1 - the_desk.step);
	the_desk.step++;
	desk_next_process(&the_desk);
	return step(verification, &the_desk.gpu);
}

static int nobody_intrudes(struct verification *verification, struct amdclean_gpu *gpu)
{
	return 0;
}

static int give_cleaner_its_turn(struct verification *verification)
{
	if (verification->outcome->cleaner == CLEANER_DRIVER)
		desk_run_firmware(&the_desk);
	return 0;
}

const struct outcome *desk_verify(struct desk *desk, enum cleaner cleaner)
{
	static const struct verify_ops ops = {
		.step = run_step,
		.leaving = nobody_intrudes,
		.clean = give_cleaner_its_turn,
		.arrived = nobody_intrudes,
	};
	static struct verification verification;
	static struct outcome outcome;
	static u32 seed;

	outcome_init(&outcome, desk->gpu.cus);
	outcome.cleaner = cleaner;
	seed = seed * 1664525 + 1013904223;
	verification = (struct verification){ .ops = &ops, .outcome = &outcome, .seed = seed };
	desk->step = 0;
	desk->leaked = 0;
	outcome.verdict = verify(&verification);
	return &outcome;
}
