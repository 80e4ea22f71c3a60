/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What stands between two tenants of a partition, as sysfs tells it to any user. */
#ifndef PROTECTION_H
#define PROTECTION_H

#include "device/topology.h"
#include "outcome.h"

/* From best to worst. A shut partition leaks nothing, but it takes no job either. */
enum standing {
	STANDING_PROTECTED,
	STANDING_UNKNOWN,
	STANDING_SHUT,
	STANDING_UNPROTECTED,
};

enum figure {
	FIGURE_HOLDERS,
	FIGURE_HOLDER_PID,
	FIGURE_HOLDER_UID,
	FIGURE_CLAIMS,
	FIGURE_CLEANS,
	FIGURE_FAILURES,
	FIGURE_REFUSALS,
	FIGURE_UNPROVEN,
	FIGURE_CLEAN_US,
	FIGURES,
};

/**
 * struct protection - of one partition
 * @partition: which
 * @standing: the verdict
 * @cleaner: what cleans between tenants, if anything does
 * @cause: unless it is protected: why not, and the one step that fixes it
 * @isolation: its value in amdgpu's enforce_isolation
 * @state: the module's word for it; empty if the module does not know it
 * @figure: the module's; negative where there is none
 */
struct protection {
	const struct partition *partition;
	enum standing standing;
	enum cleaner cleaner;
	struct failure cause;
	int isolation;
	char state[16];
	long long figure[FIGURES];
};

/**
 * struct host_protection - of all selected partitions
 * @mode: the module's parameter; empty if it is not loaded
 * @tenant: likewise
 * @worst: the first entry of @of with the worst standing
 * @count: entries of @of
 * @of: in the topology's order
 */
struct host_protection {
	char mode[16];
	char tenant[16];
	const struct protection *worst;
	u32 count;
	struct protection of[MAX_PARTITIONS];
};

void protection_assess(struct host_protection *host, const struct topology *topology);

const char *standing_name(enum standing standing);
int standing_exit_status(enum standing standing);
/* Also the name of its sysfs file. */
const char *figure_name(enum figure figure);

#endif
