// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <sys/param.h>

#include "convolution.h"

static u32 positions(u32 in, u32 pad, u32 filter, u32 stride)
{
	u64 padded = in + 2ULL * pad;

	return stride && padded >= filter ? MIN((padded - filter) / stride + 1, UINT32_MAX) : 0;
}

struct extent convolution_out(const struct convolution *conv)
{
	return (struct extent){ positions(conv->in.y, conv->pad.y, conv->filter.y, conv->stride),
				positions(conv->in.x, conv->pad.x, conv->filter.x, conv->stride) };
}

void convolution_extents(const struct convolution *conv, enum tensor tensor, u32 extents[AXES])
{
	const struct extent out = convolution_out(conv), in = conv->in, filter = conv->filter;
	const u32 all[TENSORS][AXES] = {
		[TENSOR_IN] = { conv->groups, conv->images, conv->channels, in.y, in.x },
		[TENSOR_WEIGHTS] = { conv->groups, conv->filters, conv->channels, filter.y,
				     filter.x },
		[TENSOR_BIAS] = { conv->groups, conv->filters, 1, 1, 1 },
		[TENSOR_OUT] = { conv->groups, conv->images, conv->filters, out.y, out.x },
	};

	memcpy(extents, all[tensor], sizeof(all[tensor]));
}

struct layout dense_layout(const struct convolution *conv, enum tensor tensor, bool swapped)
{
	const enum axis order[AXES] = { AXIS_X, AXIS_Y, swapped ? AXIS_OUTER : AXIS_INNER,
					swapped ? AXIS_INNER : AXIS_OUTER, AXIS_GROUP };
	struct layout layout = {};
	u32 extents[AXES];
	u64 stride = 1;

	convolution_extents(conv, tensor, extents);
	for (int i = 0; i < AXES; i++) {
		layout.stride[order[i]] = stride;
		stride = MIN(stride * extents[order[i]], UINT32_MAX);
	}
	return layout;
}

bool has_dense_strides(const struct convolution *conv, enum tensor tensor, bool swapped)
{
	struct layout dense = dense_layout(conv, tensor, swapped);

	return !memcmp(conv->layout[tensor].stride, dense.stride, sizeof(dense.stride));
}

void convolution_make_dense(struct convolution *conv)
{
	for (enum tensor tensor = 0; tensor < TENSORS; tensor++)
		conv->layout[tensor] = dense_layout(conv, tensor, false);
}

u64 tensor_floats(const struct convolution *conv, enum tensor tensor)
{
	const struct layout *layout = &conv->layout[tensor];
	u64 floats = layout->offset + 1ULL;
	u32 extents[AXES];

	convolution_extents(conv, tensor, extents);
	for (enum axis axis = 0; axis < AXES; axis++) {
		if (!extents[axis])
			return 0;
		floats += MIN((extents[axis] - 1ULL) * layout->stride[axis], UINT32_MAX);
	}
	return floats;
}

static float *element(const struct convolution *conv, float *const data[TENSORS],
		      enum tensor tensor, u32 group, u32 outer, u32 inner, u32 y, u32 x)
{
	const u32 *stride = conv->layout[tensor].stride;

	return data[tensor] + conv->layout[tensor].offset + group * stride[AXIS_GROUP] +
	       outer * stride[AXIS_OUTER] + inner * stride[AXIS_INNER] + y * stride[AXIS_Y] +
	       x * stride[AXIS_X];
}

static double one_output(const struct convolution *conv, float *const data[TENSORS], u32 group,
			 u32 image, u32 filter, struct extent at)
{
	double sum = conv->bias ? *element(conv, data, TENSOR_BIAS, group, filter, 0, 0, 0) : 0;

	for (u32 channel = 0; channel < conv->channels; channel++) {
		for (u32 r = 0; r < conv->filter.y; r++) {
			for (u32 s = 0; s < conv->filter.x; s++) {
				u32 y = at.y * conv->stride + r - conv->pad.y;
				u32 x = at.x * conv->stride + s - conv->pad.x;
				double value = conv->pad_value;

				if (y < conv->in.y && x < conv->in.x)
					value = *element(conv, data, TENSOR_IN, group, image,
							 channel, y, x);
				y = conv->reverse_y ? conv->filter.y - 1 - r : r;
				x = conv->reverse_x ? conv->filter.x - 1 - s : s;
				sum += value * *element(conv, data, TENSOR_WEIGHTS, group, filter,
							channel, y, x);
			}
		}
	}
	return conv->leaky_relu && sum < 0 ? sum * conv->slope : sum;
}

static void one_plane(const struct convolution *conv, float *const data[TENSORS], u32 group,
		      u32 image, u32 filter)
{
	struct extent out = convolution_out(conv), at;

	for (at.y = 0; at.y < out.y; at.y++)
		for (at.x = 0; at.x < out.x; at.x++)
			*element(conv, data, TENSOR_OUT, group, image, filter, at.y, at.x) =
				one_output(conv, data, group, image, filter, at);
}

void convolution_reference(const struct convolution *conv, float *const data[TENSORS])
{
	for (u32 group = 0; group < conv->groups; group++)
		for (u32 image = 0; image < conv->images; image++)
			for (u32 filter = 0; filter < conv->filters; filter++)
				one_plane(conv, data, group, image, filter);
}
