// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * sim-aql CODE_OBJECT SCENE: what stock ROCr asks of the simulator, with tests/sim/aql.cl.
 * "kernels" and "preempt" check their own results. "hold" prints a line once its waves run, and
 * checks them when its input ends.
 */
#include <err.h>
#include <fcntl.h>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define MUST(call)                                             \
	do {                                                   \
		hsa_status_t status = (call);                  \
		if (status && status != HSA_STATUS_INFO_BREAK) \
			errx(1, "%s: %#x", #call, status);     \
	} while (0)

#define OUT_BYTES   (1 << 20)
#define SALT	    0x1000003
#define HELD_GROUPS 24

static hsa_agent_t cpu, gpu;
static hsa_executable_t executable;
static hsa_queue_t *queue;
static hsa_signal_t done;
static struct arguments {
	uint32_t *out;
	uint32_t salt;
	volatile uint32_t *flags;
} *args;

static hsa_status_t find_agents(hsa_agent_t agent, void *unused)
{
	hsa_device_type_t type;

	MUST(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
	*(type == HSA_DEVICE_TYPE_CPU ? &cpu : &gpu) = agent;
	return HSA_STATUS_SUCCESS;
}

static hsa_status_t first_pool(hsa_amd_memory_pool_t pool, void *out)
{
	*(hsa_amd_memory_pool_t *)out = pool;
	return HSA_STATUS_INFO_BREAK;
}

static void *allocate(hsa_agent_t owner, size_t bytes)
{
	hsa_amd_memory_pool_t pool;
	void *memory;

	MUST(hsa_amd_agent_iterate_memory_pools(owner, first_pool, &pool));
	MUST(hsa_amd_memory_pool_allocate(pool, bytes, 0, &memory));
	MUST(hsa_amd_agents_allow_access(1, &gpu, NULL, memory));
	return memory;
}

static void load(const char *path)
{
	hsa_code_object_reader_t reader;

	MUST(hsa_code_object_reader_create_from_file(open(path, O_RDONLY), &reader));
	MUST(hsa_executable_create_alt(HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT,
				       NULL, &executable));
	MUST(hsa_executable_load_agent_code_object(executable, gpu, reader, NULL, NULL));
	MUST(hsa_executable_freeze(executable, NULL));
}

static hsa_queue_t *new_queue(void)
{
	hsa_queue_t *created;

	MUST(hsa_queue_create(gpu, 64, HSA_QUEUE_TYPE_SINGLE, NULL, NULL, 0, 0, &created));
	return created;
}

static void launch(const char *name, const uint32_t *grid, const uint32_t *group)
{
	uint64_t index = hsa_queue_add_write_index_relaxed(queue, 1);
	hsa_kernel_dispatch_packet_t *packet = queue->base_address;
	hsa_executable_symbol_t symbol;

	packet += index % queue->size;
	*packet = (hsa_kernel_dispatch_packet_t){
		.header = HSA_PACKET_TYPE_INVALID,
		.setup = 3,
		.workgroup_size_x = group[0],
		.workgroup_size_y = group[1],
		.workgroup_size_z = group[2],
		.grid_size_x = grid[0],
		.grid_size_y = grid[1],
		.grid_size_z = grid[2],
		.kernarg_address = args,
		.completion_signal = done,
	};
	MUST(hsa_executable_get_symbol_by_name(executable, name, &gpu, &symbol));
	MUST(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT,
					    &packet->kernel_object));
	MUST(hsa_executable_symbol_get_info(symbol,
					    HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE,
					    &packet->group_segment_size));
	MUST(hsa_executable_symbol_get_info(symbol,
					    HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE,
					    &packet->private_segment_size));
	hsa_signal_add_relaxed(done, 1);
	__atomic_store_n(&packet->header,
			 HSA_PACKET_TYPE_KERNEL_DISPATCH | 1 << HSA_PACKET_HEADER_BARRIER,
			 __ATOMIC_RELEASE);
	hsa_signal_store_screlease(queue->doorbell_signal, index);
}

static void wait_done(void)
{
	while (hsa_signal_wait_scacquire(done, HSA_SIGNAL_CONDITION_EQ, 0, UINT64_MAX,
					 HSA_WAIT_STATE_BLOCKED))
		;
}

static void expect(const char *what, uint32_t index, uint32_t want)
{
	if (args->out[index] != want)
		errx(1, "%s: dword %u is %#x, not %#x", what, index, args->out[index], want);
}

/* Every dimension ends in a partial group, and the launches go more than once round the ring. */
static void check_grid(void)
{
	const uint32_t size[] = { 37, 11, 5 }, launches = 70;
	uint32_t i;

	memset(args->out, 0, OUT_BYTES);
	for (i = 0; i < launches; i++) {
		launch("grid.kd", size, (uint32_t[]){ 16, 4, 3 });
		if (i % 32 == 0)
			wait_done();
	}
	wait_done();
	for (i = 0; i < size[0] * size[1] * size[2]; i++)
		expect("grid", i,
		       launches * (SALT + (i % size[0] | i / size[0] % size[1] << 8 |
					   i / size[0] / size[1] << 16)));
	expect("beyond the grid", i, 0);
}

static void check_scratch(void)
{
	launch("scratch.kd", (uint32_t[]){ 4096, 1, 1 }, (uint32_t[]){ 128, 1, 1 });
	wait_done();
	for (uint32_t i = 0; i < 4096; i++)
		expect("scratch", i, i + (SALT + i % 128) % 100);
}

/* ROCr has kernels of its own for a fill, an aligned copy and a misaligned one. */
static void check_blits(void)
{
	const uint32_t dwords = 50001;
	char *from = allocate(gpu, OUT_BYTES), *to = allocate(gpu, OUT_BYTES);

	MUST(hsa_amd_memory_fill(from, 0x44332211, dwords));
	for (int shift = 0; shift < 2; shift++) {
		MUST(hsa_memory_copy(to, from + shift, 4 * dwords - 4));
		MUST(hsa_memory_copy(args->out, to, 4 * dwords - 4));
		for (uint32_t i = 0; i < dwords - 1; i++)
			expect("blit", i, shift ? 0x11443322 : 0x44332211);
	}
}

static void start_holding(void)
{
	launch("hold.kd", (uint32_t[]){ HELD_GROUPS * 256, 1, 1 }, (uint32_t[]){ 256, 1, 1 });
	while (args->flags[0] < HELD_GROUPS)
		usleep(1000);
}

static void stop_holding(void)
{
	if (!hsa_signal_load_scacquire(done))
		errx(1, "the signal came before its waves had ended");
	args->flags[1] = 1;
	wait_done();
	for (uint32_t i = 0; i < HELD_GROUPS * 256; i++)
		expect("hold", i, SALT + (i ^ 255) + SALT * i + i);
	if (args->flags[0] != HELD_GROUPS)
		errx(1, "%u groups started", args->flags[0]);
}

int main(int argc, char **argv)
{
	if (argc != 3)
		errx(2, "usage: sim-aql CODE_OBJECT kernels|preempt|hold");
	MUST(hsa_init());
	MUST(hsa_iterate_agents(find_agents, NULL));
	MUST(hsa_signal_create(0, 0, NULL, &done));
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
		MUST(hsa_queue_destroy(new_queue()));
	} else {
		puts("holding");
		fflush(stdout);
		while (getchar() != EOF)
			;
	}
	stop_holding();
	return 0;
}
