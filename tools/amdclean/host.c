// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <sys/random.h>
#include <sys/wait.h>
#include <unistd.h>

#include "drm.h"
#include "guard.h"
#include "host.h"
#include "module.h"
#include "process.h"
#include "sysfs.h"
#include "verify.h"
#include "wipe.h"

/* Lies in memory that the steps share. @drm is valid within a step. */
struct host_verification {
	struct verification verification;
	struct assignment *assignment;
	const struct partition *partition;
	struct failure *failure;
	struct drm_gpu drm;
	u32 resets_at_leaving;
	struct module_counters at_leaving;
};

static struct host_verification *to_host(struct verification *verification)
{
	return (struct host_verification *)verification;
}

static bool tests_module(const struct host_verification *host)
{
	return host->verification.outcome->cleaner == CLEANER_MODULE;
}

static int run_step(struct verification *verification, step_fn *step)
{
	struct host_verification *host = to_host(verification);
	pid_t child = process_fork(host->failure);
	int status;

	if (!child)
		_exit(drm_open(&host->drm, host->partition, host->failure) ||
		      step(verification, &host->drm.gpu));
	if (child < 0 || waitpid(child, &status, 0) < 0)
		return fail(host->failure, "system", "cannot wait for a step: %m");
	return process_check_exit(status, "a step", "system", host->failure);
}

static int read_counters(struct host_verification *host, u32 *resets,
			 struct module_counters *module)
{
	if (fail_on_gpu_error(host->failure, "counting resets",
			      drm_reset_count(&host->drm, resets)))
		return -1;
	return tests_module(host) ? module_read_counters(host->partition, module, host->failure) :
				    0;
}

static int leaving(struct verification *verification, struct amdclean_gpu *gpu)
{
	struct host_verification *host = to_host(verification);

	return read_counters(host, &host->resets_at_leaving, &host->at_leaving);
}

static int arrived(struct verification *verification, struct amdclean_gpu *gpu)
{
	struct host_verification *host = to_host(verification);
	struct module_counters now = {};
	u32 resets;

	if (read_counters(host, &resets, &now))
		return -1;
	if (resets != host->resets_at_leaving)
		return fail_on_gpu_error(host->failure, "verifying", -ECANCELED);
	if (!tests_module(host))
		return 0;
	if (now.claims != host->at_leaving.claims + 1)
		return fail(
			host->failure, "busy",
			"another process used %s during the verification. Run as root, which reserves it",
			host->partition->node);
	if (now.cleans <= host->at_leaving.cleans)
		return fail(
			host->failure, "module",
			"the module proved no clean of %s between two processes. See the kernel log",
			host->partition->node);
	return 0;
}

static int run_driver_cleaner(const struct partition *partition, struct failure *failure)
{
	char index[16];

	if (guard_idle(partition, failure))
		return -1;
	snprintf(index, sizeof(index), "%u", partition->index);
	if (sysfs_write(index, SYSFS_PCI "/%s/run_cleaner_shader", partition->pci))
		return fail(failure, "driver",
			    "amdgpu's run_cleaner_shader failed on %s: %m. See the kernel log",
			    partition->node);
	return 0;
}

static int give_cleaner_its_turn(struct verification *verification)
{
	struct host_verification *host = to_host(verification);

	if (verification->outcome->cleaner == CLEANER_DRIVER)
		return run_driver_cleaner(host->partition, host->failure);
	/* An enforcing module must hold the probe back by itself. */
	if (tests_module(host) && !module_enforces())
		return module_await_clean(host->partition, host->failure);
	return 0;
}

static int run_payload(struct verification *verification, struct amdclean_gpu *gpu)
{
	return crew_await_program(to_host(verification)->assignment);
}

static int check_driver_cleaner(const struct partition *partition, struct failure *failure)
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

/* What the canaries' absence cannot show. */
static void doubt_clean(const struct partition *partition, struct outcome *outcome)
{
	if (outcome->cleaner == CLEANER_MODULE && !module_enforces())
		fail(&outcome->failure, "audit",
		     "the module's clean works, but in audit mode no process waits for it. Load it with mode=enforce");
	if (outcome->cleaner == CLEANER_DRIVER && partition->firmware < CLEANER_FIRMWARE)
		fail(&outcome->failure, "erased",
		     "the canaries are gone, but amdgpu runs no cleaner with MEC firmware %u: something else erased them",
		     partition->firmware);
}

void host_verify(struct assignment *assignment)
{
	const struct partition *partition = assignment->partition;
	struct outcome *outcome = &assignment->outcome;
	struct failure *failure = &outcome->failure;
	struct host_verification *host = process_share(sizeof(*host), failure);
	const struct verify_ops ops = {
		.step = run_step,
		.leaving = leaving,
		.clean = give_cleaner_its_turn,
		.arrived = arrived,
		.payload = assignment->options->payload_command ? run_payload : NULL,
	};
	enum verdict verdict;

	if (!host || guard_isolation(partition, failure) ||
	    (outcome->cleaner == CLEANER_DRIVER && check_driver_cleaner(partition, failure)) ||
	    (module_cleans(partition) && module_await_clean(partition, failure)))
		return;
	if (getrandom(&host->verification.seed, sizeof(host->verification.seed), 0) < 0) {
		fail(failure, "system", "no random numbers: %m");
		return;
	}

	host->verification.ops = &ops;
	host->verification.outcome = outcome;
	host->assignment = assignment;
	host->partition = partition;
	host->failure = failure;
	verdict = verify(&host->verification);
	if (verdict == VERDICT_CLEAN)
		doubt_clean(partition, outcome);
	outcome->verdict = verdict == VERDICT_CLEAN && *failure->reason ? VERDICT_UNKNOWN : verdict;
}

static enum cleaner hosts_own_cleaner(const struct partition *partition)
{
	if (module_cleans(partition))
		return CLEANER_MODULE;
	return isolation_mode(partition) == 1 ? CLEANER_ISOLATION : CLEANER_NONE;
}

void host_prepare_verify(struct assignment *assignments, u32 count)
{
	u64 busy_deadline = clock_now() + BUSY_PATIENCE;

	for (struct assignment *each = assignments; each < assignments + count; each++) {
		enum cleaner own = hosts_own_cleaner(each->partition);

		each->outcome.cleaner = each->options->cleaner ?: own;
		if (own == CLEANER_MODULE)
			module_reserve(each->partition, busy_deadline, &each->outcome.failure);
	}
}

void host_prepare_clean(struct assignment *assignments, u32 count)
{
	for (struct assignment *each = assignments; each < assignments + count; each++)
		each->outcome.cleaner =
			module_cleans(each->partition) ? CLEANER_MODULE : CLEANER_DIRECT;
}

static int clean_directly(const struct partition *partition, struct outcome *outcome)
{
	struct amdclean_clean_report report;
	struct drm_gpu drm;
	int err;

	if (drm_open(&drm, partition, &outcome->failure))
		return -1;
	err = wipe(&drm.gpu, &report, &outcome->failure);
	outcome->rounds = report.rounds;
	outcome->jobs = report.jobs;
	for (enum amdclean_file file = 0; file < AMDCLEAN_FILES; file++)
		outcome->file[file].covered = report.wiped[file];
	return err;
}

void host_clean(struct assignment *assignment)
{
	struct outcome *outcome = &assignment->outcome;
	int err = outcome->cleaner == CLEANER_MODULE ?
			  module_clean_now(assignment->partition, outcome) :
			  clean_directly(assignment->partition, outcome);

	if (!err)
		outcome->verdict = VERDICT_CLEAN;
}
