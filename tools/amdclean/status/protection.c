// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>

#include "device/guard.h"
#include "protection.h"
#include "system/sysfs.h"

#define MODULE_FILE MODULE_PARTITIONS "/%s/%s"

/* amdgpu's sched_policy in which KFD bypasses the firmware, and with it the cleaner. */
#define NO_HARDWARE_SCHEDULER 2

static const struct {
	const char *name;
	int exit_status;
} standings[] = {
	[STANDING_PROTECTED] = { "protected", 0 },
	[STANDING_UNKNOWN] = { "unknown", 2 },
	[STANDING_SHUT] = { "shut", 1 },
	[STANDING_UNPROTECTED] = { "unprotected", 1 },
};

const char *standing_name(enum standing standing)
{
	return standings[standing].name;
}

int standing_exit_status(enum standing standing)
{
	return standings[standing].exit_status;
}

const char *figure_name(enum figure figure)
{
	static const char *const names[FIGURES] = {
		[FIGURE_HOLDERS] = "holders",	    [FIGURE_HOLDER_PID] = "holder_pid",
		[FIGURE_HOLDER_UID] = "holder_uid", [FIGURE_CLAIMS] = "claims",
		[FIGURE_CLEANS] = "cleans",	    [FIGURE_FAILURES] = "failures",
		[FIGURE_REFUSALS] = "refusals",	    [FIGURE_UNPROVEN] = "unproven",
		[FIGURE_CLEAN_US] = "clean_us",
	};

	return names[figure];
}

static bool module_is_built(const char *release)
{
	char path[128], *line = NULL;
	bool listed = false;
	FILE *modules;
	size_t size;

	snprintf(path, sizeof(path), "/lib/modules/%s/modules.dep", release);
	modules = fopen(path, "re");
	/* A container has no list, and cannot know better. */
	if (!modules)
		return true;
	while (!listed && getline(&line, &size, modules) > 0)
		listed = strstr(line, "/amdclean.ko");
	free(line);
	fclose(modules);
	return listed;
}

static bool kernel_wants_signatures(void)
{
	char enforced[8], lockdown[64];

	sysfs_read(enforced, sizeof(enforced), "/sys/module/module/parameters/sig_enforce");
	sysfs_read(lockdown, sizeof(lockdown), "/sys/kernel/security/lockdown");
	return *enforced == 'Y' || (*lockdown && !strstr(lockdown, "[none]"));
}

static void explain_absent_module(struct failure *cause)
{
	struct utsname kernel;

	uname(&kernel);
	if (!module_is_built(kernel.release))
		fail(cause, "not-built",
		     "the module is not built for Linux %s. Install amdclean-dkms and this kernel's headers, then run: dkms autoinstall",
		     kernel.release);
	else if (kernel_wants_signatures())
		fail(cause, "not-loaded",
		     "the module is not loaded, and this kernel wants it signed. Enrol DKMS's key with mokutil --import, then run: amdclean-setup enable");
	else
		fail(cause, "not-loaded",
		     "the module is not loaded. Run modprobe amdclean, or for good: amdclean-setup enable");
}

/* Says why not, if amdgpu's isolation is on and still does not clean. */
static bool isolation_cleans(struct protection *protection)
{
	const struct partition *partition = protection->partition;
	long long policy;

	if (!protection->isolation)
		return false;
	if (protection->isolation != ISOLATION_CLEANS)
		fail(&protection->cause, "isolation",
		     "amdgpu's isolation mode %d does not clean. Turn it off in " SYSFS_PCI
		     "/%s/enforce_isolation, and let the module clean",
		     protection->isolation, partition->pci);
	else if (partition->firmware < CLEANER_FIRMWARE)
		fail(&protection->cause, "firmware",
		     "MEC firmware %u is too old for amdgpu's isolation to clean. Update it to %d or later, or turn the isolation off and let the module clean",
		     partition->firmware, CLEANER_FIRMWARE);
	else if (!sysfs_read_number(&policy, AMDGPU_PARAMETERS "/sched_policy") &&
		 policy == NO_HARDWARE_SCHEDULER)
		fail(&protection->cause, "isolation",
		     "with sched_policy=2, amdgpu's isolation does not clean between ROCm jobs. Turn the isolation off, and let the module clean");
	else
		protection->cleaner = CLEANER_ISOLATION;
	return protection->cleaner == CLEANER_ISOLATION;
}

/* Before a libdrm job amdgpu cleans only that job's XCC. An enforcing module refuses such jobs. */
static enum standing judge_isolation(struct protection *protection, const char *mode)
{
	if (protection->partition->xccs == 1 || !strcmp(mode, "enforce"))
		return STANDING_PROTECTED;
	fail(&protection->cause, "libdrm",
	     "amdgpu's isolation cleans only one XCC for a libdrm job. Run: %s",
	     *mode ? "amdclean-setup enable mode=enforce" : "modprobe amdclean");
	return STANDING_UNPROTECTED;
}

static bool module_serves(const char *state)
{
	return !strcmp(state, "clean") || !strcmp(state, "held") || !strcmp(state, "draining") ||
	       !strcmp(state, "cleaning");
}

/* The first cause that is found stands: no retry helps against amdgpu's isolation. */
static void explain_shut(struct protection *protection)
{
	char reason[256];

	if (protection->isolation)
		isolation_cleans(protection);
	else if (!guard_isolation(protection->partition, &protection->cause))
		protection->cleaner = CLEANER_MODULE;
	sysfs_read(reason, sizeof(reason), MODULE_FILE, protection->partition->node, "reason");
	fail(&protection->cause, "unproven", "%s. Retry as root: amdclean --clean",
	     *reason ? reason : "the module has no proof of a clean");
}

static enum standing judge_module(struct protection *protection, const char *mode)
{
	bool enforcing = !strcmp(mode, "enforce");

	/* In this state it lets KFD's queues pass, whether or not they are cleaned after. */
	if (!strcmp(protection->state, "isolated") && protection->isolation)
		return isolation_cleans(protection) ? judge_isolation(protection, mode) :
						      STANDING_UNPROTECTED;
	if (!module_serves(protection->state)) {
		explain_shut(protection);
		return enforcing ? STANDING_SHUT : STANDING_UNPROTECTED;
	}
	protection->cleaner = CLEANER_MODULE;
	if (!enforcing)
		fail(&protection->cause, "audit",
		     "the module only audits, and no job waits for its clean. Run: amdclean-setup enable mode=enforce");
	else if (!strcmp(protection->state, "held") && !protection->figure[FIGURE_CLEANS])
		fail(&protection->cause, "earlier",
		     "jobs have run here since before the module was loaded. Let them end: the first clean follows");
	else
		return STANDING_PROTECTED;
	return STANDING_UNPROTECTED;
}

static void read_figures(struct protection *protection)
{
	for (enum figure figure = 0; figure < FIGURES; figure++)
		if (sysfs_read_number(&protection->figure[figure], MODULE_FILE,
				      protection->partition->node, figure_name(figure)))
			protection->figure[figure] = -1;
	if (protection->figure[FIGURE_HOLDERS] <= 0) {
		protection->figure[FIGURE_HOLDER_PID] = -1;
		protection->figure[FIGURE_HOLDER_UID] = -1;
	}
}

static enum standing judge(struct protection *protection, const char *mode,
			   const struct failure *absent)
{
	const char *node = protection->partition->node;

	if (!sysfs_read(protection->state, sizeof(protection->state), MODULE_FILE, node, "state"))
		return judge_module(protection, mode);
	if (errno != ENOENT) {
		fail(&protection->cause, "module", "cannot read " MODULE_FILE ": %m", node,
		     "state");
		return STANDING_UNKNOWN;
	}
	if (*mode) {
		fail(&protection->cause, "module",
		     "the module is loaded, but does not list this partition. See the kernel log");
		return STANDING_UNKNOWN;
	}
	if (isolation_cleans(protection))
		return judge_isolation(protection, mode);
	if (!*protection->cause.reason)
		protection->cause = *absent;
	return STANDING_UNPROTECTED;
}

void protection_assess(struct host_protection *host, const struct topology *topology)
{
	struct failure absent = {};

	sysfs_read(host->tenant, sizeof(host->tenant), MODULE_PARAMETERS "/tenant");
	if (sysfs_read(host->mode, sizeof(host->mode), MODULE_PARAMETERS "/mode"))
		explain_absent_module(&absent);

	host->count = topology->count;
	host->worst = host->of;
	for (u32 i = 0; i < host->count; i++) {
		struct protection *protection = &host->of[i];

		*protection = (struct protection){ .partition = &topology->partitions[i] };
		protection->isolation = isolation_mode(protection->partition);
		read_figures(protection);
		protection->standing = judge(protection, host->mode, &absent);
		if (protection->standing > host->worst->standing)
			host->worst = protection;
	}
}
