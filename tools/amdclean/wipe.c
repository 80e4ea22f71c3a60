// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "wipe.h"

int fail_on_gpu_error(struct failure *failure, const char *doing, int err)
{
	static const struct {
		int err;
		const char *reason, *message;
	} causes[] = {
		{ ENODATA, "coverage",
		  "the receipts still leave a gap after every retry. Is another job running?" },
		{ EPROTO, "receipts",
		  "the receipts do not fit the chip that amdclean knows. Please report this GPU" },
		{ EBUSY, "busy", "another process holds the partition. Try again between jobs" },
		{ EIO, "shut", "the partition is shut. See the kernel log" },
		{ EACCES, "permission", "this host refuses libdrm jobs. See the kernel log" },
		{ ETIME, "timeout", "a job hung, and the driver ended it. See the kernel log" },
		{ ETIMEDOUT, "timeout", "a job did not end. See the kernel log" },
		{ ECANCELED, "reset", "the GPU was reset. See the kernel log, and try again" },
	};

	if (!err)
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(causes); i++)
		if (err == -causes[i].err)
			return fail(failure, causes[i].reason, "while %s: %s", doing,
				    causes[i].message);
	return fail(failure, "driver", "while %s: %s. See the kernel log", doing, strerror(-err));
}

int wipe(struct amdclean_gpu *gpu, struct amdclean_clean_report *report, struct failure *failure)
{
	static struct amdclean_cleaner cleaner;
	int err = amdclean_cleaner_init(&cleaner, gpu);

	*report = (struct amdclean_clean_report){};
	return fail_on_gpu_error(failure, "cleaning", err ?: amdclean_clean(&cleaner, report));
}
