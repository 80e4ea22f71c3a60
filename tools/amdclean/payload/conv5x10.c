// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The host's side of shaders/payloads/conv5x10.s. */
#include <sys/param.h>

#include "convolve.h"

#include "conv5x10_object.h"

/* What one workgroup makes. */
#define GROUP_COLUMNS 64
#define GROUP_ROWS    4
#define GROUP_FILTERS 16

/* As MIOpen passes them, without the three hidden offsets at the end. */
struct conv5x10_arguments {
	u64 in;
	u64 weights;
	u64 out;
	float pad_value;
	u32 unused;
};

/* The strides are those of the weights, in bytes. */
struct conv5x10_shape {
	u32 width, height, channels, filters;
	u32 pad_x, pad_y, out_width, out_height;
	u32 filter_stride, channel_stride;
};

static const char *unsupported(const struct convolution *conv)
{
	if (conv->filter.y != 5 || conv->filter.x != 10)
		return "a filter that is not 5 high and 10 wide";
	if (conv->stride != 2)
		return "a stride other than 2";
	if (conv->groups != 1)
		return "groups";
	if (conv->bias)
		return "a bias";
	if (conv->leaky_relu)
		return "an activation";
	if (conv->reverse_x || conv->reverse_y)
		return "reversed filters";
	if (!has_dense_strides(conv, TENSOR_IN, false) ||
	    !has_dense_strides(conv, TENSOR_OUT, false))
		return "images in a layout other than dense NCHW";
	if (!has_dense_strides(conv, TENSOR_WEIGHTS, false) &&
	    !has_dense_strides(conv, TENSOR_WEIGHTS, true))
		return "weights in a layout other than dense KCHW or CKHW";
	return NULL;
}

static struct convolution example(u32 cus)
{
	struct convolution conv = {
		.groups = 1,
		.images = cus,
		.channels = 1,
		.filters = GROUP_FILTERS,
		.in = { 11, 136 },
		.filter = { 5, 10 },
		.stride = 2,
	};

	convolution_make_dense(&conv);
	return conv;
}

static int add(struct stage *stage, const struct convolution *conv, const u64 va[TENSORS])
{
	const struct layout *layout = conv->layout;
	const struct extent out = convolution_out(conv);
	const struct conv5x10_shape shape = {
		.width = conv->in.x,
		.height = conv->in.y,
		.channels = conv->channels,
		.filters = conv->filters,
		.pad_x = conv->pad.x,
		.pad_y = conv->pad.y,
		.out_width = out.x,
		.out_height = out.y,
		.filter_stride = sizeof(float) * layout[TENSOR_WEIGHTS].stride[AXIS_OUTER],
		.channel_stride = sizeof(float) * layout[TENSOR_WEIGHTS].stride[AXIS_INNER],
	};
	const struct conv5x10_arguments arguments = {
		.in = va[TENSOR_IN] + sizeof(float) * layout[TENSOR_IN].offset,
		.weights = va[TENSOR_WEIGHTS] + sizeof(float) * layout[TENSOR_WEIGHTS].offset,
		.out = va[TENSOR_OUT] + sizeof(float) * layout[TENSOR_OUT].offset,
		.pad_value = conv->pad_value,
	};
	const struct call call = {
		.groups = { howmany(out.x, GROUP_COLUMNS),
			    howmany(out.y, GROUP_ROWS) * howmany(conv->filters, GROUP_FILTERS),
			    conv->images },
		.threads = { GROUP_COLUMNS, GROUP_FILTERS / 2, 1 },
		.arguments = &arguments,
		.argument_bytes = sizeof(arguments),
	};

	if (loader_set(&stage->object, &stage->image, "conv5x10_shape", &shape, sizeof(shape),
		       stage->failure))
		return -1;
	return stage_add(stage, &call);
}

const struct convolver conv5x10 = {
	"conv5x10", EMBEDDED(conv5x10_object), unsupported, example, add,
};
