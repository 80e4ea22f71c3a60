/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The host's AMD GPU partitions, from KFD's topology. No device is opened to find them. */
#ifndef TOPOLOGY_H
#define TOPOLOGY_H

#include <inttypes.h>

#include "base.h"
#include "system/failure.h"

#define MAX_PARTITIONS 512
#define UUID_FORMAT    "GPU-%016" PRIx64

/* The first MEC firmware with which amdgpu runs its own cleaner. */
#define CLEANER_FIRMWARE 153

/**
 * struct partition - one render node
 * @node: such as "renderD128"
 * @pci: of its GPU
 * @model: such as "MI300X"
 * @minor: of @node
 * @index: among its GPU's partitions
 * @gpu_id: KFD's name for it
 * @unique_id: as ROCm's tools print it; some drivers give all partitions of a GPU the same
 * @target: such as 90402, for gfx942
 * @xccs: compute dies
 * @xccs_of_gpu: in all its partitions; 0 for a virtual function or an unknown model
 * @cus: active, in all XCCs together
 * @firmware: version of the MEC's
 * @save_area_bytes: that a KFD queue needs for each XCC
 * @control_stack_bytes: of those
 */
struct partition {
	char node[24];
	char pci[24];
	char model[24];
	u32 minor;
	u32 index;
	u32 gpu_id;
	u64 unique_id;
	u32 target;
	u32 xccs;
	u32 xccs_of_gpu;
	u32 cus;
	u32 firmware;
	u32 save_area_bytes;
	u32 control_stack_bytes;
};

/* @denied counts the nodes that a device cgroup hides. */
struct topology {
	u32 count;
	u32 denied;
	struct partition partitions[MAX_PARTITIONS];
};

/* In KFD's order, other generations included. */
int topology_scan(struct topology *topology, struct failure *failure);
bool partition_supported(const struct partition *partition);
/* How many partitions of @member's GPU should exist and are not in @topology. */
u32 topology_missing(const struct topology *topology, const struct partition *member);

#endif
