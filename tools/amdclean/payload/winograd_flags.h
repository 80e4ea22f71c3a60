/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The Winograd kernel's flags, numbered as MIOpen's. The kernel includes this too. */
#ifndef PAYLOAD_WINOGRAD_FLAGS_H
#define PAYLOAD_WINOGRAD_FLAGS_H

/* A SWAP exchanges the outer two axes of a dense layout, so it means nothing with STRIDES. */
enum flag {
	REVERSE_ROWS = 1 << 0,
	REVERSE_COLUMNS = 1 << 1,
	SWAP_FILTER = 1 << 2,
	SWAP_IN = 1 << 3,
	SWAP_OUT = 1 << 4,
	BIAS = 1 << 7,
	LEAKY_RELU = 1 << 8,
	STRIDES = 1 << 9,
	GROUP_STRIDES = 1 << 10,
	OFFSETS = 1 << 13,
};

#endif
