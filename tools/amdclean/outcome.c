// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "outcome.h"

static const struct {
	const char *name;
	int exit_status;
	int rank;
} verdicts[] = {
	[VERDICT_CLEAN] = { "clean", 0, 0 },
	[VERDICT_UNKNOWN] = { "unknown", 2, 1 },
	[VERDICT_RESIDUE] = { "residue", 1, 2 },
};

void outcome_init(struct outcome *outcome, u32 cus)
{
	*outcome = (struct outcome){ .doing = "working" };
	for (enum amdclean_file file = 0; file < AMDCLEAN_FILES; file++)
		outcome->file[file].bytes = (u64)cus * amdclean_file_bytes_per_cu(file);
}

enum verdict verdict_of_both(enum verdict one, enum verdict other)
{
	return verdicts[one].rank > verdicts[other].rank ? one : other;
}

int verdict_exit_status(enum verdict verdict)
{
	return verdicts[verdict].exit_status;
}

const char *verdict_name(enum verdict verdict)
{
	return verdicts[verdict].name;
}

const char *cleaner_name(enum cleaner cleaner)
{
	static const char *const names[] = {
		[CLEANER_NONE] = "none",	   [CLEANER_MODULE] = "module",
		[CLEANER_ISOLATION] = "isolation", [CLEANER_DIRECT] = "direct",
		[CLEANER_DRIVER] = "driver",
	};

	return names[cleaner];
}

const char *file_name(enum amdclean_file file)
{
	static const char *const names[] = {
		[AMDCLEAN_VGPR] = "vgpr",
		[AMDCLEAN_SGPR] = "sgpr",
		[AMDCLEAN_LDS] = "lds",
	};

	return names[file];
}
