// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "guard.h"
#include "module.h"
#include "system/clock.h"
#include "system/sysfs.h"

#define STATE_SIZE 16

static int read_count(const struct partition *partition, const char *name, long long *count,
		      struct failure *failure)
{
	if (sysfs_read_number(count, MODULE_PARTITIONS "/%s/%s", partition->node, name))
		return fail(failure, "module", "cannot read " MODULE_PARTITIONS "/%s/%s: %m",
			    partition->node, name);
	return 0;
}

bool module_cleans(const struct partition *partition)
{
	char state[STATE_SIZE];

	return !sysfs_read(state, sizeof(state), MODULE_PARTITIONS "/%s/state", partition->node) &&
	       strcmp(state, "isolated");
}

bool module_enforces(void)
{
	char mode[16];

	sysfs_read(mode, sizeof(mode), MODULE_PARAMETERS "/mode");
	return !strcmp(mode, "enforce");
}

static int fail_as_busy(const struct partition *partition, struct failure *failure)
{
	long long holders = 0, pid = 0;

	sysfs_read_number(&holders, MODULE_PARTITIONS "/%s/holders", partition->node);
	sysfs_read_number(&pid, MODULE_PARTITIONS "/%s/holder_pid", partition->node);
	if (holders && !pid)
		return fail(
			failure, "busy",
			"%s is busy: a process outside this container holds it. Try again between jobs",
			partition->node);
	if (!pid)
		return fail(
			failure, "busy",
			"%s is busy: another verification has reserved it. Try again after that",
			partition->node);
	return fail(failure, "busy", "%s is busy: process %lld holds it. Try again between jobs",
		    partition->node, pid);
}

static int fail_as_shut(const struct partition *partition, struct failure *failure)
{
	char reason[256];

	sysfs_read(reason, sizeof(reason), MODULE_PARTITIONS "/%s/reason", partition->node);
	return fail(failure, "shut", "the module keeps %s shut: %s. Retry with amdclean --clean",
		    partition->node, reason);
}

/* A holder may be on its way out, as in an epilog. */
static int write_when_free(const struct partition *partition, const char *name, u64 deadline)
{
	int err;

	while ((err = sysfs_write("1", MODULE_PARTITIONS "/%s/%s", partition->node, name)) &&
	       errno == EBUSY && clock_until(deadline))
		clock_sleep(BUSY_POLL_INTERVAL);
	return err ? errno : 0;
}

bool module_reserve(const struct partition *partition, u64 busy_deadline, struct failure *failure)
{
	int error = write_when_free(partition, "reserve", busy_deadline);

	if (error == EBUSY)
		fail_as_busy(partition, failure);
	return !error;
}

void module_release(const struct partition *partition)
{
	sysfs_write("0", MODULE_PARTITIONS "/%s/reserve", partition->node);
}

static int await_clean(const struct partition *partition, int fd, struct failure *failure)
{
	struct pollfd change = { .fd = fd, .events = POLLPRI };
	u64 busy_deadline = clock_now() + BUSY_PATIENCE;

	for (;;) {
		char state[STATE_SIZE] = "";
		int timeout_ms = -1;

		if (pread(fd, state, sizeof(state) - 1, 0) < 0)
			return fail(failure, "module", "the module let go of %s: %m",
				    partition->node);
		if (!strcmp(state, "clean\n"))
			return 0;
		if (!strcmp(state, "held\n")) {
			timeout_ms = clock_until(busy_deadline) / MILLISECOND;
			if (!timeout_ms)
				return fail_as_busy(partition, failure);
		} else if (strcmp(state, "draining\n") && strcmp(state, "cleaning\n")) {
			return fail_as_shut(partition, failure);
		}
		poll(&change, 1, timeout_ms);
	}
}

int module_await_clean(const struct partition *partition, struct failure *failure)
{
	char path[128];
	int fd, err;

	snprintf(path, sizeof(path), MODULE_PARTITIONS "/%s/state", partition->node);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return fail(failure, "module", "cannot open %s: %m", path);
	err = await_clean(partition, fd, failure);
	close(fd);
	return err;
}

int module_read_counters(const struct partition *partition, struct module_counters *counters,
			 struct failure *failure)
{
	u64 deadline = clock_now() + BUSY_PATIENCE;
	long long holders;

	for (;; clock_sleep(BUSY_POLL_INTERVAL)) {
		if (read_count(partition, "claims", &counters->claims, failure) ||
		    read_count(partition, "cleans", &counters->cleans, failure) ||
		    read_count(partition, "holders", &holders, failure))
			return -1;
		if (holders == 1)
			return 0;
		if (!clock_until(deadline))
			return fail(
				failure, "busy",
				"%s is busy: another process of this tenant holds it. Try again between jobs",
				partition->node);
	}
}

int module_clean_now(const struct partition *partition, struct outcome *outcome)
{
	struct failure *failure = &outcome->failure;
	long long before, after, rounds, jobs;
	int error;

	if (read_count(partition, "cleans", &before, failure))
		return -1;
	error = write_when_free(partition, "clean", clock_now() + BUSY_PATIENCE);
	if (error == EBUSY)
		return fail_as_busy(partition, failure);
	if (error == EOPNOTSUPP)
		return fail_as_shut(partition, failure);
	if (error)
		return fail(
			failure, error == EACCES ? "permission" : "module",
			"cannot ask the module to clean %s: %s. Only root may; it cleans between tenants by itself",
			partition->node, strerror(error));

	/* A waiting job may be let in at once, so the counter decides, not the state. */
	error = module_await_clean(partition, failure);
	if (read_count(partition, "cleans", &after, failure) ||
	    read_count(partition, "clean_rounds", &rounds, failure) ||
	    read_count(partition, "clean_jobs", &jobs, failure))
		return -1;
	if (after == before || (error && strcmp(failure->reason, "busy")))
		return fail(failure, "module", "the module did not clean %s: see the kernel log",
			    partition->node);

	*failure = (struct failure){};
	outcome->rounds = rounds;
	outcome->jobs = jobs;
	for (enum amdclean_file file = 0; file < AMDCLEAN_FILES; file++)
		outcome->file[file].covered = outcome->file[file].bytes;
	return 0;
}
