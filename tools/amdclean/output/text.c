// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <inttypes.h>
#include <sys/param.h>

#include "device/guard.h"
#include "report.h"

#define MAP_ENGINES 8
#define MAP_PLACES  16

void text_list(const struct topology *topology)
{
	printf("%-11s %-13s %-7s %4s %4s  %s\n", "NODE", "PCI", "MODEL", "XCCS", "CUS", "UUID");
	for (u32 i = 0; i < topology->count; i++) {
		const struct partition *partition = &topology->partitions[i];

		printf("%-11s %-13s %-7s %4u %4u  " UUID_FORMAT "\n", partition->node,
		       partition->pci, partition->model, partition->xccs, partition->cus,
		       partition->unique_id);
	}
}

static const char *next_step(const struct assignment *assignment)
{
	enum cleaner cleaner = assignment->outcome.cleaner;
	bool by_firmware = cleaner == CLEANER_DRIVER || cleaner == CLEANER_ISOLATION;

	if (cleaner == CLEANER_NONE)
		return "Nothing cleans this GPU between processes. Load the module: modprobe amdclean";
	if (cleaner == CLEANER_ISOLATION &&
	    isolation_mode(assignment->partition) != ISOLATION_CLEANS)
		return "This mode of amdgpu's isolation does not clean. Turn it off, and load the module: modprobe amdclean";
	if (by_firmware && assignment->partition->firmware < CLEANER_FIRMWARE)
		return "amdgpu runs no cleaner with this MEC firmware. Update it, or load the module with amdgpu's isolation off: modprobe amdclean";
	if (by_firmware)
		return "amdgpu's cleaner misses some cells. Test ours, with amdgpu's isolation off: amdclean --verify --cleaner direct";
	return "Some cells survive the cleaner. Keep other users off this GPU, and have it checked";
}

/* One short line that can stand alone, as a drain reason. */
static void print_headline(const struct results *results)
{
	const struct assignment *headline = results->headline;
	const struct outcome *outcome = &headline->outcome;
	u64 canaries = outcome->slot_residue, payload = 0;
	u32 alike = 0;

	for (u32 i = 0; i < results->count; i++)
		alike += results->assignments[i].outcome.verdict == outcome->verdict;
	for (enum amdclean_file file = 0; file < AMDCLEAN_FILES; file++) {
		canaries += outcome->file[file].residue;
		payload += outcome->file[file].payload;
	}

	printf("%s: %s", verdict_name(outcome->verdict), headline->partition->node);
	if (alike > 1)
		printf(" (and %u more)", alike - 1);
	if (outcome->verdict == VERDICT_UNKNOWN)
		printf(": %s: %s\n", outcome->failure.reason, outcome->failure.message);
	else if (outcome->verdict == VERDICT_RESIDUE)
		printf(": the next process can read %" PRIu64 " bytes%s\n", payload ?: canaries,
		       payload ? " of the payload" : "");
	else if (results->options->command == COMMAND_CLEAN)
		puts(": wiped, and the receipts cover every byte");
	else
		puts(": the next process can read nothing");
}

static void print_figures(const struct options *options, const struct outcome *outcome)
{
	static const char *const titles[] = { "bytes", "covered", "control", "residue", "payload" };
	u32 columns = options->command == COMMAND_CLEAN ? 2 : options_have_payload(options) ? 5 : 4;

	printf("  %-4s", "file");
	for (u32 i = 0; i < columns; i++)
		printf(" %10s", titles[i]);
	putchar('\n');

	for (enum amdclean_file file = 0; file < AMDCLEAN_FILES; file++) {
		const struct file_figures *of = &outcome->file[file];
		const u64 figures[] = { of->bytes, of->covered, of->control, of->residue,
					of->payload };

		printf("  %-4s", file_name(file));
		for (u32 i = 0; i < columns; i++)
			printf(" %10" PRIu64, figures[i]);
		putchar('\n');
	}
	if (outcome->slot_residue)
		printf("  and %" PRIu64 " bytes of residue in special registers\n",
		       outcome->slot_residue);
}

static void print_places(const struct outcome *outcome)
{
	const struct cu_verdict *first = NULL;
	u32 count = 0;

	for (const struct cu_verdict *cu = outcome->cu; cu < outcome->cu + outcome->cus; cu++) {
		if (cu->verdict == VERDICT_RESIDUE && !count++)
			first = cu;
	}
	if (count == outcome->cus)
		puts("  canaries on every CU");
	else if (first)
		printf("  canaries on %u of %u CUs, such as XCC %u, SE %u, CU %u\n", count,
		       outcome->cus, first->xcc, first->se, first->cu);
}

/* A row for each XCC, a block for each of its shader engines, a mark for each CU. */
static void print_map(const struct outcome *outcome)
{
	static const char marks[] = {
		[VERDICT_CLEAN] = '.',
		[VERDICT_RESIDUE] = '#',
		[VERDICT_UNKNOWN] = '?',
	};
	char grid[MAP_PLACES][MAP_ENGINES][MAP_PLACES];
	u32 xccs = 0, engines = 0, width = 0;

	memset(grid, ' ', sizeof(grid));
	for (const struct cu_verdict *cu = outcome->cu; cu < outcome->cu + outcome->cus; cu++) {
		grid[cu->xcc][cu->se][cu->cu] = marks[cu->verdict];
		xccs |= BIT(cu->xcc);
		engines = MAX(engines, cu->se + 1U);
		width = MAX(width, cu->cu + 1U);
	}

	for (u32 xcc = 0; xcc < MAP_PLACES; xcc++) {
		if (!(xccs & BIT(xcc)))
			continue;
		printf("  XCC %u ", xcc);
		for (u32 se = 0; se < engines; se++)
			printf(" %.*s", width, grid[xcc][se]);
		putchar('\n');
	}
	puts("  (. no residue, # residue, ? strange values)");
}

void text_partition_title(const struct assignment *assignment)
{
	const struct partition *partition = assignment->partition;

	printf("%s  %s  %s, %u CUs  cleaner %s", partition->node, partition->pci, partition->model,
	       partition->cus, cleaner_name(assignment->outcome.cleaner));
}

static void print_partition(const struct results *results, const struct assignment *assignment)
{
	const struct outcome *outcome = &assignment->outcome;

	putchar('\n');
	text_partition_title(assignment);
	printf("  %s\n", verdict_name(outcome->verdict));
	if (outcome->verdict == VERDICT_UNKNOWN && assignment != results->headline)
		printf("  %s: %s\n", outcome->failure.reason, outcome->failure.message);
	if (outcome->cus || outcome->rounds)
		print_figures(results->options, outcome);
	if (outcome->cus)
		(results->options->map ? print_map : print_places)(outcome);
}

void text_results(const struct results *results)
{
	print_headline(results);
	for (u32 i = 0; i < results->count; i++)
		print_partition(results, &results->assignments[i]);
	if (results->headline->outcome.verdict == VERDICT_RESIDUE)
		printf("\n%s\n", next_step(results->headline));
}
