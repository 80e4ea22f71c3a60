// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "progress.h"

/* Lines are padded and blanked with spaces, which every terminal understands. */
#define WIDTH 64

/* A stopped terminal must not hold up the deadline. O_NONBLOCK on stderr would be everyone's. */
void progress_start(struct progress *progress)
{
	*progress = (struct progress){ .start = clock_now(), .terminal = -1 };
	if (isatty(STDERR_FILENO))
		progress->terminal =
			open("/proc/self/fd/2", O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
}

void progress_show(struct progress *progress, const char *doing, u32 done, u32 count)
{
	u64 elapsed = clock_now() - progress->start;
	char line[WIDTH + 1];

	if (progress->terminal < 0 || elapsed < PROGRESS_INTERVAL)
		return;
	snprintf(line, sizeof(line), "%s: %u of %u partitions done, %.0f s", doing, done, count,
		 (double)elapsed / SECOND);
	dprintf(progress->terminal, "\r%-*s", WIDTH, line);
	progress->shown = true;
}

void progress_hide(struct progress *progress)
{
	if (progress->shown)
		dprintf(progress->terminal, "\r%*s\r", WIDTH, "");
	progress->shown = false;
}
