// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A user's job, for --verify -- COMMAND: stock ROCr loads and runs the Winograd kernel. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "payload/convolve.h"
#include "payload/winograd.h"
#include "rocr.h"

#define WORKGROUPS 16

static void run(struct winograd_arguments arguments)
{
	hsa_executable_t executable = aql_load(gpu, winograd.object.at, winograd.object.bytes);
	hsa_kernel_dispatch_packet_t packet = aql_packet(
		executable, gpu, "winograd.kd", (hsa_dim3_t){ WINOGRAD_THREADS * WORKGROUPS, 1, 1 },
		(hsa_dim3_t){ WINOGRAD_THREADS, 1, 1 });
	hsa_queue_t *queue;

	packet.kernarg_address =
		memcpy(allocate(cpu, sizeof(arguments)), &arguments, sizeof(arguments));
	HSA_MUST(hsa_signal_create(0, 0, NULL, &packet.completion_signal));
	HSA_MUST(aql_new_queue(gpu, &queue));
	aql_submit(queue, packet);
	aql_wait(packet.completion_signal);
}

int main(void)
{
	const struct convolution conv = winograd.example(WORKGROUPS);
	u64 outputs = tensor_floats(&conv, TENSOR_OUT), va[TENSORS];
	float *data[TENSORS], *got;

	start_rocr();
	for (enum tensor tensor = 0; tensor < TENSORS; tensor++) {
		u64 count = tensor_floats(&conv, tensor);

		data[tensor] = allocate(cpu, count * sizeof(float));
		va[tensor] = (uintptr_t)data[tensor];
		while (count--)
			data[tensor][count] = drand48();
	}
	run(winograd_arguments(&conv, va, WORKGROUPS));

	got = data[TENSOR_OUT];
	data[TENSOR_OUT] = allocate(cpu, outputs * sizeof(float));
	convolution_reference(&conv, data);
	for (u64 i = 0; i < outputs; i++)
		if (!(fabs(got[i] / data[TENSOR_OUT][i] - 1) <= CONVOLUTION_TOLERANCE))
			errx(1, "output %zu is wrong", (size_t)i);
	puts("the convolution is right");
	return 0;
}
