// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kernel.h"

#define RESULTS_ADDRESS 0x100000000
#define CODE_ADDRESS	0x200000000
#define PACKETS_ADDRESS 0x300000000
#define CODE_DWORDS	4096
#define MAX_PROGRAMS	64
#define SET_SH_REG	0x76
#define DISPATCH_DIRECT 0x15
#define EVENT_WRITE	0x46

uint32_t results[RESULT_DWORDS];
static uint32_t code_memory[MAX_PROGRAMS][CODE_DWORDS], packets[16384], packets_begin, packets_end;

void gpu_new(const char *options)
{
	sim_reset(options);
	memset(results, 0, sizeof(results));
	packets_begin = 0;
	packets_end = 0;
	sim_map(RESULTS_ADDRESS, results, sizeof(results));
	sim_map(CODE_ADDRESS, code_memory, sizeof(code_memory));
	sim_map(PACKETS_ADDRESS, packets, sizeof(packets));
}

static uint32_t run_assembler(const char *code, uint32_t *out)
{
	size_t dwords;
	FILE *pipe;

	setenv("CODE", code, 1);
	pipe = popen("printf '%s\\ns_endpgm\\n' \"$CODE\" | " ASSEMBLER, "r");
	if (!pipe)
		err(1, "popen");
	dwords = fread(out, 4, CODE_DWORDS, pipe);
	if (pclose(pipe) || !dwords || dwords == CODE_DWORDS)
		errx(1, "cannot assemble:\n%s", code);
	return dwords;
}

uint64_t assemble(const char *code, const uint32_t **host, uint32_t *dwords)
{
	static struct {
		char *code;
		uint32_t dwords;
	} known[MAX_PROGRAMS];
	size_t i = 0;

	while (known[i].code && strcmp(known[i].code, code))
		if (++i == MAX_PROGRAMS)
			errx(1, "too many programs");
	if (!known[i].code) {
		known[i].code = strdup(code);
		known[i].dwords = run_assembler(code, code_memory[i]);
	}
	if (host) {
		*host = code_memory[i];
		*dwords = known[i].dwords;
	}
	return CODE_ADDRESS + i * sizeof(code_memory[0]);
}

static void put_packet(uint32_t opcode, const uint32_t *body, uint32_t count)
{
	if (packets_end + 1 + count > ARRAY_SIZE(packets))
		errx(1, "too many packets");
	packets[packets_end++] = 3U << 30 | (count - 1) << 16 | opcode << 8;
	while (count--)
		packets[packets_end++] = *body++;
}

#define PUT(opcode, ...) \
	put_packet(opcode, (uint32_t[]){ __VA_ARGS__ }, ARRAY_SIZE(((uint32_t[]){ __VA_ARGS__ })))

void add_dispatch(const struct kernel *kernel)
{
	uint32_t vgprs = kernel->vgprs ?: 8, sgprs = kernel->sgprs ?: 32, cus[4];
	uint64_t code = assemble(kernel->code, NULL, NULL);

	for (int se = 0; se < 4; se++)
		cus[se] = kernel->se_mask & 1 << se ? 0 : ~0U;
	PUT(SET_SH_REG, 0x204, 0, 0, 0, kernel->threads ?: 64, 1, 1);
	PUT(SET_SH_REG, 0x20c, code >> 8, code >> 40);
	PUT(SET_SH_REG, 0x212, (vgprs / 8 - 1) | (sgprs / 8 - 1) << 6,
	    2 << 1 | kernel->trap << 6 | 1 << 7 | kernel->lds / 512 << 15);
	PUT(SET_SH_REG, 0x215, 0, cus[0], cus[1], 0, cus[2], cus[3]);
	PUT(SET_SH_REG, 0x22d, (vgprs < 256 ? vgprs : 256) / 4 - 1);
	PUT(SET_SH_REG, 0x240, (uint32_t)RESULTS_ADDRESS, RESULTS_ADDRESS >> 32);
	PUT(DISPATCH_DIRECT, kernel->groups ?: 1, 1, 1, 1);
}

void add_wait_idle(void)
{
	PUT(EVENT_WRITE, 0x407);
}

void submit(uint32_t xcc, uint32_t ring)
{
	sim_submit(xcc, ring, PACKETS_ADDRESS + 4 * packets_begin, packets_end - packets_begin);
	packets_begin = packets_end;
}

int run_kernel(const struct kernel *kernel)
{
	add_dispatch(kernel);
	submit(0, 0);
	return sim_run(MAX_CYCLES);
}

bool is_fatal(void (*scene)(const void *argument), const void *argument, const char *text)
{
	char log[4096] = {};
	FILE *file = tmpfile();
	int status;
	pid_t child;

	fflush(stdout);
	child = file ? fork() : -1;
	if (!child) {
		dup2(fileno(file), STDERR_FILENO);
		scene(argument);
		_exit(0);
	}
	if (child < 0 || waitpid(child, &status, 0) < 0 ||
	    pread(fileno(file), log, sizeof(log) - 1, 0) < 0)
		err(1, "cannot run a child");
	fclose(file);
	return WIFEXITED(status) && WEXITSTATUS(status) == SIM_EXIT_FATAL && strstr(log, text);
}
