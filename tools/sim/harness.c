// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Stands in for amdgpu: it owns rings in host memory, and one flat address space. */
#include <stdlib.h>
#include <string.h>

#include "cp/cp.h"
#include "cp/pm4.h"

#define RINGS_ADDRESS	   0xfffe00000000ULL
#define RING_DWORDS	   16384
#define SLICE_INSTRUCTIONS 8192

static struct ring {
	u32 dwords[RING_DWORDS];
	u32 rptr;
	u64 wptr;
	struct queue *queue;
} __attribute__((aligned(PAGE_BYTES))) rings[SIM_XCCS][SIM_RINGS];

static struct mapping {
	struct mapping *next;
	u64 address, bytes;
	u8 *host;
} *mappings;

static u32 process;

void *vm_translate(struct vm vm, u64 va, bool write)
{
	va %= BIT(48);
	if (!vm.vmid && va - RINGS_ADDRESS < sizeof(rings))
		return (u8 *)rings + (va - RINGS_ADDRESS);
	for (const struct mapping *m = mappings; m; m = m->next)
		if (va - m->address < m->bytes)
			return m->host + (va - m->address);
	return NULL;
}

/* There are no page tables, so the register for their root holds the process. */
u32 vm_process(struct vm vm)
{
	return vm_pin(vm).root;
}

static void must_be_on(void)
{
	if (!process)
		fatal("sim_reset() must come first");
}

void sim_map(u64 address, void *host, u64 bytes)
{
	struct mapping *m = zalloc(sizeof(*m));

	if (address % PAGE_BYTES || bytes % PAGE_BYTES)
		fatal("sim_map: %#lx bytes at %#lx are not whole pages", bytes, address);
	*m = (struct mapping){ mappings, address % BIT(48), bytes, host };
	mappings = m;
}

static void unmap_all(void)
{
	struct mapping *m;

	while ((m = mappings)) {
		mappings = m->next;
		free(m);
	}
}

void sim_kill(void)
{
	queues_reset();
	for (u32 xcc = 0; xcc < SIM_XCCS; xcc++)
		for (u32 ring = 0; ring < SIM_RINGS; ring++)
			rings[xcc][ring].queue = NULL;
}

void sim_reset(const char *options)
{
	const char *error;

	opt.log = false;
	sim_kill();
	shader_power_off();
	unmap_all();
	options_reset();
	opt.log = false;
	error = options_apply(options, false);
	if (error)
		fatal("%s", error);
	shader_power_on();
	process = 1;
}

void sim_set(const char *options)
{
	const char *error;

	must_be_on();
	error = shader_set_options(NULL, options);
	if (error)
		fatal("%s", error);
}

void sim_process(u32 id)
{
	if (!id)
		fatal("process 0 is the firmware");
	process = id;
}

static u64 ring_address(const void *member)
{
	return RINGS_ADDRESS + ((const u8 *)member - (const u8 *)rings);
}

static struct ring *open_ring(u32 xcc, u32 index)
{
	struct ring *ring;
	struct queue *q;

	must_be_on();
	if (xcc >= SIM_XCCS || index >= SIM_RINGS)
		fatal("there is no ring %u of XCC %u", index, xcc);
	ring = &rings[xcc][index];
	if (ring->queue)
		return ring;

	q = queue_new(QUEUE_PM4, xcc, xcc * SIM_RINGS + index);
	q->vm.hub = GFXHUB_VM(xcc);
	q->base = ring_address(ring->dwords);
	q->size = sizeof(ring->dwords);
	q->rptr_addr = ring_address(&ring->rptr);
	q->compute[COMPUTE_SE0_CUS] = ~0U;
	q->compute[COMPUTE_SE1_CUS] = ~0U;
	q->compute[COMPUTE_SE2_CUS] = ~0U;
	q->compute[COMPUTE_SE3_CUS] = ~0U;
	ring->queue = q;
	ring->wptr = 0;
	return ring;
}

static void put_packet(struct ring *ring, enum pm4_opcode opcode, const u32 *body, u32 count)
{
	if (ring->wptr + 1 + count - ring->queue->rptr / 4 >= RING_DWORDS)
		fatal("a ring is full: call sim_run()");
	ring->dwords[ring->wptr++ % RING_DWORDS] = 3U << 30 | (count - 1) << 16 | opcode << 8;
	while (count--)
		ring->dwords[ring->wptr++ % RING_DWORDS] = *body++;
	queue_ring(ring->queue, ring->wptr);
}

#define PUT(ring, opcode, ...) \
	put_packet(ring, opcode, (u32[]){ __VA_ARGS__ }, ARRAY_SIZE(((u32[]){ __VA_ARGS__ })))

static void put_fence(struct ring *ring)
{
	PUT(ring, PM4_RELEASE_MEM, 0, 0, 0, 0, 0, 0, 0);
}

void sim_submit(u32 xcc, u32 index, u64 address, u32 dwords)
{
	struct ring *ring = open_ring(xcc, index);
	u32 vmid = 1 + index;

	PUT(ring, PM4_WRITE_DATA, 0, GFXHUB_VM(0) + VM_TABLE(vmid), 0, process);
	PUT(ring, PM4_INDIRECT_BUFFER, address, address >> 32, dwords | vmid << 24);
	put_fence(ring);
}

void sim_submit_cleaner(u32 xcc, u64 address)
{
	struct ring *ring = open_ring(xcc, 0);

	PUT(ring, PM4_SET_RESOURCES, 0, 0, 0, address >> 8, address >> 40, 0, 0);
	PUT(ring, PM4_RUN_CLEANER_SHADER, 0);
	put_fence(ring);
}

int sim_run(u64 max_cycles)
{
	u64 start[SIM_XCCS];
	enum progress state;

	for (u32 xcc = 0; xcc < SIM_XCCS; xcc++)
		start[xcc] = shader_clock(xcc);
	while ((state = queues_run()) != IDLE) {
		for (u32 xcc = 0; xcc < SIM_XCCS; xcc++)
			if (shader_clock(xcc) - start[xcc] > max_cycles)
				return -1;
		if (!shader_run(SLICE_INSTRUCTIONS) && state == STALLED)
			return -1;
	}
	return 0;
}

struct sim_audit sim_audit(u32 id)
{
	must_be_on();
	return audit_of(id);
}

u64 sim_nonzero(enum sim_file file)
{
	must_be_on();
	return audit_nonzero(file, true);
}

void sim_mark(void)
{
	for (u32 xcc = 0; xcc < SIM_XCCS; xcc++)
		shader_tally(xcc, true);
}

struct sim_timing sim_timing(u32 xcc)
{
	struct tally tally = shader_tally(xcc % SIM_XCCS, false);

	return (struct sim_timing){ tally.end - tally.begin, tally.instructions, tally.waves };
}
