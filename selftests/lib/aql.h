/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Runs a kernel through ROCr. Any error ends the program. */
#ifndef AQL_H
#define AQL_H

#include <err.h>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

#define AQL_QUEUE_PACKETS 64

#define HSA_MUST(call)                                                \
	do {                                                          \
		hsa_status_t hsa_status = (call);                     \
                                                                      \
		if (hsa_status)                                       \
			errx(1, "%s: status %#x", #call, hsa_status); \
	} while (0)

static inline hsa_executable_t aql_load(hsa_agent_t agent, const void *object, size_t bytes)
{
	hsa_code_object_reader_t reader;
	hsa_executable_t executable;

	HSA_MUST(hsa_code_object_reader_create_from_memory(object, bytes, &reader));
	HSA_MUST(hsa_executable_create_alt(
		HSA_PROFILE_BASE, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, NULL, &executable));
	HSA_MUST(hsa_executable_load_agent_code_object(executable, agent, reader, NULL, NULL));
	HSA_MUST(hsa_executable_freeze(executable, NULL));
	return executable;
}

static inline hsa_status_t aql_new_queue(hsa_agent_t agent, hsa_queue_t **queue)
{
	return hsa_queue_create(agent, AQL_QUEUE_PACKETS, HSA_QUEUE_TYPE_SINGLE, NULL, NULL, 0, 0,
				queue);
}

/* @grid and @group count threads. The caller adds the arguments and the signal. */
static inline hsa_kernel_dispatch_packet_t aql_packet(hsa_executable_t executable,
						      hsa_agent_t agent, const char *descriptor,
						      hsa_dim3_t grid, hsa_dim3_t group)
{
	hsa_kernel_dispatch_packet_t packet = {
		.header = HSA_PACKET_TYPE_KERNEL_DISPATCH |
			  HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
			  HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE,
		.setup = grid.z > 1 ? 3 :
			 grid.y > 1 ? 2 :
				      1,
		.workgroup_size_x = group.x,
		.workgroup_size_y = group.y,
		.workgroup_size_z = group.z,
		.grid_size_x = grid.x,
		.grid_size_y = grid.y,
		.grid_size_z = grid.z,
	};
	hsa_executable_symbol_t symbol;

	HSA_MUST(hsa_executable_get_symbol_by_name(executable, descriptor, &agent, &symbol));
	HSA_MUST(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT,
						&packet.kernel_object));
	HSA_MUST(hsa_executable_symbol_get_info(
		symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE,
		&packet.group_segment_size));
	HSA_MUST(hsa_executable_symbol_get_info(
		symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE,
		&packet.private_segment_size));
	return packet;
}

/* @queue must have room. The packet's signal goes up by one until the kernel has ended. */
static inline void aql_submit(hsa_queue_t *queue, hsa_kernel_dispatch_packet_t packet)
{
	uint64_t index = hsa_queue_add_write_index_relaxed(queue, 1);
	hsa_kernel_dispatch_packet_t *slot = queue->base_address;
	uint16_t header = packet.header;

	/* The GPU may take the packet as soon as its header is valid. */
	packet.header = HSA_PACKET_TYPE_INVALID;
	slot += index % queue->size;
	*slot = packet;
	hsa_signal_add_relaxed(packet.completion_signal, 1);
	__atomic_store_n(&slot->header, header, __ATOMIC_RELEASE);
	hsa_signal_store_screlease(queue->doorbell_signal, index);
}

/* Looks again now and then, so that a lost interrupt costs only time. */
static inline void aql_wait(hsa_signal_t signal)
{
	uint64_t second = 0;

	hsa_system_get_info(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &second);
	while (hsa_signal_wait_scacquire(signal, HSA_SIGNAL_CONDITION_EQ, 0, second,
					 HSA_WAIT_STATE_BLOCKED))
		continue;
}

#endif
