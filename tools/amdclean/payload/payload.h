/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The built-in payloads of --verify. */
#ifndef PAYLOAD_PAYLOAD_H
#define PAYLOAD_PAYLOAD_H

#include "base.h"
#include "system/failure.h"

struct convolver;
struct drm_gpu;
struct stage;

/* A convolution, or else spin with @count. All zero is no payload. */
struct payload {
	const struct convolver *convolver;
	u32 count;
};

/* @text is a name, or "spin=COUNT". */
int payload_parse(struct payload *payload, const char *text, struct failure *failure);
bool payload_chosen(const struct payload *payload);
/* Fails if its results are wrong. */
int payload_run(const struct payload *payload, struct drm_gpu *drm);

/* Sets up @stage on an open partition. Its memory lasts until the process ends. */
int payload_stage(struct drm_gpu *drm, struct stage *stage);

#endif
