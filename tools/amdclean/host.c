// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <sys/random.h>

#include "device/driver.h"
#include "device/drm.h"
#include "device/guard.h"
#include "device/kfd.h"
#include "device/module.h"
#include "device/wipe.h"
#include "host.h"
#include "system/process.h"
#include "verify/verify.h"

/* Lies in memory that the steps share. @drm is valid within a step. */
struct host_verification {
	struct verification verification;
	struct assignment *assignment;
	const struct partition *partition;
	struct failure *failure;
	step_fn *step;
	struct drm_gpu drm;
	u32 steps;
	u32 reset_watch;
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

/* amdgpu's isolation is made for KFD's jobs, so it is tested with them. */
static int open_partition(struct host_verification *host)
{
	if (host->verification.outcome->cleaner == CLEANER_ISOLATION)
		return kfd_open(&host->drm, host->partition, host->failure);
	/* A holder is worth waiting for only before there is evidence that it could spoil. */
	if (host->steps++ && guard_idle(host->partition, host->failure))
		return -1;
	return drm_open(&host->drm, host->partition, host->failure);
}

static int open_and_step(void *shared)
{
	struct host_verification *host = shared;

	return open_partition(host) ?: host->step(&host->verification, &host->drm.gpu);
}

static int run_step(struct verification *verification, step_fn *step)
{
	struct host_verification *host = to_host(verification);

	host->step = step;
	return process_run(open_and_step, host, host->failure);
}

static int leaving(struct verification *verification, struct amdclean_gpu *gpu)
{
	struct host_verification *host = to_host(verification);

	if (!tests_module(host))
		return 0;
	return module_read_counters(host->partition, &host->at_leaving, host->failure);
}

static int arrived(struct verification *verification, struct amdclean_gpu *gpu)
{
	struct host_verification *host = to_host(verification);
	struct module_counters now;

	if (fail_on_gpu_error(host->failure, "verifying",
			      drm_check_resets(host->assignment->node_fd, host->reset_watch)))
		return -1;
	if (!tests_module(host))
		return 0;
	if (module_read_counters(host->partition, &now, host->failure))
		return -1;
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

static int give_cleaner_its_turn(struct verification *verification)
{
	struct host_verification *host = to_host(verification);

	if (verification->outcome->cleaner == CLEANER_DRIVER)
		return driver_run_cleaner(host->partition, host->failure);
	/* An enforcing module must hold the probe back by itself. */
	if (tests_module(host) && !module_enforces())
		return module_await_clean(host->partition, host->failure);
	return 0;
}

static int run_payload(struct verification *verification, struct amdclean_gpu *gpu)
{
	struct host_verification *host = to_host(verification);
	const struct options *options = host->assignment->options;

	if (!options->payload_command)
		return payload_run(&options->payload, &host->drm);
	return crew_await_program(host->assignment) ?:
		       guard_await_idle(host->partition, host->failure);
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
	if (outcome->cleaner != CLEANER_MODULE && module_cleans(partition))
		fail(&outcome->failure, "erased",
		     "the module cleans too, so the canaries' absence proves nothing about this cleaner. Test the module: amdclean --verify");
}

static int check_cleaner(const struct assignment *assignment, struct failure *failure)
{
	const struct partition *partition = assignment->partition;
	enum cleaner cleaner = assignment->outcome.cleaner;

	if (cleaner == CLEANER_ISOLATION && options_have_payload(assignment->options))
		return fail(
			failure, "isolation",
			"amdgpu's isolation is on, and keeps amdclean from seeing what a payload left. Verify without one");
	if (cleaner == CLEANER_ISOLATION)
		return 0;
	if (guard_isolation(partition, failure) ||
	    (cleaner == CLEANER_DRIVER && driver_check_cleaner(partition, failure)))
		return -1;
	return module_cleans(partition) ? module_await_clean(partition, failure) : 0;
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
		.payload = options_have_payload(assignment->options) ? run_payload : NULL,
	};
	enum verdict verdict;

	if (!host || check_cleaner(assignment, failure) ||
	    fail_on_gpu_error(failure, "verifying",
			      drm_watch_resets(assignment->node_fd, &host->reset_watch)))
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
	return isolation_mode(partition) ? CLEANER_ISOLATION : CLEANER_NONE;
}

void host_prepare_verify(struct assignment *assignments, u32 count)
{
	u64 busy_deadline = clock_now() + BUSY_PATIENCE;

	for (struct assignment *each = assignments; each < assignments + count; each++) {
		enum cleaner own = hosts_own_cleaner(each->partition);

		each->outcome.cleaner = each->options->cleaner ?: own;
		if (own == CLEANER_MODULE)
			each->reserved = module_reserve(each->partition, busy_deadline,
							&each->outcome.failure);
	}
}

void host_release(const struct assignment *assignments, u32 count)
{
	for (const struct assignment *each = assignments; each < assignments + count; each++)
		if (each->reserved)
			module_release(each->partition);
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
