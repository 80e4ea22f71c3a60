// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <unistd.h>

#include "client.h"

uint32_t pattern = 0x5ec2e7ed;

size_t workspace_bytes(const struct partition *partition)
{
	const struct workspace *workspace;

	return (sizeof(*workspace) + partition->cus * sizeof(*workspace->counts) + 4095) & ~4095UL;
}

int files_found(const struct workspace *workspace, const struct partition *partition)
{
	int found = 0;

	for (unsigned int group = 0; group < partition->cus; group++)
		for (int thread = 0; thread < GROUP_THREADS; thread++)
			for (int file = 0; file < FILES; file++) {
				uint32_t count = workspace->counts[group][thread][file];

				if (count == UINT32_MAX)
					errx(1, "group %u did not report", group);
				found |= !!count << file;
			}
	return found;
}

void await_spinning(const struct latch *latch)
{
	double deadline = seconds() + 60;

	while (!latch->spinning) {
		if (seconds() > deadline)
			errx(1, "the kernel did not start");
		usleep(2000);
	}
}
