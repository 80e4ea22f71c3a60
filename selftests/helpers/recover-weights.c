// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * One process runs conv5x10 with secret weights and exits; a second reads the SGPRs. Prints the
 * number of filters, how many the first process finds whole itself, how many the second recovers
 * whole, and in how many registers the second finds any weight.
 *
 * It can see no other job's data: the first process wipes the partition before it starts, and the
 * GPU hands back only values that carry this run's random tag.
 */
#include <err.h>
#include <stdio.h>
#include <sys/random.h>

#include "device/drm.h"
#include "device/select.h"
#include "device/wipe.h"
#include "payload/convolve.h"
#include "payload/payload.h"
#include "system/process.h"

#include "recover-weights_object.h"

#define FILTERS	       16
#define FILTER_WEIGHTS 50
/* Of the kernel: seven waves of 112 SGPRs fit a SIMD, and each stores two VGPRs. */
#define WAVES_PER_CU	(7 * SIMDS_PER_CU)
#define DWORDS_PER_WAVE 128
#define MAX_SIGHTINGS	4096

/* All tagged @values are counted; distinct runs of them as long as a filter are kept. */
struct sightings {
	u32 values;
	u32 count;
	u32 filters[MAX_SIGHTINGS][FILTER_WEIGHTS];
};

struct shared {
	struct failure failure;
	const struct partition *partition;
	u32 tag;
	struct sightings control;
	struct sightings recovered;
};

/* The second process wipes its copy first, and so knows only the tag. */
static u32 secret[FILTERS][FILTER_WEIGHTS];

static bool sighted(const struct sightings *sightings, const u32 *filter)
{
	for (u32 i = 0; i < sightings->count; i++)
		if (!memcmp(sightings->filters[i], filter, sizeof(*sightings->filters)))
			return true;
	return false;
}

static void note_runs(struct sightings *sightings, const struct block *dump)
{
	const u32 *values = dump->cpu;
	u32 run = 0;

	for (size_t i = 0; i < dump->bytes / sizeof(u32); i++) {
		run = values[i] ? run + 1 : 0;
		sightings->values += !!run;
		if (run >= FILTER_WEIGHTS && sightings->count < MAX_SIGHTINGS &&
		    !sighted(sightings, values + i + 1 - FILTER_WEIGHTS))
			memcpy(sightings->filters[sightings->count++],
			       values + i + 1 - FILTER_WEIGHTS, sizeof(*sightings->filters));
	}
}

static int collect(struct stage *stage, u32 tag, struct sightings *sightings)
{
	struct {
		u64 dump;
		u64 tag;
	} arguments = { .tag = tag };
	u32 waves = WAVES_PER_CU * stage_cus_per_xcc(stage), xccs = stage->gpu->xccs;
	const struct call call = { { waves, 1, 1 }, { 64, 1, 1 }, &arguments, sizeof(arguments) };
	struct block dump;

	if (stage_load(stage, (struct span)EMBEDDED(collect_object), "collect") ||
	    arena_take(&stage->arena, xccs * waves * DWORDS_PER_WAVE * sizeof(u32), &dump,
		       stage->failure))
		return -1;
	for (u32 xcc = 0; xcc < xccs; xcc++) {
		arguments.dump = dump.va + xcc * dump.bytes / xccs;
		if (stage_add(stage, &call))
			return -1;
	}
	if (stage_run(stage))
		return -1;
	note_runs(sightings, &dump);
	stage_clear(stage);
	return 0;
}

static int open_stage(struct shared *shared, struct drm_gpu *drm, struct stage *stage)
{
	return drm_open(drm, shared->partition, &shared->failure) ?: payload_stage(drm, stage);
}

/* Its own look shows that the weights can be found here. That spoils some, so it runs again. */
static int victim(void *context)
{
	struct trial trial = { .convolver = &conv5x10, .weights = (float *)secret };
	struct amdclean_clean_report report;
	struct shared *shared = context;
	struct drm_gpu drm;
	struct stage stage;

	if (open_stage(shared, &drm, &stage) || wipe(&drm.gpu, &report, &shared->failure))
		return -1;
	trial.conv = conv5x10.example(stage_cus_per_xcc(&stage));
	trial.conv.channels = 1;
	trial.conv.filters = FILTERS;
	convolution_make_dense(&trial.conv);
	if (convolve(&stage, &trial) || collect(&stage, shared->tag, &shared->control))
		return -1;
	return convolve(&stage, &trial);
}

static int successor(void *context)
{
	struct shared *shared = context;
	struct drm_gpu drm;
	struct stage stage;

	explicit_bzero(secret, sizeof(secret));
	return open_stage(shared, &drm, &stage) ?: collect(&stage, shared->tag, &shared->recovered);
}

/* Floats of either sign, from 1/128 to 1/8 in size. */
static void make_secret(struct shared *shared)
{
	if (getrandom(secret, sizeof(secret), 0) != sizeof(secret))
		err(2, "no random numbers");
	shared->tag = (secret[0][0] & 0xffff) | 1;
	for (int filter = 0; filter < FILTERS; filter++)
		for (int i = 0; i < FILTER_WEIGHTS; i++)
			secret[filter][i] =
				(secret[filter][i] & 0x81ff0000) | 0x3c000000 | shared->tag;
}

static u32 filters_among(const struct sightings *sightings)
{
	u32 count = 0;

	for (int filter = 0; filter < FILTERS; filter++)
		count += sighted(sightings, secret[filter]);
	return count;
}

int main(void)
{
	static struct topology topology;
	struct failure failure = {};
	struct shared *shared = process_share(sizeof(*shared), &failure);

	if (!shared || topology_scan(&topology, &failure) ||
	    select_partitions(&topology, NULL, true, &failure))
		errx(2, "%s", failure.message);
	shared->partition = topology.partitions;
	make_secret(shared);
	if (process_run(victim, shared, &shared->failure) ||
	    process_run(successor, shared, &shared->failure))
		errx(1, "%s", shared->failure.message);
	printf("%d %u %u %u\n", FILTERS, filters_among(&shared->control),
	       filters_among(&shared->recovered), shared->recovered.values);
	return 0;
}
