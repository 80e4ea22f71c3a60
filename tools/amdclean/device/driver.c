// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <stdio.h>
#include <unistd.h>

#include "driver.h"
#include "guard.h"
#include "system/sysfs.h"

int driver_check_cleaner(const struct partition *partition, struct failure *failure)
{
	char path[128];

	snprintf(path, sizeof(path), SYSFS_PCI "/%s/run_cleaner_shader", partition->pci);
	if (!access(path, W_OK))
		return 0;
	if (errno == ENOENT)
		return fail(
			failure, "unsupported",
			"amdgpu offers no cleaner for %s: that takes Linux 6.12 and MEC firmware %d, and this is firmware %u. Try --cleaner direct",
			partition->node, CLEANER_FIRMWARE, partition->firmware);
	return fail(failure, "permission", "cannot write %s: %m. Run as root", path);
}

int driver_run_cleaner(const struct partition *partition, struct failure *failure)
{
	char index[16];

	if (guard_idle(partition, failure) || guard_isolation(partition, failure))
		return -1;
	snprintf(index, sizeof(index), "%u", partition->index);
	if (sysfs_write(index, SYSFS_PCI "/%s/run_cleaner_shader", partition->pci))
		return fail(failure, "driver",
			    "amdgpu's run_cleaner_shader failed on %s: %m. See the kernel log",
			    partition->node);
	return 0;
}
