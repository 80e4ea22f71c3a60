/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* One line on stderr that says what is going on, if that is a terminal and the work is long. */
#ifndef PROGRESS_H
#define PROGRESS_H

#include "system/clock.h"

#define PROGRESS_INTERVAL (250 * MILLISECOND)

struct progress {
	u64 start;
	int terminal; /* or -1 */
	bool shown;
};

void progress_start(struct progress *progress);
void progress_show(struct progress *progress, const char *doing, u32 done, u32 count);
void progress_hide(struct progress *progress);

#endif
