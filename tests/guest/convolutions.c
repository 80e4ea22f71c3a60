// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Both convolutions on all seeded shapes, through the driver, on the first partition. */
#include <err.h>

#include "device/drm.h"
#include "device/select.h"
#include "payload/payload.h"
#include "shapes.h"

int main(void)
{
	static struct topology topology;
	struct failure failure = {};
	struct drm_gpu drm;
	struct stage stage;
	u32 matched;

	if (topology_scan(&topology, &failure) ||
	    select_partitions(&topology, NULL, true, &failure) ||
	    drm_open(&drm, topology.partitions, &failure) || payload_stage(&drm, &stage))
		errx(2, "%s", failure.message);
	matched = run_seeded_trials(&stage, &conv5x10);
	matched += run_seeded_trials(&stage, &winograd);
	return matched != 2 * SHAPES;
}
