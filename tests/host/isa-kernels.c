// SPDX-License-Identifier: GPL-2.0 OR MIT
/* clang's code for gfx942, run by the simulator, against the same source compiled for the host. */
#include <elf.h>
#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "../isa/kernels.h"
#include "harness.h"
#include "tap.h"

#define ADDRESS	       0x100000000ULL
#define OBJECT_BYTES   (1 << 20)
#define UNIFORM_GROUPS 24
#define STACK_BYTES    1024 /* for calls through pointers, which the compiler cannot add up */

static const char *const case_names[] = {
#define TO(name, T, R, expression) #name " of " #T,
#include "../isa/cases.def"
};

#define CASES (sizeof(case_names) / sizeof(case_names[0]))

typedef void host_kernel(const uint64_t *in, uint64_t *out, uint32_t group);
host_kernel per_lane, uniform, together;

static const struct kernel {
	const char *name;
	host_kernel *on_host;
	uint32_t groups;
} kernels[] = {
	{ "per_lane", per_lane, 1 },
	{ "uniform", uniform, UNIFORM_GROUPS },
	{ "together", together, 1 },
};

struct descriptor {
	uint32_t lds_bytes, scratch_bytes, kernarg_bytes, reserved;
	int64_t entry;
	uint32_t more_reserved[5], rsrc3, rsrc1, rsrc2;
};

/* All that the GPU sees. */
static struct {
	uint8_t image[OBJECT_BYTES];
	uint64_t in[INPUTS], out[CASES * ITEMS];
	uint64_t kernargs[64];
	uint32_t packets[64];
} __attribute__((aligned(4096))) gpu;

static uint8_t object[OBJECT_BYTES] __attribute__((aligned(8)));
static const Elf64_Ehdr *const header = (const Elf64_Ehdr *)object;

static uint64_t address_of(const void *host)
{
	return ADDRESS + ((const uint8_t *)host - gpu.image);
}

static uint64_t random_bits(void)
{
	return (uint64_t)random() << 42 ^ (uint64_t)random() << 21 ^ random();
}

/* Edge cases of every type, numbers near 1, small integers, and anything at all. */
static uint64_t random_input(void)
{
	static const uint64_t edges[] = {
		0,	    ~0ULL,	    1ULL << 63,	    0x80000000, 0x8000,
		0x7fffffff, 0x7fff,	    0x7c00,	    0xfc00,	0x7f800000,
		0xff800000, 0x7ffULL << 52, 0xfffULL << 52, 0x7f7fffff, 0x00800000,
	};

	switch (random() % 8) {
	case 0:
		return edges[random() % (sizeof(edges) / sizeof(edges[0]))];
	case 1:
		return random_bits() >> random() % 64;
	case 2:
		return random() % 16 - 4;
	case 3 ... 5:
		return (random_bits() & 0x80ffffff83ff8fff) | 0x4000000040004000;
	default:
		return random_bits();
	}
}

static void load(const char *level)
{
	const Elf64_Phdr *segments;
	char path[4096];
	FILE *file;

	snprintf(path, sizeof(path), "%s/tests/isa/kernels-%s.hsaco", getenv("O") ?: "build",
		 level);
	file = fopen(path, "rb");
	if (!file || !fread(object, 1, sizeof(object), file) || !feof(file))
		err(1, "cannot read %s", path);
	fclose(file);

	segments = (const Elf64_Phdr *)(object + header->e_phoff);
	for (const Elf64_Phdr *s = segments; s < segments + header->e_phnum; s++)
		if (s->p_type == PT_LOAD)
			memcpy(gpu.image + s->p_vaddr, object + s->p_offset, s->p_filesz);
}

static const struct descriptor *find_descriptor(const char *kernel)
{
	const Elf64_Shdr *sections = (const Elf64_Shdr *)(object + header->e_shoff),
			 *table = sections;
	const Elf64_Sym *symbols;
	char name[64];

	snprintf(name, sizeof(name), "%s.kd", kernel);
	while (table->sh_type != SHT_DYNSYM)
		table++;
	symbols = (const Elf64_Sym *)(object + table->sh_offset);
	for (size_t i = 0; i < table->sh_size / sizeof(*symbols); i++)
		if (!strcmp(name, (char *)object + sections[table->sh_link].sh_offset +
					  symbols[i].st_name))
			return (const struct descriptor *)(gpu.image + symbols[i].st_value);
	errx(1, "no %s", name);
}

static uint32_t *set_register(uint32_t *packet, uint32_t offset, uint32_t value)
{
	const uint32_t set_sh_reg[] = { 0xc0017600, offset, value };

	return mempcpy(packet, set_sh_reg, sizeof(set_sh_reg));
}

static void run_on_gpu(const struct kernel *kernel)
{
	const struct descriptor *kd = find_descriptor(kernel->name);
	const uint32_t dispatch_direct[] = { 0xc0031500, kernel->groups, 1, 1, 1 };
	uint64_t entry = address_of(kd) + kd->entry, kernargs = address_of(gpu.kernargs);
	uint32_t *p = gpu.packets, scratch_kib = (kd->scratch_bytes + STACK_BYTES + 15) / 16;

	gpu.kernargs[0] = address_of(gpu.in);
	gpu.kernargs[1] = address_of(gpu.out);
	p = set_register(p, 0x207, ITEMS);
	p = set_register(p, 0x208, 1);
	p = set_register(p, 0x209, 1);
	p = set_register(p, 0x20c, entry >> 8);
	p = set_register(p, 0x20d, entry >> 40);
	p = set_register(p, 0x212, kd->rsrc1);
	p = set_register(p, 0x213, kd->rsrc2 | (kd->lds_bytes + 511) / 512 << 15);
	p = set_register(p, 0x218, scratch_kib << 12);
	p = set_register(p, 0x22d, kd->rsrc3);

	/* User SGPRs are pointers, and these kernels follow only that to their arguments. */
	for (uint32_t i = 0; i < 8; i++)
		p = set_register(p, 0x240 + i, kernargs >> i % 2 * 32);
	p = mempcpy(p, dispatch_direct, sizeof(dispatch_direct));

	sim_submit(0, 0, address_of(gpu.packets), p - gpu.packets);
	if (sim_run(1000000000))
		errx(1, "%s does not end", kernel->name);
}

static void compare(const struct kernel *kernel, const char *level)
{
	static uint64_t expected[CASES * ITEMS];
	unsigned int wrong = 0, nonzero = 0;

	memset(expected, 0, sizeof(expected));
	memset(gpu.out, 0, sizeof(gpu.out));
	for (uint32_t group = 0; group < kernel->groups; group++)
		kernel->on_host(gpu.in, expected, group);
	run_on_gpu(kernel);

	for (size_t i = 0; i < CASES * ITEMS; i++) {
		nonzero += expected[i] != 0;
		if (gpu.out[i] == expected[i])
			continue;
		tap_note("row %zu (%s), item %zu: got %" PRIx64 ", want %" PRIx64, i / ITEMS,
			 kernel->on_host == together ? "together" : case_names[i / ITEMS],
			 i % ITEMS, gpu.out[i], expected[i]);
		wrong++;
		i += ITEMS - 1 - i % ITEMS; /* one note a row */
	}
	tap_ok(!wrong && nonzero, "%s at -%s: %u results", kernel->name, level, nonzero);
}

int main(int argc, char **argv)
{
	static const char *const levels[] = { "O0", "O1", "O2", "O3", "Os" };

	srandom(argc > 1 ? atoi(argv[1]) : 1);
	for (size_t i = 0; i < sizeof(levels) / sizeof(levels[0]); i++) {
		sim_reset("xccs=1");
		sim_map(ADDRESS, &gpu, sizeof(gpu));
		load(levels[i]);
		for (size_t n = 0; n < INPUTS; n++)
			gpu.in[n] = random_input();
		for (size_t k = 0; k < sizeof(kernels) / sizeof(kernels[0]); k++)
			compare(&kernels[k], levels[i]);
	}
	return tap_done();
}
