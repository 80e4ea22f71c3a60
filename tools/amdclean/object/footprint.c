// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <sys/param.h>

#include "footprint.h"

#define REGISTER_BYTES 4
/* Of a CU; a workgroup processor has twice as many. A group of several waves needs one. */
#define BARRIERS 16

struct footprint kernel_footprint(const struct kernel *kernel, const struct family *family)
{
	const u64 *granted = kernel->descriptor.granted;
	u64 lanes = granted[RESOURCE_LANES], sgprs = granted[RESOURCE_SGPRS];
	u64 threads = kernel->max_threads ?: lanes, waves = howmany(threads, lanes);
	u64 row_bytes = lanes * REGISTER_BYTES, granule = family->vgpr_granule * 64 / lanes;
	u64 rows = roundup(granted[RESOURCE_VGPRS], granule);
	u64 lds = roundup(granted[RESOURCE_LDS], (u64)family->lds_granule);
	u64 waves_per_simd = MIN(family->slots, family->vgpr_bytes / (rows * row_bytes)), groups;
	struct state_bytes group;

	if (family->sgprs)
		waves_per_simd = MIN(waves_per_simd, family->sgprs / sgprs);
	groups = waves_per_simd * SIMDS_PER_CU / waves;
	if (waves > 1)
		groups = MIN(groups, family->has_wave32 ? 2 * BARRIERS : BARRIERS);
	if (lds)
		groups = MIN(groups, family->lds_bytes / lds);

	if (family->agprs == AGPRS_OWN_FILE)
		rows += granted[RESOURCE_AGPRS];
	group = (struct state_bytes){ waves * rows * row_bytes, waves * sgprs * REGISTER_BYTES,
				      lds };
	return (struct footprint){
		.threads = threads,
		.groups = groups,
		.group = group,
		.cu = { groups * group.vgpr, groups * group.sgpr, groups * group.lds },
	};
}
