// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "clock.h"
#include "errand.h"
#include "host.h"
#include "program.h"
#include "select.h"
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

static void print_verdicts(const struct results *results)
{
	(results->options->json ? json_results : text_results)(results);
}

static const struct errand clean_errand = { 0, host_prepare_clean, host_clean, print_verdicts };
static const struct errand verify_errand = { 0, host_prepare_verify, host_verify, print_verdicts };

static int report(const struct errand *errand, const struct options *options,
		  const struct assignment *assignments)
{
	struct results results = { options, assignments, topology.count, assignments };

	for (u32 i = 1; i < results.count; i++) {
		enum verdict so_far = results.headline->outcome.verdict;

		if (verdict_of_both(so_far, assignments[i].outcome.verdict) != so_far)
			results.headline = &assignments[i];
	}
	errand->print(&results);
	return verdict_exit_status(results.headline->outcome.verdict);
}

static int run_errand(const struct errand *errand, const struct options *options,
		      struct failure *failure)
{
	u64 deadline = clock_now() + options->timeout;
	struct assignment *assignments;

	if (options->payload_command && program_check(options->payload_command[0], failure))
		return -1;
	if (find_partitions(options, true, failure))
		return -1;
	assignments = crew_assign(options, &topology, errand->figures_bytes, failure);
	if (!assignments)
		return -1;

	errand->prepare(assignments, topology.count);
	crew_run(assignments, topology.count, errand->work, deadline);
	return report(errand, options, assignments);
}

/* Returns the exit status, or -1 with @failure set. */
static int run(const struct options *options, struct failure *failure)
{
	switch (options->command) {
	case COMMAND_LIST:
		return list(options, failure);
	case COMMAND_CLEAN:
		return run_errand(&clean_errand, options, failure);
	case COMMAND_VERIFY:
		return run_errand(&verify_errand, options, failure);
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
