/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Small kernels, given as assembly, for the simulator's own tests. */
#ifndef TESTS_SIM_KERNEL_H
#define TESTS_SIM_KERNEL_H

#include <stdbool.h>
#include <stdint.h>

#include "harness.h"
#include "tap.h"

#define ARRAY_SIZE(a) (sizeof(a) / sizeof((a)[0]))
#define RESULT_DWORDS 65536
#define MAX_CYCLES    2000000

/*
 * It starts with the address of results[] in s0 and s1, and its group's id in s2. s_endpgm is
 * added. What is left 0 means one group of one wave, with 8 VGPRs and 32 SGPRs.
 */
struct kernel {
	const char *code;
	uint32_t groups, threads, vgprs, sgprs, lds;
	bool trap;
	uint32_t se_mask; /* of the SEs to shut out */
};

extern uint32_t results[RESULT_DWORDS];

/* sim_reset(), with results[] zeroed and mapped. */
void gpu_new(const char *options);

/* Returns the code's address; @host, if not NULL, gets where it is and @dwords its length. */
uint64_t assemble(const char *code, const uint32_t **host, uint32_t *dwords);

/* These three build one indirect buffer and queue it. */
void add_dispatch(const struct kernel *kernel);
void add_wait_idle(void);
void submit(uint32_t xcc, uint32_t ring);

/* One dispatch on XCC 0, and what sim_run() returns. */
int run_kernel(const struct kernel *kernel);
#define RUN(...) run_kernel(&(struct kernel){ __VA_ARGS__ })

/* Whether @scene, run in a child, stops the simulator with a message that holds @text. */
bool is_fatal(void (*scene)(const void *argument), const void *argument, const char *text);

#endif
