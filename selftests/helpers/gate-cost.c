// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What the module costs a job. It loads and unloads the module, so the host must be idle. */
#include <amdgpu_drm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "lib/actor.h"

#define TRACING "/sys/kernel/tracing"

#define ROUNDS	     7
#define SUBMISSIONS  200
#define BATCH	     20
#define HANDOVERS    3
#define DISPATCHES   20
#define IDLE_SECONDS 3

enum {
	SUBMISSION,
	HOOKS,
	HOOKS_BEHIND_A_JOB,
	QUEUE_AT_ONCE,
	QUEUE_LATER,
	FIGURES
};

static struct latch *latch;

static int compare(const void *a, const void *b)
{
	return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b);
}

static double median(double *samples, int count)
{
	qsort(samples, count, sizeof(*samples), compare);
	return samples[count / 2];
}

/* These two return nanoseconds. Noise only ever adds, so they take the fastest. */
static int timing_submission(const struct role *role, long unused)
{
	double best = 1;

	for (int i = 0; i < SUBMISSIONS; i++) {
		double start = seconds(), took;

		MUST(drm_submit_nop(partitions, true));
		took = seconds() - start;
		best = took < best ? took : best;
		drm_finish(partitions);
	}
	return best * 1e9;
}

/* A job meets two hooks. These calls meet one each, and give the driver next to nothing to do. */
static int timing_hooks(const struct role *role, long unused)
{
	struct drm_amdgpu_gem_va unmapped = {
		.operation = AMDGPU_VA_OP_CLEAR,
		.va_address = 1ULL << 40,
		.map_size = 4096,
	};
	union drm_amdgpu_cs empty = {};
	double best = 1;

	for (int i = 0; i < SUBMISSIONS; i++) {
		double start = seconds(), took;

		for (int j = 0; j < BATCH; j++) {
			ioctl(drm_fd(partitions), DRM_IOCTL_AMDGPU_CS, &empty);
			MUST(ioctl(drm_fd(partitions), DRM_IOCTL_AMDGPU_GEM_VA, &unmapped));
		}
		took = (seconds() - start) / BATCH;
		best = took < best ? took : best;
	}
	return best * 1e9;
}

static double time_first_queue(bool at_once)
{
	double samples[HANDOVERS], start;

	for (int i = 0; i < HANDOVERS; i++) {
		struct actor next = at_gate((struct role){ .api = &kfd_api, .uid = BOB });

		MUST(visit((struct role){ .api = &drm_api, .uid = ALICE }));
		MUST(!at_once && module_loaded() && !reaches(partitions, "clean"));
		start = seconds();
		MUST(act(&next, entering, 0));
		samples[i] = seconds() - start;
		dismiss(&next);
		await_kfd_exit(next.pid);
	}
	return median(samples, HANDOVERS) * 1e9;
}

static void measure(double figures[FIGURES][ROUNDS], int round)
{
	struct actor tenant = inside((struct role){ .api = &drm_api, .uid = ALICE });

	figures[SUBMISSION][round] = act(&tenant, timing_submission, 0);
	figures[HOOKS][round] = act(&tenant, timing_hooks, 0);
	*latch = (struct latch){};
	MUST(act(&tenant, running, WRITE_AND_SPIN));
	figures[HOOKS_BEHIND_A_JOB][round] = act(&tenant, timing_hooks, 0);
	latch->released = true;
	dismiss(&tenant);
	figures[QUEUE_AT_ONCE][round] = time_first_queue(true);
	figures[QUEUE_LATER][round] = time_first_queue(false);
}

static void compare_with_and_without(void)
{
	double samples[2][FIGURES][ROUNDS], without[FIGURES], with[FIGURES];

	for (int round = 0; round < ROUNDS; round++) {
		unload_module();
		measure(samples[0], round);
		MUST(load_module(""));
		measure(samples[1], round);
	}
	for (int i = 0; i < FIGURES; i++) {
		without[i] = median(samples[0][i], ROUNDS);
		with[i] = median(samples[1][i], ROUNDS);
	}

	printf("submission: %.1f us without the module (%.1f to %.1f), %.1f us with it (%+.1f%%)\n",
	       without[SUBMISSION] / 1e3, samples[0][SUBMISSION][0] / 1e3,
	       samples[0][SUBMISSION][ROUNDS - 1] / 1e3, with[SUBMISSION] / 1e3,
	       100 * (with[SUBMISSION] / without[SUBMISSION] - 1));
	for (int i = HOOKS; i <= HOOKS_BEHIND_A_JOB; i++)
		printf("gate cost%s: %.2f%% of a submission (%.0f ns)\n",
		       i == HOOKS ? "" : " behind a running job",
		       100 * (with[i] - without[i]) / without[SUBMISSION], with[i] - without[i]);
	printf("first queue after another tenant: %.1f ms without the module; with it %.1f ms once clean, %.1f ms at once\n",
	       without[QUEUE_LATER] / 1e6, with[QUEUE_LATER] / 1e6, with[QUEUE_AT_ONCE] / 1e6);
	printf("clean: %lld jobs in %lld round\n", counter(partitions, "clean_jobs"),
	       counter(partitions, "clean_rounds"));
}

/* Every job and every new queue calls the probed function. */
static int gate_calls(void)
{
	return atoi(strchr(strstr(read_text(TRACING "/kprobe_profile"), "amdclean_gate"), ' '));
}

static int gate_calls_of_dispatches(const struct api *api)
{
	struct actor tenant = inside((struct role){ .api = api, .uid = ALICE });
	int before, calls;

	MUST(act(&tenant, running, WRITE));
	before = gate_calls();
	for (int i = 0; i < DISPATCHES; i++)
		MUST(act(&tenant, running, WRITE));
	calls = gate_calls() - before;
	dismiss(&tenant);
	return calls;
}

static void count_gate_calls(void)
{
	int by_doorbell, by_ioctl;

	MUST(write_text("p:amdclean_gate amdclean:amdclean_holds", TRACING "/kprobe_events"));
	MUST(write_text("1", TRACING "/events/kprobes/amdclean_gate/enable"));
	by_doorbell = gate_calls_of_dispatches(&rocr_api);
	by_ioctl = gate_calls_of_dispatches(&drm_api);
	MUST(write_text("0", TRACING "/events/kprobes/amdclean_gate/enable"));
	MUST(write_text("-:amdclean_gate", TRACING "/kprobe_events"));
	printf("gate calls in %d dispatches: %d by doorbell, %d by libdrm\n", DISPATCHES,
	       by_doorbell, by_ioctl);
}

/* The module has no thread and no timer, so all its time outside a call is in its work items. */
static int count_work(bool cleaning)
{
	MUST(!reaches(partitions, "clean"));
	MUST(shell("cd " TRACING " && echo > trace && echo workqueue_execute_start > set_event"));
	MUST(cleaning && trigger(partitions, "clean"));
	sleep(IDLE_SECONDS);
	return shell("cd " TRACING " && echo > set_event; exit $(grep -c '\\[amdclean]' trace)");
}

int main(void)
{
	int idle;

	find_partitions();
	if (!partition_count)
		errx(2, "there is no MI300");
	latch = drm_share_latch(partitions);
	compare_with_and_without();
	count_gate_calls();
	idle = count_work(false);
	printf("work items in %d s: %d when idle, %d with a clean\n", IDLE_SECONDS, idle,
	       count_work(true));
	return 0;
}
