/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* amdgpu's own cleaner. */
#ifndef DRIVER_H
#define DRIVER_H

#include "topology.h"

/* Fails if the driver has none, or this process may not ask for it. */
int driver_check_cleaner(const struct partition *partition, struct failure *failure);
/* Success does not mean that it cleaned. */
int driver_run_cleaner(const struct partition *partition, struct failure *failure);

#endif
