/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What a clean or a verification of one partition came to. */
#ifndef OUTCOME_H
#define OUTCOME_H

#include "coverage.h"
#include "system/failure.h"

/* Zero is doubt, so an outcome that nobody finished claims nothing. */
enum verdict {
	VERDICT_UNKNOWN,
	VERDICT_CLEAN,
	VERDICT_RESIDUE,
};

enum cleaner {
	CLEANER_NONE,
	CLEANER_MODULE,
	CLEANER_ISOLATION,
	CLEANER_DIRECT,
	CLEANER_DRIVER,
};

/* All in bytes. */
struct file_figures {
	u64 bytes;
	u64 covered;
	u64 control;
	u64 residue;
	u64 payload;
};

struct cu_verdict {
	u8 xcc;
	u8 se;
	u8 cu;
	u8 verdict;
};

/**
 * struct outcome - lies in memory that a partition's processes share
 * @verdict: set last, once all else is
 * @cleaner: what was tested, or what cleaned
 * @doing: a word or two on the work in hand
 * @failure: why the verdict is unknown
 * @file: the figures
 * @slot_residue: bytes of canaries in m0 and its kin
 * @rounds: of a clean
 * @jobs: of a clean
 * @cus: entries of @cu
 * @cu: the CUs that the probe saw
 */
struct outcome {
	enum verdict verdict;
	enum cleaner cleaner;
	const char *doing;
	struct failure failure;
	struct file_figures file[AMDCLEAN_FILES];
	u64 slot_residue;
	u32 rounds;
	u32 jobs;
	u32 cus;
	struct cu_verdict cu[AMDCLEAN_MAX_CUS];
};

void outcome_init(struct outcome *outcome, u32 cus);
/* Residue outranks unknown, which outranks clean. */
enum verdict verdict_of_both(enum verdict one, enum verdict other);
int verdict_exit_status(enum verdict verdict);

const char *verdict_name(enum verdict verdict);
const char *cleaner_name(enum cleaner cleaner);
const char *file_name(enum amdclean_file file);

#endif
