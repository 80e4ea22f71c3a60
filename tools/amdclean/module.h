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

/* Makes other jobs wait until this process has ended. Only root may; others go without. */
int module_reserve(const struct partition *partition, u64 busy_deadline, struct failure *failure);
/* Waits until @partition is proved clean and has no holder. */
int module_await_clean(const struct partition *partition, struct failure *failure);
/* For a holder. Fails with "busy" unless it is the only one. */
int module_read_counters(const struct partition *partition, struct module_counters *counters,
			 struct failure *failure);
int module_clean_now(const struct partition *partition, struct outcome *outcome);

#endif
