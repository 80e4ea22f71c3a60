/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* KFD processes whose queues never passed the gate, because they are older than it. */
#ifndef AMDCLEAN_EARLIER_H
#define AMDCLEAN_EARLIER_H

#include "partition.h"

/* For the worker. Makes them holders on its first run, and lets go of those that KFD has freed. */
int amdclean_earlier_update(struct amdclean_partition *partition);
/* Needs amdclean_lock. */
bool amdclean_has_earlier_holder(struct amdclean_partition *partition);

#endif
