// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Queues many jobs on each ring of the first XCC, and is killed. The shaders must stand still. */
#include <err.h>
#include <signal.h>

#include "device/drm.h"
#include "device/select.h"
#include "pm4.h"

#define S_ENDPGM 0xbf810000
#define PACKETS	 256
#define RINGS	 7
#define JOBS	 30

int main(void)
{
	static struct topology topology;
	struct failure failure = {};
	struct amdclean_pm4 pm4;
	struct drm_gpu drm;
	struct amdclean_gpu *gpu = &drm.gpu;

	if (topology_scan(&topology, &failure) ||
	    select_partitions(&topology, NULL, true, &failure) ||
	    drm_open(&drm, topology.partitions, &failure))
		errx(1, "%s", failure.message);

	*(u32 *)drm.program.cpu = S_ENDPGM;
	pm4 = (struct amdclean_pm4){ drm.program.cpu + PACKETS, 256, 0 };
	amdclean_pm4_begin(&pm4);
	amdclean_pm4_dispatch(&pm4, &(struct amdclean_launch){ .code_va = gpu->program_va,
							       .groups = { 1, 1, 1 },
							       .threads = { 1, 1, 1 } });
	amdclean_pm4_end(&pm4);

	for (u32 ring = 0; ring < RINGS; ring++) {
		struct amdclean_job job = {};
		int error = gpu->ops->context_create(gpu, &job.context);

		for (u32 i = 0; !error && i < JOBS; i++)
			error = gpu->ops->submit(gpu, &job, gpu->program_va + PACKETS, pm4.count);
		if (error)
			errx(1, "cannot submit: %s", strerror(-error));
	}
	return raise(SIGKILL);
}
