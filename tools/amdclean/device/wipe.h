/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* core/'s clean, for the tool. */
#ifndef WIPE_H
#define WIPE_H

#include "clean.h"
#include "system/failure.h"

int wipe(struct amdclean_gpu *gpu, struct amdclean_clean_report *report, struct failure *failure);
/* For a caller that keeps its @cleaner. */
int wipe_with(struct amdclean_cleaner *cleaner, struct amdclean_clean_report *report,
	      struct failure *failure);

/* Explains an error of core/, met while @doing something. Returns 0 if @err is 0. */
int fail_on_gpu_error(struct failure *failure, const char *doing, int err);
/* Explains the gauge's refusal. Returns 0 if nothing is @lacking. */
int fail_for_lack(struct failure *failure, const char *lacking);

#endif
