// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <errno.h>
#include <string.h>

#include "aql.h"
#include "client.h"
#include "residue_arrays.h"

static struct client {
	uint32_t gpu_id;
	hsa_agent_t agent;
	hsa_queue_t *queue;
	hsa_executable_t executable;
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
	MUST(hsa_signal_create(0, 0, NULL, &client->done));
}

static int rocr_enter(const struct partition *partition)
{
	struct client *client = client_of(partition);
	hsa_status_t status = aql_new_queue(client->agent, &client->queue);

	if (status == HSA_STATUS_ERROR_OUT_OF_RESOURCES)
		return -ENOSPC;
	MUST(status);
	return 0;
}

static void dispatch(struct client *client, uint32_t groups)
{
	hsa_kernel_dispatch_packet_t packet;

	if (!client->executable.handle)
		client->executable =
			aql_load(client->agent, residue_object, sizeof(residue_object));
	packet = aql_packet(client->executable, client->agent, "residue.kd",
			    (hsa_dim3_t){ GROUP_THREADS * groups, 1, 1 },
			    (hsa_dim3_t){ GROUP_THREADS, 1, 1 });
	packet.kernarg_address = &client->workspace->args;
	packet.completion_signal = client->done;
	aql_submit(client->queue, packet);
}

static int rocr_run(const struct partition *partition, enum action action)
{
	struct client *client = client_of(partition);
	struct workspace *workspace = client->workspace;

	memset(workspace->counts, 0xff, partition->cus * sizeof(*workspace->counts));
	workspace->latch = (struct latch){};
	workspace->args = (struct kernel_args){ (uintptr_t)workspace->counts,
						(uintptr_t)&workspace->latch, action, pattern };
	dispatch(client, partition->cus);

	if (action == WRITE_AND_SPIN)
		await_spinning(&workspace->latch);
	else
		aql_wait(client->done);
	return action == READ ? files_found(workspace, partition) : 0;
}

const struct api rocr_api = { "ROCr", rocr_open, rocr_enter, rocr_run };
