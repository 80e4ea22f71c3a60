// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <math.h>
#include <stdlib.h>

#include "convolve.h"

/* In the output before the run. Whatever is no element of it must still be so afterwards. */
#define UNTOUCHED -1e30f
/* After the last element, to catch a kernel that writes too far. */
#define MARGIN_FLOATS 256

/* The operands, and the reference's output; then each XCC's. */
struct buffers {
	struct block tensors[TENSORS];
	struct block results[AMDCLEAN_MAX_XCCS];
};

static const char *unsupported(const struct trial *trial)
{
	for (enum tensor tensor = 0; tensor < TENSORS; tensor++) {
		u64 floats = tensor_floats(&trial->conv, tensor);

		if (!floats)
			return "an empty tensor";
		if (floats > MAX_TENSOR_FLOATS)
			return "a tensor of more than 2 GiB";
	}
	return trial->convolver->unsupported(&trial->conv);
}

static int make_operands(struct stage *stage, const struct trial *trial, struct buffers *buffers)
{
	unsigned short state[3] = { 0, trial->seed, trial->seed >> 16 };

	for (enum tensor tensor = 0; tensor < TENSORS; tensor++) {
		u64 count = tensor_floats(&trial->conv, tensor);
		float *floats;

		if (arena_take(&stage->arena, (count + MARGIN_FLOATS) * sizeof(float),
			       &buffers->tensors[tensor], stage->failure))
			return -1;
		floats = buffers->tensors[tensor].cpu;
		for (u64 i = 0; i < count + MARGIN_FLOATS; i++)
			floats[i] = tensor == TENSOR_OUT ? UNTOUCHED : 2 * erand48(state) - 1;
		if (tensor == TENSOR_WEIGHTS && trial->weights)
			memcpy(floats, trial->weights, count * sizeof(float));
	}
	return 0;
}

static int add_jobs(struct stage *stage, const struct trial *trial, struct buffers *buffers)
{
	const struct block *blank = &buffers->tensors[TENSOR_OUT];
	u64 va[TENSORS];

	for (enum tensor tensor = 0; tensor < TENSORS; tensor++)
		va[tensor] = buffers->tensors[tensor].va;
	for (u32 xcc = 0; xcc < stage->gpu->xccs; xcc++) {
		if (arena_copy(&stage->arena, blank->cpu, blank->bytes, &buffers->results[xcc],
			       stage->failure))
			return -1;
		va[TENSOR_OUT] = buffers->results[xcc].va;
		if (trial->convolver->add(stage, &trial->conv, va))
			return -1;
	}
	return 0;
}

static void work_out_reference(const struct trial *trial, struct buffers *buffers)
{
	float *data[TENSORS];

	for (enum tensor tensor = 0; tensor < TENSORS; tensor++)
		data[tensor] = buffers->tensors[tensor].cpu;
	convolution_reference(&trial->conv, data);
}

/* The message has no value in it: a kernel that went wrong may have stored residue. */
static int compare(struct stage *stage, struct trial *trial, const struct buffers *buffers)
{
	const struct block *reference = &buffers->tensors[TENSOR_OUT];
	const float *want = reference->cpu;

	trial->worst_error = 0;
	for (u32 xcc = 0; xcc < stage->gpu->xccs; xcc++) {
		const float *got = buffers->results[xcc].cpu;

		/* All XCCs do the same sums. */
		if (xcc && !memcmp(got, buffers->results[0].cpu, reference->bytes))
			continue;
		for (size_t i = 0; i < reference->bytes / sizeof(float); i++) {
			double error = fabs((double)got[i] - want[i]) / fmax(fabs(want[i]), 1);

			if (!(error <= CONVOLUTION_TOLERANCE))
				return fail(
					stage->failure, "payload",
					"%s got output %zu wrong in job %u, so it proves nothing. See the kernel log",
					trial->convolver->name, i, xcc);
			trial->worst_error = fmax(trial->worst_error, error);
		}
	}
	return 0;
}

static int run_trial(struct stage *stage, struct trial *trial)
{
	struct buffers buffers;

	if (stage_load(stage, trial->convolver->object, trial->convolver->name) ||
	    make_operands(stage, trial, &buffers) || add_jobs(stage, trial, &buffers))
		return -1;
	work_out_reference(trial, &buffers);
	return stage_run(stage) ?: compare(stage, trial, &buffers);
}

int convolve(struct stage *stage, struct trial *trial)
{
	const char *what = unsupported(trial);
	int err;

	if (what)
		return fail(stage->failure, "payload", "%s does not support %s",
			    trial->convolver->name, what);
	err = run_trial(stage, trial);
	stage_clear(stage);
	return err;
}
