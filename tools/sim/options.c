// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "options.h"

#define MAX_CYCLES   1000000
#define MAX_GRANULES 128 /* of a file; see pool.h */

enum kind {
	HEADING,
	NUMBER,
	WORD,
	FIGURE,
	CODE_FILE
};

enum timing {
	TIMING_DEFAULT,
	TIMING_LOW,
	TIMING_HIGH
};

struct option {
	enum kind kind;
	const char *key, *help;
	size_t offset;
	u32 initial, least, most;
	u32 low, high; /* of a figure */
	const char *words; /* between bars; the value is the index */
	bool fixed; /* once the GPU runs */
};

#define AT(member)    offsetof(struct options, member)
#define HEADING(text) { HEADING, .help = text }
#define NUMBER(member, initial, least, most, help, ...) \
	{ NUMBER, #member, help, AT(member), initial, least, most, __VA_ARGS__ }
#define FLAG(member, help) NUMBER(member, 0, 0, 1, help)
#define WORD(key, member, list, initial, help, ...) \
	{ WORD, key, help, AT(member), initial, .words = list, __VA_ARGS__ }
#define FIGURE(member, initial, low, high, help) \
	{ FIGURE, #member, help, AT(member), initial, 0, MAX_CYCLES, low, high }
#define FIXED .fixed = true

static const struct option options[] = {
	HEADING("The GPU"),
	NUMBER(seed, 1, 0, ~0U, "drives everything random"),
	NUMBER(mec, 177, 1, 0xffff, "firmware version; from 153 amdgpu runs its cleaner", FIXED),
	NUMBER(cus, 38, NUM_SES, MAX_CUS, "active CUs of each XCC", FIXED),
	NUMBER(gpu, 0, 0, 255, "which GPU of the host: sets the serial number", FIXED),
	NUMBER(xccs, NUM_XCCS, 1, NUM_XCCS, "partition size, where no driver sets it", FIXED),
	NUMBER(log, 1, 0, 1, "log events; the harness starts with 0"),
	NUMBER(trace, 0, 0, 2, "also log packets (1), and registers (2)"),
	WORD("sticky", sticky, "vgpr|sgpr|lds|none", SIM_FILES,
	     "one readable cell of that file cannot be cleared"),
	NUMBER(sticky_cell, OPTION_UNSET, 0, 0xffff,
	       "its dword in the SIMD's or CU's file; unset, the seed chooses"),
	{ CODE_FILE, "cleaner",
	  "raw code that firmware runs in place of amdgpu's; empty for none" },

	HEADING("Unknown rules of silicon"),
	WORD("alloc", alloc, "lowest|highest|next|random|scatter", ALLOC_LOWEST,
	     "order of registers, LDS and slots; random takes a hole's start, scatter any place"),
	FLAG(wrap, "a register allocation may wrap round its file"),
	WORD("cu_order", cu_order, "fill|rotate|random", CHOOSE_ROTATE, "choice of CU"),
	WORD("se_order", strict_ses, "any|strict", 0,
	     "strict deals groups to SEs in turn, and stalls on a full one"),
	WORD("simd_order", simd_order, "first|rotate|random", CHOOSE_ROTATE, "choice of SIMD"),
	WORD("wave_launch", staggered, "together|staggered", 0,
	     "staggered waves get their registers one by one"),
	NUMBER(stagger_cycles, 128, 1, MAX_CYCLES, "between staggered waves"),
	WORD("overlap", overlap, "ordered|interleaved|never", OVERLAP_ORDERED,
	     "how two dispatches of one queue overlap"),
	WORD("base_units", base_units, "assumed|halved|doubled", UNITS_ASSUMED,
	     "units of the base fields of GPR_ALLOC and LDS_ALLOC"),
	WORD("specials", specials_in_slot, "top|slot", 0,
	     "slot: flat_scratch, xnack_mask and m0 outlive a wave in its slot, not in its SGPRs"),
	WORD("launch_v0", launch_all_lanes, "active|all", 0, "lanes of v0 that a launch writes"),
	NUMBER(launch_sgprs, 0, 0, 16, "SGPRs that a launch zeroes beyond those asked for"),
	FLAG(force_trap, "waves get a trap handler's SGPRs although TRAP_PRESENT is 0"),
	FLAG(firmware_priv, "firmware launches its cleaner privileged"),
	WORD("xcc_id", xcc_id_per_partition, "physical|partition", 0, "what XCC_ID counts in"),
	WORD("issue", issue, "oldest|rotate|random", CHOOSE_FIRST, "choice among ready waves"),
	NUMBER(launch_jitter, 0, 0, MAX_CYCLES, "most random cycles after each group's launch"),
	NUMBER(memory_jitter, 0, 0, MAX_CYCLES, "most random cycles added to a memory access"),
	WORD("power_down", power_down, "never|idle|delay", POWER_DOWN_NEVER,
	     "an XCC with no job loses its contents: at once, or after power_down_ms"),
	NUMBER(power_down_ms, 100, 0, 3600000, "of real time"),
	FLAG(reset_erases, "a GPU reset zeroes the files"),

	HEADING("Assumed figures of the cycle model"),
	WORD("timing", timing, "default|low|high", TIMING_DEFAULT,
	     "sets all of these; a later word may change one"),
	FIGURE(mov_b64_cycles, 4, 4, 8, "v_mov_b64"),
	FIGURE(branch_cycles, 20, 4, 20, "a taken branch"),
	FIGURE(getreg_cycles, 4, 4, 16, "s_getreg"),
	FIGURE(scalar_x16_cycles, 16, 16, 24, "issue of a 16-dword scalar load"),
	FIGURE(scalar_latency, 200, 0, 600, "scalar memory"),
	FIGURE(vector_latency, 400, 0, 1200, "vector memory"),
	FIGURE(lds_latency, 0, 0, 64, "LDS, beyond its issue"),
	FIGURE(launch_cycles, 0, 0, 4, "an SE's time to launch one wave"),
	FIGURE(dispatch_cycles, 0, 0, 200, "from a dispatch packet to its first wave"),
	FIGURE(fetch_cycles, 0, 0, 16, "first fetch of each 64 bytes of a kernel"),

	HEADING("Other silicon"),
	NUMBER(vgpr_rows, SIMD_VGPR_ROWS, 64, 1024, "of a SIMD", FIXED),
	NUMBER(sgpr_cells, SIMD_SGPRS, 128, 2048, "of a SIMD", FIXED),
	NUMBER(lds_bytes, CU_LDS_BYTES, 4096, 262144, "of a CU", FIXED),
	NUMBER(vgpr_granule, 8, 8, 64, "rows", FIXED),
	NUMBER(sgpr_granule, 16, 8, 64, "cells", FIXED),
	NUMBER(lds_granule, 512, 256, 8192, "bytes", FIXED),
	NUMBER(wave_slots, 8, 1, 10, "of a SIMD", FIXED),
	WORD("harvest", harvest, "even|ses|xccs", HARVEST_EVEN,
	     "ses: one SE bears the loss; xccs: XCCs have one CU more and less in turn", FIXED),
	WORD("moved_fields", moved_fields, "none|hw_id|gpr_alloc|lds_alloc|xcc_id", MOVED_NONE,
	     "that register's fields lie elsewhere"),
	NUMBER(resident_groups, 0, 0, 0xffff, "most groups on an XCC at once; 0 for no limit"),
	WORD("launch_zeroes", launch_zeroes, "none|registers|all", ZEROES_NONE,
	     "a launch zeroes the wave's registers, or its LDS too"),

	HEADING("Faults"),
	FLAG(hang, "shaders stand still, so no job with a dispatch ends"),
	NUMBER(hang_after, 0, 0, ~0U, "sets hang at the Nth dispatch from now"),
	NUMBER(skip_cu, OPTION_UNSET, 0, MAX_CUS - 1, "this CU of each XCC gets no group"),
	NUMBER(skip_xcc, OPTION_UNSET, 0, NUM_XCCS - 1, "dispatches there end without running"),
	NUMBER(skip_dispatch, 0, 0, ~0U, "the Nth dispatch from now ends without running"),
	NUMBER(lose_interrupts, 0, 0, ~0U, "the next N end-of-pipe interrupts are lost"),
	FLAG(dummy_page, "a wave's load or store that faults goes to a dummy page"),
};

#define options_end (options + ARRAY_SIZE(options))

struct options opt;

static u32 *value_of(struct options *set, const struct option *option)
{
	return (void *)set + option->offset;
}

void options_reset(void)
{
	memset(&opt, 0, sizeof(opt));
	for (const struct option *option = options; option < options_end; option++)
		if (option->kind != HEADING && option->kind != CODE_FILE)
			*value_of(&opt, option) = option->initial;
	random_restart();
}

static __attribute__((format(printf, 1, 2))) const char *complain(const char *format, ...)
{
	static char text[200];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	return text;
}

/* The word at @index of a list, and its length; or NULL. */
static const char *nth_word(const char *words, u32 index, int *length)
{
	for (;; words += *length + 1) {
		*length = strcspn(words, "|");
		if (!index--)
			return words;
		if (!words[*length])
			return NULL;
	}
}

static const char *parse_word(const struct option *option, const char *text, u32 *value)
{
	const char *word;
	int length;

	for (*value = 0; (word = nth_word(option->words, *value, &length)); ++*value)
		if (!strncmp(word, text, length) && !text[length])
			return NULL;
	return complain("%s=%s: want %s", option->key, text, option->words);
}

static const char *parse_number(const struct option *option, const char *text, u32 *value)
{
	char *end;
	u64 number = strtoull(text, &end, strncmp(text, "0x", 2) ? 10 : 16);

	*value = number;
	if (option->initial == OPTION_UNSET && !strcmp(text, "unset"))
		*value = OPTION_UNSET;
	else if (*end || end == text || number < option->least || number > option->most)
		return complain("%s=%s: want %u to %u", option->key, text, option->least,
				option->most);
	return NULL;
}

static const char *read_cleaner(struct options *set, const char *path)
{
	size_t bytes;
	bool too_long;
	FILE *file;

	memset(set->cleaner, 0, sizeof(set->cleaner));
	set->cleaner_dwords = 0;
	if (!*path)
		return NULL;
	file = fopen(path, "re");
	if (!file)
		return complain("cleaner=%s: %s", path, strerror(errno));
	bytes = fread(set->cleaner, 1, sizeof(set->cleaner), file);
	too_long = fgetc(file) != EOF;
	fclose(file);
	if (!bytes || bytes % 4 || too_long)
		return complain("cleaner=%s: want 1 to %d whole dwords", path, MAX_CLEANER_DWORDS);
	set->cleaner_dwords = bytes / 4;
	return NULL;
}

static void set_figures(struct options *set)
{
	for (const struct option *option = options; option < options_end; option++) {
		const u32 settings[] = { option->initial, option->low, option->high };

		if (option->kind == FIGURE)
			*value_of(set, option) = settings[set->timing];
	}
}

static const char *apply_word(struct options *set, char *word, bool running)
{
	const char *key = strsep(&word, "="), *error;
	const struct option *option = options;
	u32 value;

	while (option < options_end && (!option->key || strcmp(option->key, key)))
		option++;
	if (option == options_end)
		return complain("unknown option %s; mi300x --help lists them", key);
	if (!word)
		return complain("%s: want %s=VALUE", key, key);
	if (option->kind == CODE_FILE)
		return read_cleaner(set, word);

	error = (option->kind == WORD ? parse_word : parse_number)(option, word, &value);
	if (error)
		return error;
	if (running && option->fixed && value != *value_of(set, option))
		return complain("%s cannot change on a running GPU", key);
	*value_of(set, option) = value;
	if (option->offset == AT(timing))
		set_figures(set);
	return NULL;
}

static const char *check_together(const struct options *set)
{
	const u32 sizes[] = { set->vgpr_rows * WAVE_LANES, set->sgpr_cells, set->lds_bytes / 4 };

	if (NUM_XCCS % set->xccs)
		return "xccs: want 1, 2, 4 or 8";
	if (set->vgpr_granule % 8 || set->sgpr_granule % 8 || set->lds_granule % 256)
		return "a granule must be a multiple of 8 registers, or of 256 bytes";
	if (set->vgpr_rows % 8 || set->sgpr_cells % 8 || set->lds_bytes % 256)
		return "a file must be a multiple of 8 registers, or of 256 bytes";
	if (set->sgpr_cells / set->sgpr_granule > MAX_GRANULES ||
	    set->lds_bytes / set->lds_granule > MAX_GRANULES)
		return "a file may have 128 granules at most";
	if (set->wrap && (set->vgpr_rows != SIMD_VGPR_ROWS || set->sgpr_cells != SIMD_SGPRS ||
			  set->vgpr_granule != 8 || set->sgpr_granule != 16))
		return "wrap needs register files of the usual size and granule";
	if (set->harvest == HARVEST_XCCS && (set->cus == NUM_SES || set->cus == MAX_CUS))
		return "harvest=xccs needs room for one CU more and less";
	if (set->sticky < SIM_FILES && set->sticky_cell != OPTION_UNSET &&
	    set->sticky_cell >= sizes[set->sticky])
		return "sticky_cell lies beyond its file";
	return NULL;
}

const char *options_apply(const char *words, bool running)
{
	char *copy = strcpy(zalloc(strlen(words) + 1), words), *rest = copy, *word;
	struct options set = opt;
	const char *error = NULL;
	bool reseed = false;

	while (!error && (word = strsep(&rest, " "))) {
		reseed |= !strncmp(word, "seed=", 5);
		if (*word)
			error = apply_word(&set, word, running);
	}
	free(copy);
	error = error ?: check_together(&set);
	if (error)
		return error;
	opt = set;
	if (reseed || !running)
		random_restart();
	return NULL;
}

void options_from_argv(char **words)
{
	const char *error = NULL;

	while (!error && *words)
		error = apply_word(&opt, *words++, false);
	error = error ?: check_together(&opt);
	if (error)
		fatal("%s", error);
	random_restart();
}

static void print_values(FILE *out, const struct option *option)
{
	const char *word;
	int length;

	switch (option->kind) {
	case WORD:
		word = nth_word(option->words, option->initial, &length);
		fprintf(out, "%s (default %.*s)", option->words, length, word);
		break;
	case FIGURE:
		fprintf(out, "CYCLES (default %u, low %u, high %u)", option->initial, option->low,
			option->high);
		break;
	case CODE_FILE:
		fprintf(out, "FILE");
		break;
	default:
		fprintf(out, "%u..%u", option->least, option->most);
		if (option->initial == OPTION_UNSET)
			fprintf(out, "|unset (default unset)");
		else
			fprintf(out, " (default %u)", option->initial);
	}
}

void options_help(FILE *out)
{
	for (const struct option *option = options; option < options_end; option++) {
		if (option->kind == HEADING) {
			fprintf(out, "\n%s:\n", option->help);
			continue;
		}
		fprintf(out, "  %s=", option->key);
		print_values(out, option);
		fprintf(out, "%s\n      %s\n", option->fixed ? ", at start only" : "",
			option->help);
	}
}
