/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The host's GPU partitions, as KFD's and amdgpu's sysfs files describe them. */
#ifndef AMDCLEAN_TOPOLOGY_H
#define AMDCLEAN_TOPOLOGY_H

#include <linux/pci.h>

/* What amdgpu's enforce_isolation means for a partition. Unless it is off, we submit nothing. */
enum amdclean_isolation {
	AMDCLEAN_ISOLATION_OFF,
	AMDCLEAN_ISOLATION_CLEANS,
	AMDCLEAN_ISOLATION_NO_CLEANER,
	AMDCLEAN_ISOLATION_OLD_FIRMWARE,
	AMDCLEAN_ISOLATION_ON_SIBLING,
};

/* Of a GPU that is not a gfx942, only @gpu_id is set. */
struct amdclean_node {
	u32 gpu_id;
	struct pci_dev *pdev;
	u32 index;
	u32 minor;
	u32 xccs;
	u32 cus;
	enum amdclean_isolation isolation;
};

/* Calls @visit for each partition, in a worker, and waits. @node lasts for that call only. */
int amdclean_topology_scan(int (*visit)(const struct amdclean_node *node, void *data), void *data);

#endif
