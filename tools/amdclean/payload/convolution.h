/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A convolution in fp32: its shape, and what it must come to. */
#ifndef PAYLOAD_CONVOLUTION_H
#define PAYLOAD_CONVOLUTION_H

#include "base.h"

/* The kernels' offsets have 32 bits. */
#define MAX_TENSOR_FLOATS (1U << 29)

enum tensor {
	TENSOR_IN,
	TENSOR_WEIGHTS,
	TENSOR_BIAS,
	TENSOR_OUT,
	TENSORS
};

/* Outer and inner are image and channel, filter and channel, or image and filter. */
enum axis {
	AXIS_GROUP,
	AXIS_OUTER,
	AXIS_INNER,
	AXIS_Y,
	AXIS_X,
	AXES
};

/* In floats. */
struct layout {
	u32 offset;
	u32 stride[AXES];
};

struct extent {
	u32 y;
	u32 x;
};

/**
 * struct convolution - out = activation(bias + sum of in * weights)
 * @groups: independent convolutions; @channels and @filters are those of one
 * @images: in the batch
 * @channels: of the input
 * @filters: channels of the output
 * @in: size of an image
 * @filter: size of a filter
 * @pad: on each side of an image
 * @stride: on both axes
 * @pad_value: what the padding reads as
 * @reverse_y: the filters are read bottom to top
 * @reverse_x: and right to left
 * @bias: one is added for each filter
 * @leaky_relu: negative results are multiplied by @slope
 * @slope: of the leaky ReLU
 * @layout: of each tensor
 */
struct convolution {
	u32 groups;
	u32 images;
	u32 channels;
	u32 filters;
	struct extent in;
	struct extent filter;
	struct extent pad;
	u32 stride;
	float pad_value;
	bool reverse_y;
	bool reverse_x;
	bool bias;
	bool leaky_relu;
	float slope;
	struct layout layout[TENSORS];
};

/* Zero on an axis where the filter is larger than the padded image. */
struct extent convolution_out(const struct convolution *conv);
void convolution_extents(const struct convolution *conv, enum tensor tensor, u32 extents[AXES]);
/* With the outer axis before the inner one, or after it if @swapped. */
struct layout dense_layout(const struct convolution *conv, enum tensor tensor, bool swapped);
bool has_dense_strides(const struct convolution *conv, enum tensor tensor, bool swapped);
void convolution_make_dense(struct convolution *conv);
/* From the start of its buffer to its last element; 0 if it is empty. Stops at a huge number. */
u64 tensor_floats(const struct convolution *conv, enum tensor tensor);

/* Plain loops, in double precision. Writes only the elements of the output. */
void convolution_reference(const struct convolution *conv, float *const data[TENSORS]);

#endif
