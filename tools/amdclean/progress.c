// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <stdio.h>
#include <unistd.h>

#include "progress.h"

/* Lines are padded and blanked with spaces, which every terminal understands. */
#define WIDTH 64

void progress_start(struct progress *progress)
{
	*progress = (struct progress){ .start = clock_now(), .wanted = isatty(STDERR_FILENO) };
}

void progress_show(struct progress *progress, const char *doing, u32 done, u32 count)
{
	u64 elapsed = clock_now() - progress->start;
	char line[WIDTH + 1];

	if (!progress->wanted || elapsed < PROGRESS_INTERVAL)
		return;
	snprintf(line, sizeof(line), "%s: %u of %u partitions done, %.0f s", doing, done, count,
		 (double)elapsed / SECOND);
	fprintf(stderr, "\r%-*s", WIDTH, line);
	progress->shown = true;
}

void progress_hide(struct progress *progress)
{
	if (progress->shown)
		fprintf(stderr, "\r%*s\r", WIDTH, "");
	progress->shown = false;
}
