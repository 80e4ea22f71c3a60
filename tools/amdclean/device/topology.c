// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <stdio.h>
#include <stdlib.h>

#include "system/sysfs.h"
#include "topology.h"

#define NODES	      SYSFS_KFD "/topology/nodes"
#define GFX942	      90402
#define FUNCTION_MASK 7

bool partition_supported(const struct partition *partition)
{
	return partition->target == GFX942;
}

/* @properties has a line "NAME VALUE" for each, and a newline before the first too. */
static u64 property(const char *properties, const char *name)
{
	char label[40];
	const char *line;

	snprintf(label, sizeof(label), "\n%s ", name);
	line = strstr(properties, label);
	return line ? strtoull(line + strlen(label), NULL, 10) : 0;
}

static void name_model(struct partition *partition, u32 device_id)
{
	static const struct {
		u16 function, virtual_function, xccs;
		const char *name;
	} models[] = {
		{ 0x74a0, 0x74b4, 6, "MI300A" },
		{ 0x74a1, 0x74b5, 8, "MI300X" },
		{ 0x74a2, 0x74b6, 4, "MI308X" },
		{ 0x74a5, 0x74b9, 8, "MI325X" },
	};
	u32 target = partition->target;

	snprintf(partition->model, sizeof(partition->model), "gfx%u%x%x", target / 10000,
		 target / 100 % 100, target % 100);
	for (size_t i = 0; i < ARRAY_SIZE(models); i++) {
		if (device_id == models[i].function || device_id == models[i].virtual_function)
			strcpy(partition->model, models[i].name);
		if (device_id == models[i].function)
			partition->xccs_of_gpu = models[i].xccs;
	}
}

static void format_pci(struct partition *partition, u32 domain, u32 location)
{
	snprintf(partition->pci, sizeof(partition->pci), "%04x:%02x:%02x.%x", domain,
		 location >> 8 & 0xff, location >> 3 & 0x1f, location & FUNCTION_MASK);
}

/* KFD puts a partition's index in the function number. Only the first is a PCI device's own. */
static void locate(struct partition *partition, u32 domain, u32 location)
{
	format_pci(partition, domain, location);
	if (!(location & FUNCTION_MASK) ||
	    sysfs_exists(SYSFS_PCI "/%s/drm/%s", partition->pci, partition->node))
		return;
	partition->index = location & FUNCTION_MASK;
	format_pci(partition, domain, location & ~FUNCTION_MASK);
}

static int read_node(u32 number, struct partition *partition)
{
	char properties[4096] = "\n";
	long long gpu_id;

	if (sysfs_read_number(&gpu_id, NODES "/%u/gpu_id", number))
		return -1;
	*partition = (struct partition){ .gpu_id = gpu_id };
	if (!gpu_id)
		return 0;
	if (sysfs_read(properties + 1, sizeof(properties) - 1, NODES "/%u/properties", number))
		return -1;

	partition->minor = property(properties, "drm_render_minor");
	partition->unique_id = property(properties, "unique_id");
	partition->target = property(properties, "gfx_target_version");
	partition->firmware = property(properties, "fw_version");
	partition->save_area_bytes = property(properties, "cwsr_size");
	partition->control_stack_bytes = property(properties, "ctl_stack_size");
	partition->xccs = property(properties, "num_xcc");
	partition->cus =
		property(properties, "simd_count") / (property(properties, "simd_per_cu") ?: 1);
	snprintf(partition->node, sizeof(partition->node), "renderD%u", partition->minor);
	name_model(partition, property(properties, "device_id"));
	locate(partition, property(properties, "domain"), property(properties, "location_id"));
	return 0;
}

/* In CPX each XCC is a partition, and only the model says how many it has. */
static u32 partitions_by_mode(const struct partition *member)
{
	static const char *const modes[] = { "SPX", "DPX", "TPX", "QPX" };
	char mode[16];

	sysfs_read(mode, sizeof(mode), SYSFS_PCI "/%s/current_compute_partition", member->pci);
	for (u32 i = 0; i < ARRAY_SIZE(modes); i++)
		if (!strcmp(mode, modes[i]))
			return i + 1;
	return strcmp(mode, "CPX") ? 0 : member->xccs_of_gpu;
}

/* Returns 0 if nothing tells. A virtual function may be given only some of its mode's. */
static u32 partitions_expected(const struct partition *member)
{
	char values[64];
	u32 count = 1;

	/* This file has a value for each partition, and reading it does not touch the GPU. */
	if (sysfs_read(values, sizeof(values), SYSFS_PCI "/%s/enforce_isolation", member->pci))
		return member->xccs_of_gpu ? partitions_by_mode(member) : 0;
	for (const char *at = values; *at; at++)
		count += *at == ' ';
	return count;
}

/* KFD leaves out a partition for which the DRM core had no minor left. */
u32 topology_missing(const struct topology *topology, const struct partition *member)
{
	/* What a cgroup hides cannot be told from what is missing. */
	u32 missing = topology->denied ? 0 : partitions_expected(member);

	for (u32 i = 0; missing && i < topology->count; i++)
		missing -= !strcmp(topology->partitions[i].pci, member->pci);
	return missing;
}

int topology_scan(struct topology *topology, struct failure *failure)
{
	struct partition partition;

	topology->count = 0;
	topology->denied = 0;

	/* KFD numbers its nodes without gaps. Those with a gpu_id of 0 are CPUs. */
	for (u32 number = 0;; number++) {
		if (!read_node(number, &partition)) {
			if (!partition.gpu_id)
				continue;
			if (topology->count == MAX_PARTITIONS)
				return fail(failure, "unsupported",
					    "this host has more than %d GPU partitions",
					    MAX_PARTITIONS);
			topology->partitions[topology->count++] = partition;
		} else if (errno == EPERM) {
			topology->denied++;
		} else if (errno == ENOENT) {
			return 0;
		} else {
			return fail(failure, "driver", "cannot read " NODES "/%u: %m", number);
		}
	}
}
