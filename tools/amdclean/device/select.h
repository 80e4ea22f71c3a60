/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Which partitions a command is about. */
#ifndef SELECT_H
#define SELECT_H

#include "topology.h"

#define DEVICE_SEPARATORS ",; \t\r\n"

/**
 * select_partitions() - narrow @topology down, keeping its order
 * @topology: from topology_scan()
 * @list: as given to --device, or NULL for every MI300 that this process can see
 * @will_open: the command opens the render nodes, so it needs permission to
 * @failure: says why, if a name matches nothing or nothing is left
 */
int select_partitions(struct topology *topology, const char *list, bool will_open,
		      struct failure *failure);

/* Explains an errno from opening @partition's render node. */
int fail_to_open(struct failure *failure, const struct partition *partition, int error);

#endif
