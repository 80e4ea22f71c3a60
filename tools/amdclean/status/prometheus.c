// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <time.h>

#include "prometheus.h"
#include "replace.h"

#define MICROSECONDS 1e6

/* Label values are our own words and numbers, so none needs quoting. */
struct family {
	FILE *out;
	const char *name;
};

static struct family start_family(FILE *out, const char *name, const char *help)
{
	fprintf(out, "# HELP amdclean_%s %s\n# TYPE amdclean_%s %s\n", name, help, name,
		strstr(name, "_total") ? "counter" : "gauge");
	return (struct family){ out, name };
}

static void add_sample(struct family family, const struct partition *partition, const char *labels,
		       double value)
{
	/* Prometheus's Kubernetes discovery has taken the label "node". */
	fprintf(family.out, "amdclean_%s{device=\"%s\",pci=\"%s\"%s} %.15g\n", family.name,
		partition->node, partition->pci, labels, value);
}

/* A file outlives its writer, so alerts watch this. */
static void write_time(FILE *out, const char *command)
{
	start_family(out, "last_run_timestamp_seconds", "When the command last gave a result.");
	fprintf(out, "amdclean_last_run_timestamp_seconds{command=\"%s\"} %lld\n", command,
		(long long)time(NULL));
}

static void write_standings(FILE *out, const struct host_protection *host)
{
	const struct protection *end = host->of + host->count, *each;
	struct family family;
	char labels[128];

	family = start_family(out, "protected", "1 if the partition is cleaned between tenants.");
	for (each = host->of; each < end; each++)
		add_sample(family, each->partition, "", each->standing == STANDING_PROTECTED);

	family = start_family(out, "status_info", "The verdict of --status, and its cause.");
	for (each = host->of; each < end; each++) {
		snprintf(labels, sizeof(labels), ",verdict=\"%s\",reason=\"%s\",cleaner=\"%s\"",
			 standing_name(each->standing), each->cause.reason,
			 cleaner_name(each->cleaner));
		add_sample(family, each->partition, labels, 1);
	}
}

static void write_module_figures(FILE *out, const struct host_protection *host)
{
	static const struct {
		enum figure figure;
		const char *name, *help;
	} metrics[] = {
		{ FIGURE_HOLDERS, "holders", "Processes that hold the partition." },
		{ FIGURE_CLAIMS, "claims_total", "Processes admitted." },
		{ FIGURE_CLEANS, "cleans_total", "Cleans proved." },
		{ FIGURE_FAILURES, "failures_total", "Cleans that could not be proved." },
		{ FIGURE_REFUSALS, "refusals_total", "Refusals, or in audit mode would-be ones." },
		{ FIGURE_UNPROVEN, "unproven_total", "Admissions without proof of a clean." },
		{ FIGURE_CLEAN_US, "last_clean_duration_seconds",
		  "Time that the last clean took." },
	};

	for (size_t i = 0; i < ARRAY_SIZE(metrics); i++) {
		struct family family = start_family(out, metrics[i].name, metrics[i].help);
		enum figure figure = metrics[i].figure;
		double scale = figure == FIGURE_CLEAN_US ? MICROSECONDS : 1;

		for (const struct protection *each = host->of; each < host->of + host->count;
		     each++)
			if (each->figure[figure] >= 0)
				add_sample(family, each->partition, "",
					   each->figure[figure] / scale);
	}
}

int prometheus_status(const char *path, const struct host_protection *host, struct failure *failure)
{
	struct replacement file;

	if (replace_begin(&file, path, failure))
		return -1;
	write_time(file.out, "status");
	write_standings(file.out, host);
	if (*host->mode)
		write_module_figures(file.out, host);
	return replace_commit(&file, failure);
}

static void write_verdicts(FILE *out, const struct results *results, const char *command)
{
	struct family family = start_family(out, "verdict", "0 clean, 1 residue, 2 cannot tell.");
	char labels[128];

	for (u32 i = 0; i < results->count; i++) {
		const struct outcome *outcome = &results->assignments[i].outcome;

		snprintf(labels, sizeof(labels), ",command=\"%s\",reason=\"%s\",cleaner=\"%s\"",
			 command,
			 outcome->verdict == VERDICT_UNKNOWN ? outcome->failure.reason : "",
			 cleaner_name(outcome->cleaner));
		add_sample(family, results->assignments[i].partition, labels,
			   verdict_exit_status(outcome->verdict));
	}
}

/* @member is an offset in struct file_figures. */
static void write_bytes(struct family family, const struct results *results, const char *command,
			size_t member)
{
	char labels[64];

	for (u32 i = 0; i < results->count; i++) {
		const struct assignment *each = &results->assignments[i];

		/* A run that could not tell has not measured zero. */
		if (each->outcome.verdict == VERDICT_UNKNOWN)
			continue;
		for (enum amdclean_file file = 0; file < AMDCLEAN_FILES; file++) {
			const void *figures = &each->outcome.file[file];

			snprintf(labels, sizeof(labels), ",command=\"%s\",file=\"%s\"", command,
				 file_name(file));
			add_sample(family, each->partition, labels,
				   *(const u64 *)(figures + member));
		}
	}
}

int prometheus_results(const char *path, const struct results *results, struct failure *failure)
{
	bool verified = results->options->command == COMMAND_VERIFY;
	const char *command = verified ? "verify" : "clean";
	const struct {
		bool measured;
		size_t member;
		const char *name, *help;
	} metrics[] = {
		{ true, offsetof(struct file_figures, bytes), "file_bytes",
		  "Size of the register file or LDS." },
		{ true, offsetof(struct file_figures, covered), "covered_bytes",
		  "How much of it the run covered." },
		{ verified, offsetof(struct file_figures, residue), "residue_bytes",
		  "Canaries that the next process found." },
		{ options_have_payload(results->options), offsetof(struct file_figures, payload),
		  "payload_bytes", "The payload's data that the next process found." },
	};
	struct replacement file;

	if (replace_begin(&file, path, failure))
		return -1;
	write_time(file.out, command);
	write_verdicts(file.out, results, command);
	for (size_t i = 0; i < ARRAY_SIZE(metrics); i++)
		if (metrics[i].measured)
			write_bytes(start_family(file.out, metrics[i].name, metrics[i].help),
				    results, command, metrics[i].member);
	return replace_commit(&file, failure);
}
