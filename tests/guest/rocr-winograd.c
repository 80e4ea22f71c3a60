// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A user's job, for --verify -- COMMAND: stock ROCr loads and runs the Winograd kernel. */
#include <err.h>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "payload/convolve.h"
#include "payload/winograd.h"

#define WORKGROUPS 16

static hsa_agent_t cpu, gpu;

static void must(hsa_status_t status, const char *what)
{
	if (status && status != HSA_STATUS_INFO_BREAK)
		errx(1, "%s: status %#x", what, status);
}

static hsa_status_t note_agent(hsa_agent_t agent, void *unused)
{
	hsa_device_type_t type;

	must(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type), "agent");
	*(type == HSA_DEVICE_TYPE_CPU ? &cpu : &gpu) = agent;
	return HSA_STATUS_SUCCESS;
}

static hsa_status_t note_pool(hsa_amd_memory_pool_t pool, void *first)
{
	memcpy(first, &pool, sizeof(pool));
	return HSA_STATUS_INFO_BREAK;
}

static void *shared_memory(size_t bytes)
{
	hsa_amd_memory_pool_t pool;
	void *memory;

	must(hsa_amd_agent_iterate_memory_pools(cpu, note_pool, &pool), "pools");
	must(hsa_amd_memory_pool_allocate(pool, bytes, 0, &memory), "memory");
	must(hsa_amd_agents_allow_access(1, &gpu, NULL, memory), "access");
	return memory;
}

static void describe_kernel(hsa_kernel_dispatch_packet_t *packet)
{
	hsa_code_object_reader_t reader;
	hsa_executable_symbol_t symbol;
	hsa_executable_t program;

	must(hsa_code_object_reader_create_from_memory(winograd.object.at, winograd.object.bytes,
						       &reader),
	     "reader");
	must(hsa_executable_create_alt(HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT,
				       NULL, &program),
	     "executable");
	must(hsa_executable_load_agent_code_object(program, gpu, reader, NULL, NULL), "load");
	must(hsa_executable_freeze(program, NULL), "freeze");
	must(hsa_executable_get_symbol_by_name(program, "winograd.kd", &gpu, &symbol), "symbol");
	must(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT,
					    &packet->kernel_object),
	     "descriptor");
	must(hsa_executable_symbol_get_info(symbol,
					    HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE,
					    &packet->group_segment_size),
	     "LDS");
}

static void run(struct winograd_arguments arguments)
{
	hsa_kernel_dispatch_packet_t packet = {
		.header = HSA_PACKET_TYPE_INVALID,
		.setup = 1,
		.workgroup_size_x = WINOGRAD_THREADS,
		.workgroup_size_y = 1,
		.workgroup_size_z = 1,
		.grid_size_x = WINOGRAD_THREADS * WORKGROUPS,
		.grid_size_y = 1,
		.grid_size_z = 1,
		.kernarg_address =
			memcpy(shared_memory(sizeof(arguments)), &arguments, sizeof(arguments)),
	};
	hsa_queue_t *queue;

	describe_kernel(&packet);
	must(hsa_signal_create(1, 0, NULL, &packet.completion_signal), "signal");
	must(hsa_queue_create(gpu, 64, HSA_QUEUE_TYPE_SINGLE, NULL, NULL, 0, 0, &queue), "queue");
	memcpy(queue->base_address, &packet, sizeof(packet));
	__atomic_store_n((u16 *)queue->base_address,
			 HSA_PACKET_TYPE_KERNEL_DISPATCH |
				 HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
				 HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE,
			 __ATOMIC_RELEASE);
	hsa_signal_store_screlease(queue->doorbell_signal,
				   hsa_queue_add_write_index_screlease(queue, 1));
	while (hsa_signal_wait_scacquire(packet.completion_signal, HSA_SIGNAL_CONDITION_EQ, 0,
					 UINT64_MAX, HSA_WAIT_STATE_BLOCKED))
		;
}

int main(void)
{
	const struct convolution conv = winograd.example(WORKGROUPS);
	u64 outputs = tensor_floats(&conv, TENSOR_OUT), va[TENSORS];
	float *data[TENSORS], *got;

	must(hsa_init(), "ROCr");
	must(hsa_iterate_agents(note_agent, NULL), "agents");
	for (enum tensor tensor = 0; tensor < TENSORS; tensor++) {
		u64 count = tensor_floats(&conv, tensor);

		data[tensor] = shared_memory(count * sizeof(float));
		va[tensor] = (uintptr_t)data[tensor];
		while (count--)
			data[tensor][count] = drand48();
	}
	run(winograd_arguments(&conv, va, WORKGROUPS));

	got = data[TENSOR_OUT];
	data[TENSOR_OUT] = shared_memory(outputs * sizeof(float));
	convolution_reference(&conv, data);
	for (u64 i = 0; i < outputs; i++)
		if (!(fabs(got[i] / data[TENSOR_OUT][i] - 1) <= CONVOLUTION_TOLERANCE))
			errx(1, "output %zu is wrong", (size_t)i);
	puts("the convolution is right");
	return 0;
}
