// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>

#include "drm.h"
#include "guard.h"
#include "system/sysfs.h"

#define KFD_PROCESSES SYSFS_KFD "/proc/"

/* KFD lets go of a process in a worker, some time after its exit. */
#define PATIENCE_IF_DEAD (30 * SECOND)

static bool is_bound(const struct partition *partition)
{
	return sysfs_exists("/sys/class/drm/%s", partition->node);
}

/* An unbound GPU keeps this file while it is open, but then amdgpu must not be asked for it. */
static int read_isolation(const struct partition *partition, char *values, size_t size)
{
	*values = '\0';
	if (!is_bound(partition)) {
		errno = ENODEV;
		return -1;
	}
	return sysfs_read(values, size, SYSFS_PCI "/%s/enforce_isolation", partition->pci);
}

int isolation_mode(const struct partition *partition)
{
	char values[64], *next = values;
	int mode = 0;

	read_isolation(partition, values, sizeof(values));
	for (u32 i = 0; i <= partition->index; i++)
		mode = strtol(next, &next, 10);
	return mode;
}

int guard_isolation(const struct partition *partition, struct failure *failure)
{
	char parameter[16], values[64];
	bool off;

	if (sysfs_read(parameter, sizeof(parameter), AMDGPU_PARAMETERS "/enforce_isolation") &&
	    errno != ENOENT)
		return fail(failure, "isolation", "cannot read amdgpu's enforce_isolation: %m");
	/* A driver with no such parameter may still have the file, and is then as old as a bool. */
	if (*parameter && *parameter != 'Y' && *parameter != 'N')
		return 0;

	if (read_isolation(partition, values, sizeof(values)))
		off = errno == ENOENT && *parameter != 'Y';
	else
		off = !values[strspn(values, "0 ")];
	if (off)
		return 0;
	if (!is_bound(partition))
		return fail(failure, "driver", "amdgpu has let go of %s", partition->node);
	return fail(
		failure, "isolation",
		"amdgpu's enforce_isolation is on for %s, and with this driver amdclean submits nothing then: set every value in " SYSFS_PCI
		"/%s/enforce_isolation to 0 first",
		partition->pci, partition->pci);
}

/* Returns the pid of a process with a KFD queue on @partition, 0 if none has, or -1. */
static int kfd_holder(const struct partition *partition)
{
	int holder = 0, result;
	long long gpu_id;
	glob_t queues;

	if (!sysfs_exists(KFD_PROCESSES "."))
		return -1;
	result = glob(KFD_PROCESSES "*/{,context_*/}queues/*/gpuid", GLOB_BRACE | GLOB_NOSORT, NULL,
		      &queues);
	if (result)
		return result == GLOB_NOMATCH ? 0 : -1;

	/* A file that cannot be read belongs to a queue that has just gone. */
	for (size_t i = 0; !holder && i < queues.gl_pathc; i++)
		if (!sysfs_read_number(&gpu_id, "%s", queues.gl_pathv[i]) &&
		    gpu_id == partition->gpu_id)
			holder = strtol(queues.gl_pathv[i] + strlen(KFD_PROCESSES), NULL, 10);
	globfree(&queues);
	return holder;
}

/* A process that has exited has no address space, even before it is reaped. */
static bool is_alive(int pid)
{
	char sizes[64];

	return !sysfs_read(sizes, sizeof(sizes), "/proc/%d/statm", pid) && *sizes != '0';
}

static int fail_if_held(const struct partition *partition, int holder, struct failure *failure)
{
	if (holder < 0)
		return fail(failure, "busy",
			    "cannot tell whether %s is busy: " KFD_PROCESSES " is not readable",
			    partition->node);
	if (holder)
		return fail(failure, "busy",
			    "%s is busy: process %d has a KFD queue on it. Try again between jobs",
			    partition->node, holder);
	return 0;
}

int guard_idle(const struct partition *partition, struct failure *failure)
{
	return fail_if_held(partition, kfd_holder(partition), failure);
}

int guard_await_idle(const struct partition *partition, struct failure *failure)
{
	u64 start = clock_now();
	int holder;

	while ((holder = kfd_holder(partition)) > 0 &&
	       clock_now() - start < (is_alive(holder) ? BUSY_PATIENCE : PATIENCE_IF_DEAD))
		clock_sleep(BUSY_POLL_INTERVAL);
	return fail_if_held(partition, holder, failure);
}

/*
 * One run's clean would pass for another's cleaner. A run stuck in the driver keeps the lock.
 * It is on the node, so whoever can take it could keep the partition busy anyway.
 */
int guard_lock(const struct partition *partition, struct failure *failure)
{
	u64 deadline = clock_now() + BUSY_PATIENCE;
	int fd = drm_open_node(partition, failure);

	if (fd < 0)
		return -1;
	while (flock(fd, LOCK_EX | LOCK_NB)) {
		if (errno != EWOULDBLOCK)
			return fail(failure, "system", "cannot lock %s: %m", partition->node);
		if (!clock_until(deadline))
			return fail(
				failure, "busy",
				"%s is busy: another amdclean is working on it. Try again when that has ended",
				partition->node);
		clock_sleep(BUSY_POLL_INTERVAL);
	}
	return fd;
}
