/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Wipe a partition, and prove it from the receipts. */
#ifndef AMDCLEAN_CLEAN_H
#define AMDCLEAN_CLEAN_H

#include "coverage.h"
#include "runner.h"

#define AMDCLEAN_RECEIPTS_PER_GROUP 16

/* Tens of KiB: too large for a kernel stack. */
struct amdclean_cleaner {
	struct amdclean_runner runner;
	struct amdclean_coverage coverage;
	bool gauged;
};

/* What one clean did; valid after a failure too. @lacking comes with -ERANGE. */
struct amdclean_clean_report {
	u32 rounds;
	u32 jobs;
	u32 cus;
	u64 wiped[AMDCLEAN_FILES];
	const char *lacking;
};

/* Uploads the shaders; once for each opened @gpu. */
int amdclean_cleaner_init(struct amdclean_cleaner *cleaner, struct amdclean_gpu *gpu);

/**
 * amdclean_clean() - wipe every register and LDS byte of a partition that nobody else is using
 * @cleaner: from amdclean_cleaner_init()
 * @report: filled in
 *
 * The first clean of a @cleaner also runs the gauge.
 *
 * Leaves no context behind, unless the host keeps the rings: then closing the partition frees them.
 * After an error from the host's calls, jobs may still be running: close it and start again.
 *
 * Return: 0 only if the receipts cover everything. -ENODATA if a gap outlasted the retries,
 * -EHOSTUNREACH if the scheduler keeps our jobs off an XCC, -ERANGE if a CU may have no room for
 * the cleaner, -EPROTO if this is otherwise not the chip we know, or an error of the host's.
 */
int amdclean_clean(struct amdclean_cleaner *cleaner, struct amdclean_clean_report *report);

#endif
