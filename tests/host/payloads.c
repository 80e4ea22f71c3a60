// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The built-in payloads on the simulator, with no VM. */
#include "desk.h"
#include "desk_stage.h"
#include "payload/spin.h"
#include "payload/winograd.h"
#include "shapes.h"
#include "tap.h"

static struct failure failure;
static struct desk *desk;
static struct stage stage;

static void new_gpu(u32 xccs, const char *options)
{
	desk = desk_new(xccs, DESK_MIN_CUS, "%s", options);
	stage = desk_stage(desk, &failure);
	failure = (struct failure){};
	/* A kernel that reads what it did not write must not get zeros. */
	desk_soil(desk);
	desk_next_process(desk);
}

/* So that the reference is not checked only against kernels that were written to match it. */
static void test_reference(void)
{
	float in[] = { 1, 2, 3, 4, 5, 6 }, weights[] = { 1, 10, 100, 1000 }, bias[] = { -6000 };
	struct convolution conv = { .groups = 1,
				    .images = 1,
				    .channels = 1,
				    .filters = 1,
				    .in = { 2, 3 },
				    .filter = { 2, 2 },
				    .stride = 1 };
	float out[4], *data[TENSORS] = { in, weights, bias, out };

	convolution_make_dense(&conv);
	convolution_reference(&conv, data);
	tap_ok(out[0] == 5421 && out[1] == 6532, "the reference does not flip its filter");
	conv.reverse_x = true;
	convolution_reference(&conv, data);
	tap_ok(out[0] == 4512 && out[1] == 5623, "unless it is told to");
	conv.reverse_x = false;
	conv.bias = conv.leaky_relu = true;
	conv.slope = 0.5;
	convolution_reference(&conv, data);
	tap_ok(out[0] == -289.5 && out[1] == 532, "it adds the bias before the activation");
	conv.bias = false;
	conv.pad = (struct extent){ 1, 1 };
	conv.pad_value = 9;
	conv.stride = 2;
	convolution_make_dense(&conv);
	convolution_reference(&conv, data);
	tap_ok(out[0] == 1999 && out[1] == 3299 && out[2] == 9949 && out[3] == 9965,
	       "it pads with the pad value, and strides");
}

#define SOME_SHAPE(kernel, condition)                                                             \
	do {                                                                                      \
		u32 count = 0;                                                                    \
		for (u32 seed = 1; seed <= SHAPES; seed++) {                                      \
			const struct convolution conv = seeded_trial(&kernel, seed).conv;         \
			const struct extent out __attribute__((unused)) = convolution_out(&conv); \
			count += !!(condition);                                                   \
		}                                                                                 \
		tap_ok(count &&count < SHAPES, "%s: %u shapes have %s", #kernel, count,           \
		       #condition);                                                               \
	} while (0)

static u32 flags_of(const struct convolution *conv)
{
	return winograd_arguments(conv, (u64[TENSORS]){}, 1).flags;
}

static void test_variety(void)
{
	SOME_SHAPE(conv5x10, out.x == 1 && out.y == 1);
	SOME_SHAPE(conv5x10, out.x > 64 && conv.in.x % 2);
	SOME_SHAPE(conv5x10, out.y > 4 && conv.filters > 16);
	SOME_SHAPE(conv5x10, conv.filters % 2 && conv.images > 1);
	SOME_SHAPE(conv5x10, conv.pad.x && conv.pad.y && conv.pad_value);
	SOME_SHAPE(conv5x10, !has_dense_strides(&conv, TENSOR_WEIGHTS, false));
	SOME_SHAPE(winograd, out.x == 1 && out.y == 1);
	SOME_SHAPE(winograd, out.x % 2 && out.y % 2 && conv.pad.x);
	SOME_SHAPE(winograd, conv.groups > 1 && conv.images > 1 && conv.bias);
	SOME_SHAPE(winograd, conv.channels > 16);
	SOME_SHAPE(winograd, conv.filters > 32);
	SOME_SHAPE(winograd, conv.filter.x == 2 && conv.reverse_x);
	SOME_SHAPE(winograd, conv.images * out.x * out.y > 38 * 32 * 4);
	SOME_SHAPE(winograd, (flags_of(&conv) & 0x61c) == 0x1c);
	SOME_SHAPE(winograd, (flags_of(&conv) & 0x2600) == 0x2600);
	SOME_SHAPE(winograd, conv.reverse_y && conv.leaky_relu);
}

static void test_shapes(const char *options)
{
	new_gpu(1, options);
	tap_eq(run_seeded_trials(&stage, &conv5x10), SHAPES, "conv5x10 matches: %s", options);
	new_gpu(1, options);
	tap_eq(run_seeded_trials(&stage, &winograd), SHAPES, "winograd matches: %s", options);
}

static void check_refusal(struct trial *trial, const char *what)
{
	char want[128];
	u32 jobs = desk->jobs;

	snprintf(want, sizeof(want), "%s does not support %s", trial->convolver->name, what);
	failure = (struct failure){};
	tap_ok(convolve(&stage, trial) && !strncmp(failure.message, want, strlen(want)) &&
		       desk->jobs == jobs,
	       "%s", want);
}

#define REFUSES(kernel, change, what)                                            \
	do {                                                                     \
		struct trial trial = { &kernel, kernel.example(2), 1, NULL, 0 }; \
		trial.conv.change;                                               \
		check_refusal(&trial, what);                                     \
	} while (0)

static void test_refusals(void)
{
	new_gpu(1, "");
	REFUSES(conv5x10, filter.x = 5, "a filter that is not 5 high and 10 wide");
	REFUSES(conv5x10, stride = 1, "a stride other than 2");
	REFUSES(conv5x10, groups = 2, "groups");
	REFUSES(conv5x10, bias = true, "a bias");
	REFUSES(conv5x10, leaky_relu = true, "an activation");
	REFUSES(conv5x10, reverse_y = true, "reversed filters");
	REFUSES(conv5x10, layout[TENSOR_IN].stride[AXIS_X] = 2, "images in a layout");
	REFUSES(conv5x10, layout[TENSOR_WEIGHTS].stride[AXIS_X] = 2, "weights in a layout");
	REFUSES(conv5x10, in.x = 9, "an empty tensor");
	REFUSES(conv5x10, images = UINT32_MAX, "a tensor of more than 2 GiB");
	REFUSES(winograd, filter.y = 4, "a filter larger than 3 x 3");
	REFUSES(winograd, stride = 2, "a stride other than 1");
	REFUSES(winograd, pad_value = 1, "a pad value other than 0");
	REFUSES(winograd, layout[TENSOR_BIAS].stride[AXIS_OUTER] = 2, "a bias with gaps");
	REFUSES(winograd, channels = 0, "an empty tensor");
	REFUSES(winograd, pad.x = UINT32_MAX, "a tensor of more than 2 GiB");
}

static bool has_argument(const char *name, u32 offset)
{
	for (u32 i = 0; i < stage.kernel->argument_count; i++)
		if (span_is(stage.kernel->arguments[i].name, name))
			return stage.kernel->arguments[i].offset == offset;
	return false;
}

static bool loads_with(const struct convolver *convolver, u32 argument_bytes)
{
	stage_clear(&stage);
	return !stage_load(&stage, convolver->object, convolver->name) &&
	       !kernel_disagreements(&stage.object, stage.kernel) &&
	       stage.kernel->claimed[RESOURCE_KERNARG] == argument_bytes;
}

static void test_interfaces(void)
{
	new_gpu(1, "");
	tap_ok(loads_with(&conv5x10, 56) && has_argument("weights", 8) && has_argument("out", 16) &&
		       has_argument("padding_val", 24),
	       "conv5x10 has MIOpen's arguments");
	tap_ok(loads_with(&winograd, 248) && has_argument("flags", 24) && has_argument("in", 32) &&
		       has_argument("R", 64) && has_argument("bias", 88) &&
		       has_argument("slope", 96) && has_argument("in_offset", 104) &&
		       has_argument("in_n", 136) && has_argument("filter_k", 152) &&
		       has_argument("out_n", 168) && has_argument("G", 184),
	       "and so has winograd");
	stage_clear(&stage);
}

static bool drop_second_xcc(struct desk *unused, u32 xcc)
{
	return xcc == 1;
}

static void test_example(const struct convolver *convolver)
{
	struct trial trial = { convolver, convolver->example(DESK_MIN_CUS), 1, NULL, 0 };
	struct sim_audit audit;

	new_gpu(2, "");
	tap_ok(!convolve(&stage, &trial), "%s runs its example", convolver->name);
	audit = sim_audit(desk->process);
	tap_ok(audit.owned[SIM_VGPR] && audit.owned[SIM_SGPR] && audit.owned[SIM_LDS],
	       "it leaves data in all three files");
	desk->drop = drop_second_xcc;
	tap_ok(convolve(&stage, &trial) && strstr(failure.message, "wrong in job 1"),
	       "a job that did not run fails it");
}

static u64 spin_cycles(u32 count)
{
	sim_mark();
	return spin(&stage, count) ? 0 : sim_timing(0).cycles;
}

static void test_spin(void)
{
	u64 few, many;

	new_gpu(2, "");
	few = spin_cycles(1000);
	many = spin_cycles(11000);
	tap_ok(few && many > 5 * few, "spin lasts as long as its count says");
	tap_ok((many - few) / 10000 * SPIN_MAX_COUNT < 210000000, "modelled, it ends within 0.1 s");
	tap_ok(spin(&stage, SPIN_MAX_COUNT), "one that overruns is a failure: %s", failure.reason);
	failure = (struct failure){};
	desk->drop = drop_second_xcc;
	tap_ok(spin(&stage, 1) && strstr(failure.message, "did not finish"),
	       "a job that did not run fails it");
}

int main(void)
{
	test_reference();
	test_variety();
	test_shapes("seed=1");
	test_shapes("issue=random launch_jitter=300 memory_jitter=900 alloc=random");
	test_refusals();
	test_interfaces();
	test_example(&conv5x10);
	test_example(&winograd);
	test_spin();
	return tap_done();
}
