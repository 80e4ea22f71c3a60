// SPDX-License-Identifier: GPL-2.0 OR MIT
/* --bench: what a clean and a hand-over cost on this host. */
#include <stdlib.h>
#include <unistd.h>

#include "device/driver.h"
#include "device/drm.h"
#include "device/module.h"
#include "device/wipe.h"
#include "errand.h"
#include "host.h"
#include "output/document.h"
#include "system/clock.h"
#include "system/process.h"

#define MIN_SAMPLES	3
#define MAX_SAMPLES	101
#define TIME_PER_FIGURE (2 * SECOND)

enum figure {
	OUR_CLEAN,
	EMPTY_JOBS,
	DRIVER_CLEAN,
	MODULE_CLEAN,
	HAND_OVER,
	FIGURES
};

static const struct {
	const char *key, *title;
} figures[FIGURES] = {
	[OUR_CLEAN] = { "clean", "our clean, with its proof" },
	[EMPTY_JOBS] = { "empty_jobs", "as many jobs, with no waves" },
	[DRIVER_CLEAN] = { "driver", "amdgpu's cleaner" },
	[MODULE_CLEAN] = { "module", "the module's clean, on request" },
	[HAND_OVER] = { "hand_over", "an exit to the next first job" },
};

/* In nanoseconds, sorted. */
struct samples {
	u32 count;
	u64 time[MAX_SAMPLES];
};

/* Lies in memory that a partition's processes share. Pointers to a GPU are valid within one. */
struct bench {
	struct assignment *assignment;
	struct failure *failure;
	struct drm_gpu drm;
	u64 job_done;
	struct samples samples[FIGURES];
	struct failure no_driver_cleaner;
};

static struct amdclean_cleaner cleaner;

static int compare_times(const void *left, const void *right)
{
	u64 one = *(const u64 *)left, other = *(const u64 *)right;

	return (one > other) - (one < other);
}

/* @once does the thing and gives its duration. Its first call warms up, and does not count. */
static int sample(struct bench *bench, enum figure figure,
		  int (*once)(struct bench *bench, u64 *time))
{
	struct samples *samples = &bench->samples[figure];
	u64 deadline = clock_now() + TIME_PER_FIGURE;

	bench->assignment->outcome.doing = "timing";
	if (once(bench, samples->time))
		return -1;
	while (samples->count < (clock_until(deadline) ? MAX_SAMPLES : MIN_SAMPLES)) {
		if (once(bench, &samples->time[samples->count]))
			return -1;
		samples->count++;
	}
	qsort(samples->time, samples->count, sizeof(*samples->time), compare_times);
	return 0;
}

static int time_our_clean(struct bench *bench, u64 *time)
{
	struct outcome *outcome = &bench->assignment->outcome;
	struct amdclean_clean_report report;
	u64 start = clock_now();
	int err = wipe_with(&cleaner, &report, bench->failure);

	*time = clock_now() - start;
	outcome->rounds = report.rounds;
	outcome->jobs = report.jobs;
	return err;
}

static struct amdclean_ib empty_job(const struct amdclean_walk *walk)
{
	return (struct amdclean_ib){ walk->gpu->program_va, walk->nop_dwords };
}

static int time_empty_jobs(struct bench *bench, u64 *time)
{
	struct amdclean_walk *walk = &cleaner.runner.walk;
	struct amdclean_ib jobs[AMDCLEAN_MAX_XCCS];
	u64 start = clock_now();
	int err;

	for (u32 i = 0; i < AMDCLEAN_MAX_XCCS; i++)
		jobs[i] = empty_job(walk);
	err = amdclean_walk(walk, jobs);
	amdclean_walk_reached(walk, !err);
	*time = clock_now() - start;
	return fail_on_gpu_error(bench->failure, "running empty jobs", err);
}

/* As the module cleans: the partition stays open, and its rings kept. */
static int time_our_jobs(void *shared)
{
	struct bench *bench = shared;

	if (drm_open(&bench->drm, bench->assignment->partition, bench->failure))
		return -1;
	bench->drm.gpu.keeps_rings = true;
	if (fail_on_gpu_error(bench->failure, "cleaning",
			      amdclean_cleaner_init(&cleaner, &bench->drm.gpu)))
		return -1;
	return sample(bench, OUR_CLEAN, time_our_clean) ?:
							  sample(bench, EMPTY_JOBS, time_empty_jobs);
}

static int time_driver_clean(struct bench *bench, u64 *time)
{
	u64 start = clock_now();
	int err = driver_run_cleaner(bench->assignment->partition, bench->failure);

	*time = clock_now() - start;
	return err;
}

static int time_module_clean(struct bench *bench, u64 *time)
{
	struct outcome outcome = {};
	u64 start = clock_now();

	if (module_clean_now(bench->assignment->partition, &outcome))
		return fail(bench->failure, outcome.failure.reason, "%s", outcome.failure.message);
	*time = clock_now() - start;
	return 0;
}

/* The least that a tenant can do: open the partition, and run one empty job. */
static int be_a_tenant(void *shared)
{
	static struct amdclean_walk walk;
	struct bench *bench = shared;
	struct amdclean_ib job;
	int err;

	if (drm_open(&bench->drm, bench->assignment->partition, bench->failure))
		return -1;
	err = amdclean_walk_init(&walk, &bench->drm.gpu);
	job = empty_job(&walk);
	if (!err)
		err = amdclean_walk_one_job(&walk, &job);
	bench->job_done = clock_now();
	return fail_on_gpu_error(bench->failure, "running an empty job", err);
}

static int time_hand_over(struct bench *bench, u64 *time)
{
	u64 start = bench->job_done;
	int err = process_run(be_a_tenant, bench, bench->failure);

	*time = bench->job_done - start;
	return err;
}

static void bench_partition(struct assignment *assignment)
{
	const struct partition *partition = assignment->partition;
	struct bench *bench = assignment->figures;
	bool module = module_cleans(partition);

	bench->assignment = assignment;
	bench->failure = &assignment->outcome.failure;
	if (process_run(time_our_jobs, bench, bench->failure) ||
	    sample(bench, HAND_OVER, time_hand_over) ||
	    (module && module_await_clean(partition, bench->failure)))
		return;
	if (module && !geteuid() && sample(bench, MODULE_CLEAN, time_module_clean))
		return;

	if (partition->firmware < CLEANER_FIRMWARE)
		fail(&bench->no_driver_cleaner, "firmware", "it runs nothing with MEC firmware %u",
		     partition->firmware);
	else if (!driver_check_cleaner(partition, &bench->no_driver_cleaner) &&
		 sample(bench, DRIVER_CLEAN, time_driver_clean))
		return;
	assignment->outcome.verdict = VERDICT_CLEAN;
}

static u64 median(const struct samples *samples)
{
	return samples->time[samples->count / 2];
}

static void print_text(const struct assignment *assignment)
{
	const struct outcome *outcome = &assignment->outcome;
	const struct bench *bench = assignment->figures;

	text_partition_title(assignment);
	printf("\n  %-32s %12s %12s %8s\n", "microseconds", "median", "least", "samples");
	for (enum figure figure = 0; figure < FIGURES; figure++) {
		const struct samples *samples = &bench->samples[figure];

		if (samples->count)
			printf("  %-32s %12.1f %12.1f %8u\n", figures[figure].title,
			       median(samples) / 1e3, *samples->time / 1e3, samples->count);
	}
	printf("  our clean: %u jobs in %u round(s)\n", outcome->jobs, outcome->rounds);
	if (*bench->no_driver_cleaner.reason)
		printf("  amdgpu's cleaner is not timed: %s\n", bench->no_driver_cleaner.message);
}

static void add_json(struct json_object *object, const struct assignment *assignment)
{
	const struct bench *bench = assignment->figures;
	struct json_object *times;

	json_add_text(object, "cleaner", cleaner_name(assignment->outcome.cleaner));
	json_add_number(object, "rounds", assignment->outcome.rounds);
	json_add_number(object, "jobs", assignment->outcome.jobs);
	times = json_add_child(object, "times", json_object_new_object());
	for (enum figure figure = 0; figure < FIGURES; figure++) {
		const struct samples *samples = &bench->samples[figure];
		struct json_object *entry;

		if (!samples->count)
			continue;
		entry = json_add_child(times, figures[figure].key, json_object_new_object());
		json_add_number(entry, "median_ns", median(samples));
		json_add_number(entry, "least_ns", *samples->time);
		json_add_number(entry, "samples", samples->count);
	}
}

static void bench_print(const struct results *results)
{
	struct json_object *document = json_new_document();
	struct json_object *array = json_add_child(document, "partitions", json_object_new_array());

	for (u32 i = 0; i < results->count; i++) {
		const struct assignment *assignment = &results->assignments[i];
		const struct failure *failure = &assignment->outcome.failure;
		struct json_object *object = json_add_partition(array, assignment->partition);

		if (*failure->reason) {
			json_add_failure(object, failure);
			fprintf(stderr, "amdclean: %s\n", failure->message);
		} else if (results->options->json) {
			add_json(object, assignment);
		} else {
			print_text(assignment);
		}
	}
	if (results->options->json)
		json_print_document(document);
	else
		json_object_put(document);
}

const struct errand bench_errand = {
	.figures_bytes = sizeof(struct bench),
	.prepare = host_prepare_verify,
	.work = bench_partition,
	.print = bench_print,
};
