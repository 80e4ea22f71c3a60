/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What must hold before the tool may put waves on a partition. */
#ifndef GUARD_H
#define GUARD_H

#include "system/clock.h"
#include "topology.h"

/* How long a live holder is given to leave. */
#define BUSY_PATIENCE	   (2 * SECOND)
#define BUSY_POLL_INTERVAL (10 * MILLISECOND)

/* The one mode of amdgpu's isolation that cleans; the others only take turns. */
#define ISOLATION_CLEANS 1

/* @partition's value in amdgpu's enforce_isolation; 0 if the driver has none. */
int isolation_mode(const struct partition *partition);

/* Fails with "isolation" where amdgpu must not be given a libdrm job. */
int guard_isolation(const struct partition *partition, struct failure *failure);
/* Fails with "busy" if another process holds @partition. */
int guard_idle(const struct partition *partition, struct failure *failure);
/* The same, after waiting for one that is leaving. Only for when no work is under way. */
int guard_await_idle(const struct partition *partition, struct failure *failure);
/*
 * Keeps other runs of amdclean off @partition until this process and its children have ended.
 * Returns a descriptor of its render node, or -1.
 */
int guard_lock(const struct partition *partition, struct failure *failure);

#endif
