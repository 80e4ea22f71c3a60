// SPDX-License-Identifier: GPL-2.0 OR MIT
/* hold-queue COMMAND...: runs COMMAND while this process has a KFD queue on the first GPU. */
#include <err.h>
#include <hsa/hsa.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static hsa_status_t make_queue(hsa_agent_t agent, void *queue)
{
	hsa_device_type_t type;

	if (hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type) || type != HSA_DEVICE_TYPE_GPU)
		return HSA_STATUS_SUCCESS;
	return hsa_queue_create(agent, 64, HSA_QUEUE_TYPE_SINGLE, NULL, NULL, 0, 0, queue) ?:
		       HSA_STATUS_INFO_BREAK;
}

int main(int argc, char **argv)
{
	hsa_queue_t *queue;
	pid_t child;
	int status;

	if (hsa_init() || hsa_iterate_agents(make_queue, &queue) != HSA_STATUS_INFO_BREAK)
		errx(125, "cannot make a queue");
	if (posix_spawnp(&child, argv[1], NULL, NULL, argv + 1, environ) || wait(&status) < 0)
		errx(125, "cannot run %s", argv[1]);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 125;
}
