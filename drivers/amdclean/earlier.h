/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* KFD processes whose queues never passed the gate, because they are older than it. */
#ifndef AMDCLEAN_EARLIER_H
#define AMDCLEAN_EARLIER_H

#include "partition.h"

/*
 * For the worker. Makes them holders on its first run, and lets go of those that KFD has freed.
 * Returns an errno, or how many have exited and are not yet freed: AMD's DKMS driver removes the
 * sign that we look for only after our hook has run, so the worker has to look again.
 */
int amdclean_earlier_update(struct amdclean_partition *partition);
/* Needs amdclean_lock. */
bool amdclean_has_earlier_holder(struct amdclean_partition *partition);

#endif
