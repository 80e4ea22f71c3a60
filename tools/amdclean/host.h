/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* --clean and --verify on one partition of this host. */
#ifndef HOST_H
#define HOST_H

#include "crew.h"

/* In the parent, before the workers start: names the cleaner, and reserves what it can. */
void host_prepare_clean(struct assignment *assignments, u32 count);
void host_prepare_verify(struct assignment *assignments, u32 count);
/* In the parent, before it writes anything: jobs must not wait for whoever reads that. */
void host_release(const struct assignment *assignments, u32 count);

void host_clean(struct assignment *assignment);
void host_verify(struct assignment *assignment);

#endif
