// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * run-wave CODE [QUERY]...: runs raw machine code as one wave, then answers each query in hex.
 *
 * The wave has 32 SGPRs, the top six also being its special pairs; 16 VGPRs and 8 AGPRs; and
 * 1 KiB each of LDS and scratch. Both register allocations wrap round their files. Every cell
 * starts with its own number: sN with 0x500 + N, lane L of row R with 0x70000 + R * 0x100 + L,
 * LDS dword N with 0xd0000 + N, and memory dword N with 0xe0000 + N.
 *
 * Queries: sN, vR.LANE, ldsADDRESS and memADDRESS (in hex), which can all look beyond the
 * allocation; exec; scc; and for the audit readR, wroteR, sread, swrote, ldsread and ldswrote.
 */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "host.h"

#define CODE_ADDRESS	0x8000
#define SCRATCH_ADDRESS 0x10000
#define MAX_STEPS	1000000

static uint32_t vgprs[SIMD_VGPR_ROWS][WAVE_LANES] __attribute__((aligned(64)));
static uint32_t sgprs[SIMD_SGPRS], lds[CU_LDS_BYTES / 4], m0;
static struct lds_usage lds_usage;

static struct wave wave = {
	.pc = CODE_ADDRESS,
	.exec = ~0ULL,
	.vgpr_file = vgprs,
	.vgpr_base = SIMD_VGPR_ROWS - 8,
	.vgprs = 24,
	.accum_offset = 16,
	.sgpr_file = sgprs,
	.sgpr_base = SIMD_SGPRS - 16,
	.sgprs = 32,
	.flat_scratch = &sgprs[10],
	.xnack_mask = &sgprs[12],
	.vcc = &sgprs[14],
	.m0 = &m0,
	.lds = (uint8_t *)lds,
	.lds_bytes = 1024,
	.lds_usage = &lds_usage,
	.scratch = SCRATCH_ADDRESS,
	.scratch_bytes = 1024,
	.shared_aperture = 1ULL << 48,
	.private_aperture = 2ULL << 48,
	.mode = 0x3f0, /* as compiled code expects it */
	.hw_id = 0x12345678,
};

static uint32_t *sgpr(unsigned int number)
{
	return &sgprs[(wave.sgpr_base + number) % SIMD_SGPRS];
}

static uint32_t *row(unsigned int number)
{
	return vgprs[(wave.vgpr_base + number) % SIMD_VGPR_ROWS];
}

static void number_cells(void)
{
	for (unsigned int n = 0; n < SIMD_SGPRS; n++)
		*sgpr(n) = 0x500 + n;
	for (unsigned int n = 0; n < SIMD_VGPR_ROWS; n++)
		for (unsigned int lane = 0; lane < WAVE_LANES; lane++)
			row(n)[lane] = 0x70000 + n * 0x100 + lane;
	for (unsigned int n = 0; n < CU_LDS_BYTES / 4; n++)
		lds[n] = 0xd0000 + n;
	for (unsigned int n = 0; n < MEMORY_BYTES / 4; n++)
		((uint32_t *)memory)[n] = 0xe0000 + n;
}

static void load(const char *path)
{
	FILE *file = fopen(path, "rb");

	if (!file || !fread(memory + CODE_ADDRESS, 1, SCRATCH_ADDRESS - CODE_ADDRESS, file))
		fatal("cannot read %s", path);
	fclose(file);
}

static void run(void)
{
	wave_start(&wave);
	for (unsigned int steps = 0; steps < MAX_STEPS; steps++) {
		struct insn insn;

		isa_decode(&insn, wave_memory(&wave, wave.pc, false));
		if (isa_step(&wave, &insn) == STEP_END)
			return;
	}
	fatal("the wave does not end");
}

static uint64_t answer(const char *query)
{
	const struct {
		const char *name;
		uint64_t value;
	} named[] = {
		{ "exec", wave.exec },
		{ "scc", wave.scc },
		{ "sread", wave.sregs_inherited },
		{ "swrote", wave.sregs_written },
		{ "ldsread", lds_usage.inherited[0] },
		{ "ldswrote", lds_usage.written[0] },
	};
	unsigned int n, lane;

	for (n = 0; n < sizeof(named) / sizeof(named[0]); n++)
		if (!strcmp(query, named[n].name))
			return named[n].value;
	if (sscanf(query, "s%u", &n) == 1)
		return *sgpr(n);
	if (sscanf(query, "v%u.%u", &n, &lane) == 2)
		return row(n)[lane % WAVE_LANES];
	if (sscanf(query, "lds%x", &n) == 1)
		return lds[n % CU_LDS_BYTES / 4];
	if (sscanf(query, "mem%x", &n) == 1)
		return *(uint32_t *)wave_memory(&wave, n & ~3, false);
	if (sscanf(query, "read%u", &n) == 1)
		return wave.rows[n % SIMD_VGPR_ROWS].inherited;
	if (sscanf(query, "wrote%u", &n) == 1)
		return wave.rows[n % SIMD_VGPR_ROWS].written;
	fatal("unknown query %s", query);
}

int main(int argc, char **argv)
{
	if (argc < 2)
		fatal("usage: run-wave CODE [QUERY]...");
	number_cells();
	load(argv[1]);
	run();
	for (int i = 2; i < argc; i++)
		printf("%s=%" PRIx64 "%s", argv[i], answer(argv[i]), i + 1 < argc ? " " : "\n");
	return 0;
}
