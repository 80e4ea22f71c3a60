/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Runs a convolution kernel on every XCC, and holds each result against the reference. */
#ifndef PAYLOAD_CONVOLVE_H
#define PAYLOAD_CONVOLVE_H

#include "convolution.h"
#include "stage.h"

/* Relative to an output's size, or to 1 if it is smaller: sums of signed terms can cancel. */
#define CONVOLUTION_TOLERANCE 1e-4

/**
 * struct convolver - a kernel
 * @name: of the kernel and the payload
 * @object: its code object
 * @unsupported: returns what it cannot do about a convolution, or NULL
 * @example: a convolution that gives @cus CUs a workgroup each
 * @add: calls stage_add(), for tensors at the GPU addresses @va
 */
struct convolver {
	const char *name;
	struct span object;
	const char *(*unsupported)(const struct convolution *conv);
	struct convolution (*example)(u32 cus);
	int (*add)(struct stage *stage, const struct convolution *conv, const u64 va[TENSORS]);
};

extern const struct convolver conv5x10, winograd;

/**
 * struct trial - one run
 * @convolver: the kernel
 * @conv: the shape
 * @seed: of the operands, which lie between -1 and 1
 * @weights: to use in place of random ones, or NULL
 * @worst_error: of any output, in the measure of CONVOLUTION_TOLERANCE; set by the run
 */
struct trial {
	const struct convolver *convolver;
	struct convolution conv;
	u32 seed;
	const float *weights;
	double worst_error;
};

/* Submits nothing for a shape that is refused. Leaves @stage clear. */
int convolve(struct stage *stage, struct trial *trial);

#endif
