// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <amdgpu_drm.h>
#include <ctype.h>
#include <stdlib.h>

#include "convolve.h"
#include "device/drm.h"
#include "payload.h"
#include "spin.h"

#define ARENA_BYTES (16 * MIB)
#define SPIN_PREFIX "spin="

static int parse_count(struct payload *payload, const char *digits, struct failure *failure)
{
	char *end;
	unsigned long count = strtoul(digits, &end, 10);

	if (!isdigit((unsigned char)*digits) || *end || !count || count > SPIN_MAX_COUNT)
		return fail(failure, "usage", "bad count \"%.200s\": spin takes 1 to %d", digits,
			    SPIN_MAX_COUNT);
	payload->count = count;
	return 0;
}

int payload_parse(struct payload *payload, const char *text, struct failure *failure)
{
	*payload = (struct payload){};
	if (!strcasecmp(text, conv5x10.name))
		payload->convolver = &conv5x10;
	else if (!strcasecmp(text, winograd.name))
		payload->convolver = &winograd;
	else if (!strcasecmp(text, "spin"))
		payload->count = SPIN_DEFAULT_COUNT;
	else if (!strncasecmp(text, SPIN_PREFIX, strlen(SPIN_PREFIX)))
		return parse_count(payload, text + strlen(SPIN_PREFIX), failure);
	else
		return fail(
			failure, "usage",
			"unknown payload \"%.200s\": use conv5x10, winograd or spin, or give a program after --",
			text);
	return 0;
}

bool payload_chosen(const struct payload *payload)
{
	return payload->convolver || payload->count;
}

int payload_stage(struct drm_gpu *drm, struct stage *stage)
{
	struct drm_buffer buffer;
	int err = drm_buffer_new(drm, AMDGPU_GEM_DOMAIN_GTT, ARENA_BYTES, &buffer);

	if (err)
		return fail(drm->failure, "driver",
			    "cannot allocate the payload's memory on %s: %s", drm->partition->node,
			    strerror(-err));
	*stage = (struct stage){
		.gpu = &drm->gpu,
		.arena.whole = { buffer.cpu, buffer.va, buffer.bytes },
		.failure = drm->failure,
	};
	return 0;
}

int payload_run(const struct payload *payload, struct drm_gpu *drm)
{
	struct trial trial = { .convolver = payload->convolver, .seed = 1 };
	struct stage stage;

	if (payload_stage(drm, &stage))
		return -1;
	if (!payload->convolver)
		return spin(&stage, payload->count);
	trial.conv = payload->convolver->example(stage_cus_per_xcc(&stage));
	return convolve(&stage, &trial);
}
