// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "shapes.h"

static u32 between(u32 low, u32 high)
{
	return low + lrand48() % (high - low + 1);
}

/* Mostly small, to be quick; sometimes past what one workgroup covers. */
static u32 size(u32 usual, u32 most)
{
	return between(0, 3) ? between(1, usual) : between(usual, most);
}

/* Chooses the image and the padding that give @out outputs. */
static void fit_axis(u32 out, u32 filter, u32 stride, u32 *in, u32 *pad)
{
	u32 padded = (out - 1) * stride + filter + between(0, stride - 1);

	*pad = between(0, 2) ? between(0, filter) : 0;
	if (2 * *pad >= padded)
		*pad = (padded - 1) / 2;
	*in = padded - 2 * *pad;
}

static void fit_image(struct convolution *conv, u32 seed, u32 most_rows, u32 most_columns)
{
	bool single = seed % 10 == 0;

	fit_axis(single ? 1 : size(5, most_rows), conv->filter.y, conv->stride, &conv->in.y,
		 &conv->pad.y);
	fit_axis(single ? 1 : size(9, most_columns), conv->filter.x, conv->stride, &conv->in.x,
		 &conv->pad.x);
}

static void choose_conv5x10(struct convolution *conv, u32 seed)
{
	conv->groups = 1;
	conv->images = between(1, 3);
	conv->channels = between(1, 4);
	conv->filters = size(8, 36);
	conv->filter = (struct extent){ 5, 10 };
	conv->stride = 2;
	conv->pad_value = between(0, 1) ? drand48() - 0.5 : 0;
	fit_image(conv, seed, 10, 140);
	convolution_make_dense(conv);
	conv->layout[TENSOR_WEIGHTS] = dense_layout(conv, TENSOR_WEIGHTS, between(0, 1));
}

/* The axes in any order, with gaps between. */
static struct layout scattered_layout(const struct convolution *conv, enum tensor tensor)
{
	u32 extents[AXES], stride = between(1, 2), first = between(0, AXES - 1),
			   step = between(1, 4);
	struct layout layout = {};

	convolution_extents(conv, tensor, extents);
	for (u32 i = 0; i < AXES; i++) {
		enum axis axis = (first + i * step) % AXES;

		layout.stride[axis] = stride;
		stride = stride * extents[axis] + between(0, 1);
	}
	return layout;
}

static void choose_winograd(struct convolution *conv, u32 seed)
{
	bool scattered = between(0, 1), offsets = between(0, 1);

	conv->groups = between(1, 3);
	conv->images = between(1, 3);
	conv->channels = size(6, 35);
	conv->filters = size(6, 40);
	conv->filter.y = between(0, 2) ? 3 : between(1, 2);
	conv->filter.x = between(0, 2) ? 3 : between(1, 2);
	conv->stride = 1;
	conv->reverse_y = between(0, 1);
	conv->reverse_x = between(0, 1);
	conv->bias = between(0, 1);
	conv->leaky_relu = between(0, 1);
	conv->slope = drand48();
	fit_image(conv, seed, 13, 21);
	/* More blocks than an XCC has CUs, so that workgroups come round again. */
	if (seed % 25 == 1) {
		conv->groups = conv->channels = conv->filters = 1;
		conv->images = 2;
		conv->in = (struct extent){ 51, 59 };
	}

	for (enum tensor tensor = 0; tensor < TENSORS; tensor++) {
		if (tensor == TENSOR_BIAS)
			conv->layout[tensor] = dense_layout(conv, tensor, false);
		else
			conv->layout[tensor] = scattered ?
						       scattered_layout(conv, tensor) :
						       dense_layout(conv, tensor, between(0, 1));
		conv->layout[tensor].offset = offsets ? between(0, 99) : 0;
	}
}

struct trial seeded_trial(const struct convolver *convolver, u32 seed)
{
	struct trial trial = { .convolver = convolver, .seed = seed };

	srand48(seed * 2654435761U);
	(convolver == &winograd ? choose_winograd : choose_conv5x10)(&trial.conv, seed);
	return trial;
}

u32 run_seeded_trials(struct stage *stage, const struct convolver *convolver)
{
	double worst = 0;
	u32 matched = 0;

	for (u32 seed = 1; seed <= SHAPES; seed++) {
		struct trial trial = seeded_trial(convolver, seed);

		if (convolve(stage, &trial))
			printf("# seed %u: %s\n", seed, stage->failure->message);
		else
			matched++;
		*stage->failure = (struct failure){};
		worst = fmax(worst, trial.worst_error);
	}
	printf("# %s: %u of %d shapes match, worst error %.1e\n", convolver->name, matched, SHAPES,
	       worst);
	return matched;
}
