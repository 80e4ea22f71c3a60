// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <signal.h>

#include "device/select.h"
#include "errand.h"
#include "host.h"
#include "object/inspect.h"
#include "status/prometheus.h"
#include "status/replace.h"
#include "status/status.h"
#include "system/clock.h"
#include "system/program.h"
#include "version.h"

static struct topology topology;

static int find_partitions(const struct options *options, bool will_open, struct failure *failure)
{
	return topology_scan(&topology, failure) ?:
		       select_partitions(&topology, options->devices, will_open, failure);
}

static int list(const struct options *options, struct failure *failure)
{
	if (find_partitions(options, false, failure))
		return -1;
	(options->json ? json_list : text_list)(&topology);
	return 0;
}

static int show_status(const struct options *options, struct failure *failure)
{
	static struct host_protection host;

	if (find_partitions(options, false, failure))
		return -1;
	protection_assess(&host, &topology);
	if (options->prometheus && prometheus_status(options->prometheus, &host, failure))
		return -1;
	(options->json ? json_status : text_status)(&host);
	return standing_exit_status(host.worst->standing);
}

/* Scripts let "busy" pass, so it must not hide another doubt. */
static bool outranks(const struct outcome *one, const struct outcome *other)
{
	if (one->verdict == VERDICT_UNKNOWN && other->verdict == VERDICT_UNKNOWN)
		return !strcmp(other->failure.reason, "busy") &&
		       strcmp(one->failure.reason, "busy");
	return verdict_of_both(other->verdict, one->verdict) != other->verdict;
}

static void print_verdicts(const struct results *results)
{
	(results->options->json ? json_results : text_results)(results);
}

static const struct errand clean_errand = { 0, host_prepare_clean, host_clean, print_verdicts };
static const struct errand verify_errand = { 0, host_prepare_verify, host_verify, print_verdicts };

static int report(const struct errand *errand, const struct options *options,
		  const struct assignment *assignments, struct failure *failure)
{
	struct results results = { options, assignments, topology.count, assignments };

	for (u32 i = 1; i < results.count; i++)
		if (outranks(&assignments[i].outcome, &results.headline->outcome))
			results.headline = &assignments[i];
	if (options->prometheus && prometheus_results(options->prometheus, &results, failure)) {
		/* Not even a full disk may hide residue. */
		if (results.headline->outcome.verdict != VERDICT_RESIDUE)
			return -1;
		fprintf(stderr, "amdclean: %s\n", failure->message);
	}
	errand->print(&results);
	return verdict_exit_status(results.headline->outcome.verdict);
}

static int run_errand(const struct errand *errand, const struct options *options,
		      struct failure *failure)
{
	u64 deadline = clock_now() + options->timeout;
	struct assignment *assignments;
	sigset_t stops, before;

	if (options->payload_command && program_check(options->payload_command[0], failure))
		return -1;
	if (options->prometheus && replace_check(options->prometheus, failure))
		return -1;
	if (find_partitions(options, true, failure))
		return -1;
	assignments = crew_assign(options, &topology, errand->figures_bytes, failure);
	if (!assignments)
		return -1;

	/* If a terminal stopped us now, jobs would wait behind our reservations for ever. */
	sigemptyset(&stops);
	sigaddset(&stops, SIGTSTP);
	sigaddset(&stops, SIGTTIN);
	sigaddset(&stops, SIGTTOU);
	sigprocmask(SIG_BLOCK, &stops, &before);
	errand->prepare(assignments, topology.count);
	crew_run(assignments, topology.count, errand->work, deadline);
	host_release(assignments, topology.count);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return report(errand, options, assignments, failure);
}

/* Returns the exit status, or -1 with @failure set. */
static int run(const struct options *options, struct failure *failure)
{
	switch (options->command) {
	case COMMAND_STATUS:
		return show_status(options, failure);
	case COMMAND_LIST:
		return list(options, failure);
	case COMMAND_CLEAN:
		return run_errand(&clean_errand, options, failure);
	case COMMAND_VERIFY:
		return run_errand(&verify_errand, options, failure);
	case COMMAND_INSPECT:
		return inspect(options->inspected, options->json, failure);
	case COMMAND_BENCH:
		return run_errand(&bench_errand, options, failure);
	case COMMAND_REPORT:
		return run_errand(&dossier_errand, options, failure);
	case COMMAND_VERSION:
		puts("amdclean " AMDCLEAN_VERSION);
		return 0;
	default:
		options_help(stdout);
		return 0;
	}
}

int main(int argc, char **argv)
{
	static struct options options;
	struct failure failure = {};
	int status;

	status = options_parse(&options, argc, argv, &failure) ?: run(&options, &failure);
	if (status < 0 && options.json)
		json_failure(&failure);
	if (fflush(stdout) || ferror(stdout))
		status = fail(&failure, "output", "cannot write the result: %m");
	if (status >= 0)
		return status;

	fprintf(stderr, "amdclean: %s\n", failure.message);
	return verdict_exit_status(VERDICT_UNKNOWN);
}
