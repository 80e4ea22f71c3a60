/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The arguments of shaders/payloads/winograd.cl, which are those of MIOpen's Winograd kernels. */
#ifndef PAYLOAD_WINOGRAD_H
#define PAYLOAD_WINOGRAD_H

#include "convolution.h"

#define WINOGRAD_THREADS 512

/* Offsets and strides are in bytes; both are in the order input, filter, output. */
struct winograd_arguments {
	u32 images, channels, height, width, filters, workgroups, flags, reserved0;
	u64 in, weights, out, reserved1;
	u32 filter_rows, filter_columns, pad_y, pad_x, out_height, out_width;
	u64 bias;
	float slope;
	u32 reserved2;
	u64 offsets[3], bias_offset;
	u32 strides[3][4];
	u32 groups, group_strides[3];
	u64 hidden[6];
};

_Static_assert(sizeof(struct winograd_arguments) == 248, "MIOpen's layout");

/* The grid is @workgroups times the convolution's groups, in x. */
struct winograd_arguments winograd_arguments(const struct convolution *conv, const u64 va[TENSORS],
					     u32 workgroups);

#endif
