/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* amdclean.ko, through its sysfs files. */
#ifndef MODULE_H
#define MODULE_H

#include "outcome.h"
#include "topology.h"

struct module_counters {
	long long claims;
	long long cleans;
};

/* Whether the module is loaded and cleans @partition itself. */
bool module_cleans(const struct partition *partition);
/* In audit mode it admits a process before the clean is proved. */
bool module_enforces(void);

/* Returns whether other jobs now wait for us. Only root may ask; that is no @failure. */
bool module_reserve(const struct partition *partition, u64 busy_deadline, struct failure *failure);
/* Ends the reservation, whoever has it. */
void module_release(const struct partition *partition);
/* Waits until @partition is proved clean and has no holder. */
int module_await_clean(const struct partition *partition, struct failure *failure);
/* For a holder. Fails with "busy" unless it is the only one. */
int module_read_counters(const struct partition *partition, struct module_counters *counters,
			 struct failure *failure);
int module_clean_now(const struct partition *partition, struct outcome *outcome);

#endif
