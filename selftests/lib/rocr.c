// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <errno.h>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <string.h>

#include "client.h"
#include "residue_arrays.h"

static struct client {
	uint32_t gpu_id;
	hsa_agent_t agent;
	hsa_queue_t *queue;
	uint64_t kernel;
	hsa_signal_t done;
	struct workspace *workspace;
} clients[MAX_PARTITIONS];

static struct client *client_of(const struct partition *partition)
{
	return &clients[partition - partitions];
}

static hsa_status_t find_agent(hsa_agent_t agent, void *data)
{
	struct client *client = data;
	uint32_t gpu_id = 0;

	hsa_agent_get_info(agent, (hsa_agent_info_t)HSA_AMD_AGENT_INFO_DRIVER_UID, &gpu_id);
	client->agent = agent;
	return gpu_id == client->gpu_id ? HSA_STATUS_INFO_BREAK : HSA_STATUS_SUCCESS;
}

static hsa_status_t find_kernarg_region(hsa_region_t region, void *found)
{
	uint32_t flags = 0;

	hsa_region_get_info(region, HSA_REGION_INFO_GLOBAL_FLAGS, &flags);
	*(hsa_region_t *)found = region;
	return flags & HSA_REGION_GLOBAL_FLAG_KERNARG ? HSA_STATUS_INFO_BREAK : HSA_STATUS_SUCCESS;
}

static void rocr_open(const struct partition *partition)
{
	struct client *client = client_of(partition);
	hsa_region_t region;

	client->gpu_id = partition->gpu_id;
	MUST(hsa_init());
	MUST(hsa_iterate_agents(find_agent, client) != HSA_STATUS_INFO_BREAK);
	MUST(hsa_agent_iterate_regions(client->agent, find_kernarg_region, &region) !=
	     HSA_STATUS_INFO_BREAK);
	MUST(hsa_memory_allocate(region, workspace_bytes(partition), (void **)&client->workspace));
	MUST(hsa_signal_create(1, 0, NULL, &client->done));
}

static int rocr_enter(const struct partition *partition)
{
	struct client *client = client_of(partition);
	hsa_status_t status = hsa_queue_create(client->agent, 64, HSA_QUEUE_TYPE_SINGLE, NULL, NULL,
					       0, 0, &client->queue);

	if (status == HSA_STATUS_ERROR_OUT_OF_RESOURCES)
		return -ENOSPC;
	MUST(status);
	return 0;
}

static uint64_t load_kernel(hsa_agent_t agent)
{
	hsa_code_object_reader_t reader;
	hsa_executable_symbol_t symbol;
	hsa_executable_t executable;
	uint64_t kernel;

	MUST(hsa_code_object_reader_create_from_memory(residue_object, sizeof(residue_object),
						       &reader));
	MUST(hsa_executable_create_alt(HSA_PROFILE_BASE, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT,
				       NULL, &executable));
	MUST(hsa_executable_load_agent_code_object(executable, agent, reader, NULL, NULL));
	MUST(hsa_executable_freeze(executable, NULL));
	MUST(hsa_executable_get_symbol_by_name(executable, "residue.kd", &agent, &symbol));
	MUST(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT,
					    &kernel));
	return kernel;
}

static void dispatch(struct client *client, uint32_t groups)
{
	uint64_t index = hsa_queue_add_write_index_relaxed(client->queue, 1);
	hsa_kernel_dispatch_packet_t *packet = client->queue->base_address;

	packet += index % client->queue->size;
	*packet = (hsa_kernel_dispatch_packet_t){
		.header = HSA_PACKET_TYPE_INVALID,
		.setup = 1,
		.workgroup_size_x = GROUP_THREADS,
		.workgroup_size_y = 1,
		.workgroup_size_z = 1,
		.grid_size_x = GROUP_THREADS * groups,
		.grid_size_y = 1,
		.grid_size_z = 1,
		.group_segment_size = LDS_BYTES,
		.kernel_object = client->kernel,
		.kernarg_address = &client->workspace->args,
		.completion_signal = client->done,
	};
	hsa_signal_store_relaxed(client->done, 1);
	__atomic_store_n(&packet->header,
			 HSA_PACKET_TYPE_KERNEL_DISPATCH |
				 HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
				 HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE,
			 __ATOMIC_RELEASE);
	hsa_signal_store_screlease(client->queue->doorbell_signal, index);
}

static int rocr_run(const struct partition *partition, enum action action)
{
	struct client *client = client_of(partition);
	struct workspace *workspace = client->workspace;

	client->kernel = client->kernel ?: load_kernel(client->agent);
	memset(workspace->counts, 0xff, partition->cus * sizeof(*workspace->counts));
	workspace->latch = (struct latch){};
	workspace->args = (struct kernel_args){ (uintptr_t)workspace->counts,
						(uintptr_t)&workspace->latch, action, pattern };
	dispatch(client, partition->cus);

	if (action == WRITE_AND_SPIN)
		await_spinning(&workspace->latch);
	else
		while (hsa_signal_wait_scacquire(client->done, HSA_SIGNAL_CONDITION_EQ, 0,
						 UINT64_MAX, HSA_WAIT_STATE_BLOCKED))
			continue;
	return action == READ ? files_found(workspace, partition) : 0;
}

const struct api rocr_api = { "ROCr", rocr_open, rocr_enter, rocr_run };
