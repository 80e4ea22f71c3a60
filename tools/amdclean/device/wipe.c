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
		{ EHOSTUNREACH, "driver",
		  "amdgpu's scheduler sends no job to one XCC, which it takes for loaded. End the processes that have the node open; if that is no help, unbind the GPU and bind it again" },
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

int fail_for_lack(struct failure *failure, const char *lacking)
{
	if (!lacking)
		return 0;
	return fail(
		failure, "capacity",
		"no CU showed room for an MI300's %s, so nothing was launched that might not fit. Is another job running? If not, please report this GPU",
		lacking);
}

int wipe_with(struct amdclean_cleaner *cleaner, struct amdclean_clean_report *report,
	      struct failure *failure)
{
	int err = amdclean_clean(cleaner, report);

	return fail_for_lack(failure, report->lacking) ?:
							 fail_on_gpu_error(failure, "cleaning", err);
}

int wipe(struct amdclean_gpu *gpu, struct amdclean_clean_report *report, struct failure *failure)
{
	static struct amdclean_cleaner cleaner;

	*report = (struct amdclean_clean_report){};
	if (fail_on_gpu_error(failure, "cleaning", amdclean_cleaner_init(&cleaner, gpu)))
		return -1;
	return wipe_with(&cleaner, report, failure);
}
