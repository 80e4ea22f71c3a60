/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* ROCr's agents and memory, for a program that uses one GPU. */
#ifndef GUEST_ROCR_H
#define GUEST_ROCR_H

#include "../../selftests/lib/aql.h"

static hsa_agent_t cpu, gpu;

static hsa_status_t note_agent(hsa_agent_t agent, void *unused)
{
	hsa_device_type_t type;

	HSA_MUST(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
	*(type == HSA_DEVICE_TYPE_CPU ? &cpu : &gpu) = agent;
	return HSA_STATUS_SUCCESS;
}

static void start_rocr(void)
{
	HSA_MUST(hsa_init());
	HSA_MUST(hsa_iterate_agents(note_agent, NULL));
}

static hsa_status_t note_first_pool(hsa_amd_memory_pool_t pool, void *first)
{
	*(hsa_amd_memory_pool_t *)first = pool;
	return HSA_STATUS_INFO_BREAK;
}

/* Memory of @owner, which the GPU can reach. */
static void *allocate(hsa_agent_t owner, size_t bytes)
{
	hsa_amd_memory_pool_t pool;
	void *memory;

	if (hsa_amd_agent_iterate_memory_pools(owner, note_first_pool, &pool) !=
	    HSA_STATUS_INFO_BREAK)
		errx(1, "ROCr offers no memory");
	HSA_MUST(hsa_amd_memory_pool_allocate(pool, bytes, 0, &memory));
	HSA_MUST(hsa_amd_agents_allow_access(1, &gpu, NULL, memory));
	return memory;
}

#endif
