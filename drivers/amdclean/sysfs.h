/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* /sys/kernel/amdclean; Documentation/ABI describes it. */
#ifndef AMDCLEAN_SYSFS_H
#define AMDCLEAN_SYSFS_H

#include "partition.h"

int amdclean_sysfs_init(void);
void amdclean_sysfs_exit(void);

/* Gives @partition its first reference, also if it fails. */
int amdclean_sysfs_add(struct amdclean_partition *partition);
void amdclean_sysfs_remove(struct amdclean_partition *partition);

#endif
