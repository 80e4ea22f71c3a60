// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "convolve.h"
#include "winograd.h"
#include "winograd_flags.h"

#include "winograd_object.h"

static const struct {
	enum tensor tensor;
	enum flag swap;
} strided[] = { { TENSOR_IN, SWAP_IN }, { TENSOR_WEIGHTS, SWAP_FILTER }, { TENSOR_OUT, SWAP_OUT } };

static const char *unsupported(const struct convolution *conv)
{
	if (conv->filter.y > 3 || conv->filter.x > 3)
		return "a filter larger than 3 x 3";
	if (conv->stride != 1)
		return "a stride other than 1";
	if (conv->pad_value)
		return "a pad value other than 0";
	if (conv->bias && !has_dense_strides(conv, TENSOR_BIAS, false))
		return "a bias with gaps";
	return NULL;
}

/* An image is one block of tiles. Its channels and filters fill the LDS. */
static struct convolution example(u32 cus)
{
	struct convolution conv = {
		.groups = 1,
		.images = cus,
		.channels = 16,
		.filters = 32,
		.in = { 8, 16 },
		.filter = { 3, 3 },
		.pad = { 1, 1 },
		.stride = 1,
		.bias = true,
		.leaky_relu = true,
		.slope = 0.1f,
	};

	convolution_make_dense(&conv);
	return conv;
}

/* Strides and offsets are passed only where flags alone cannot describe the layouts. */
static u32 layout_flags(const struct convolution *conv)
{
	u32 flags = conv->layout[TENSOR_BIAS].offset ? OFFSETS : 0;

	for (size_t i = 0; i < ARRAY_SIZE(strided); i++) {
		enum tensor tensor = strided[i].tensor;

		if (conv->layout[tensor].offset)
			flags |= OFFSETS;
		if (!has_dense_strides(conv, tensor, false))
			flags |= has_dense_strides(conv, tensor, true) ? strided[i].swap :
									 STRIDES | GROUP_STRIDES;
	}
	return flags;
}

struct winograd_arguments winograd_arguments(const struct convolution *conv, const u64 va[TENSORS],
					     u32 workgroups)
{
	struct winograd_arguments arguments = {
		.images = conv->images,
		.channels = conv->channels,
		.height = conv->in.y,
		.width = conv->in.x,
		.filters = conv->filters,
		.workgroups = workgroups,
		.flags = layout_flags(conv) | conv->reverse_y * REVERSE_ROWS |
			 conv->reverse_x * REVERSE_COLUMNS | conv->bias * BIAS |
			 conv->leaky_relu * LEAKY_RELU,
		.in = va[TENSOR_IN],
		.weights = va[TENSOR_WEIGHTS],
		.out = va[TENSOR_OUT],
		.filter_rows = conv->filter.y,
		.filter_columns = conv->filter.x,
		.pad_y = conv->pad.y,
		.pad_x = conv->pad.x,
		.out_height = convolution_out(conv).y,
		.out_width = convolution_out(conv).x,
		.bias = va[TENSOR_BIAS],
		.slope = conv->slope,
		.bias_offset = sizeof(float) * conv->layout[TENSOR_BIAS].offset,
		.groups = conv->groups,
	};

	for (size_t i = 0; i < ARRAY_SIZE(strided); i++) {
		const struct layout *layout = &conv->layout[strided[i].tensor];

		arguments.offsets[i] = sizeof(float) * layout->offset;
		if (!(arguments.flags & STRIDES))
			continue;
		arguments.group_strides[i] = sizeof(float) * layout->stride[AXIS_GROUP];
		for (enum axis axis = AXIS_OUTER; axis < AXES; axis++)
			arguments.strides[i][axis - AXIS_OUTER] =
				sizeof(float) * layout->stride[axis];
	}
	return arguments;
}

static int add(struct stage *stage, const struct convolution *conv, const u64 va[TENSORS])
{
	u32 workgroups = stage_cus_per_xcc(stage);
	const struct winograd_arguments arguments = winograd_arguments(conv, va, workgroups);
	const struct call call = {
		.groups = { workgroups * conv->groups, 1, 1 },
		.threads = { WINOGRAD_THREADS, 1, 1 },
		.arguments = &arguments,
		.argument_bytes = sizeof(arguments),
	};

	return stage_add(stage, &call);
}

const struct convolver winograd = {
	"winograd", EMBEDDED(winograd_object), unsupported, example, add,
};
