// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * sim-aql CODE_OBJECT SCENE: what stock ROCr asks of the simulator, with tests/sim/aql.cl.
 * "kernels" and "preempt" check their own results. "hold" prints a line once its waves run, and
 * checks them when its input ends.
 */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "rocr.h"

#define OUT_BYTES   (1 << 20)
#define SALT	    0x1000003
#define HELD_GROUPS 24

static hsa_executable_t executable;
static hsa_queue_t *queue;
static hsa_signal_t done;
static struct arguments {
	uint32_t *out;
	uint32_t salt;
	volatile uint32_t *flags;
} *args;

static void load(const char *path)
{
	static char object[1 << 20];
	FILE *file = fopen(path, "r");

	if (!file)
		err(1, "%s", path);
	executable = aql_load(gpu, object, fread(object, 1, sizeof(object), file));
	fclose(file);
}

static hsa_queue_t *new_queue(void)
{
	hsa_queue_t *created;

	HSA_MUST(aql_new_queue(gpu, &created));
	return created;
}

static void launch(const char *name, hsa_dim3_t grid, hsa_dim3_t group)
{
	hsa_kernel_dispatch_packet_t packet = aql_packet(executable, gpu, name, grid, group);

	packet.header |= 1 << HSA_PACKET_HEADER_BARRIER;
	packet.kernarg_address = args;
	packet.completion_signal = done;
	aql_submit(queue, packet);
}

static void expect(const char *what, uint32_t index, uint32_t want)
{
	if (args->out[index] != want)
		errx(1, "%s: dword %u is %#x, not %#x", what, index, args->out[index], want);
}

/* Every dimension ends in a partial group, and the launches go more than once round the ring. */
static void check_grid(void)
{
	const uint32_t launches = AQL_QUEUE_PACKETS + 6;
	const hsa_dim3_t size = { 37, 11, 5 };
	uint32_t i;

	memset(args->out, 0, OUT_BYTES);
	for (i = 0; i < launches; i++) {
		launch("grid.kd", size, (hsa_dim3_t){ 16, 4, 3 });
		if (i % 32 == 0)
			aql_wait(done);
	}
	aql_wait(done);
	for (i = 0; i < size.x * size.y * size.z; i++)
		expect("grid", i,
		       launches * (SALT + (i % size.x | i / size.x % size.y << 8 |
					   i / size.x / size.y << 16)));
	expect("beyond the grid", i, 0);
}

static void check_scratch(void)
{
	launch("scratch.kd", (hsa_dim3_t){ 4096, 1, 1 }, (hsa_dim3_t){ 128, 1, 1 });
	aql_wait(done);
	for (uint32_t i = 0; i < 4096; i++)
		expect("scratch", i, i + (SALT + i % 128) % 100);
}

/* ROCr has kernels of its own for a fill, an aligned copy and a misaligned one. */
static void check_blits(void)
{
	const uint32_t dwords = 50001;
	char *from = allocate(gpu, OUT_BYTES), *to = allocate(gpu, OUT_BYTES);

	HSA_MUST(hsa_amd_memory_fill(from, 0x44332211, dwords));
	for (int shift = 0; shift < 2; shift++) {
		HSA_MUST(hsa_memory_copy(to, from + shift, 4 * dwords - 4));
		HSA_MUST(hsa_memory_copy(args->out, to, 4 * dwords - 4));
		for (uint32_t i = 0; i < dwords - 1; i++)
			expect("blit", i, shift ? 0x11443322 : 0x44332211);
	}
}

static void start_holding(void)
{
	launch("hold.kd", (hsa_dim3_t){ HELD_GROUPS * 256, 1, 1 }, (hsa_dim3_t){ 256, 1, 1 });
	while (args->flags[0] < HELD_GROUPS)
		usleep(1000);
}

static void stop_holding(void)
{
	if (!hsa_signal_load_scacquire(done))
		errx(1, "the signal came before its waves had ended");
	args->flags[1] = 1;
	aql_wait(done);
	for (uint32_t i = 0; i < HELD_GROUPS * 256; i++)
		expect("hold", i, SALT + (i ^ 255) + SALT * i + i);
	if (args->flags[0] != HELD_GROUPS)
		errx(1, "%u groups started", args->flags[0]);
}

int main(int argc, char **argv)
{
	if (argc != 3)
		errx(2, "usage: sim-aql CODE_OBJECT kernels|preempt|hold");
	start_rocr();
	HSA_MUST(hsa_signal_create(0, 0, NULL, &done));
	load(argv[1]);
	queue = new_queue();
	args = allocate(cpu, 4096);
	*args = (struct arguments){ allocate(cpu, OUT_BYTES), SALT, allocate(cpu, 4096) };
	memset((void *)args->flags, 0, 4096);

	if (!strcmp(argv[2], "kernels")) {
		check_grid();
		check_scratch();
		check_blits();
		return 0;
	}
	start_holding();
	if (!strcmp(argv[2], "preempt")) {
		/* KFD unmaps every queue whenever one comes or goes. */
		HSA_MUST(hsa_queue_destroy(new_queue()));
	} else {
		puts("holding");
		fflush(stdout);
		while (getchar() != EOF)
			;
	}
	stop_holding();
	return 0;
}
