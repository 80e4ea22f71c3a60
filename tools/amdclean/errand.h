/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The commands that put a worker on each partition. */
#ifndef ERRAND_H
#define ERRAND_H

#include "output/report.h"

/**
 * struct errand - one such command
 * @figures_bytes: room that each assignment needs besides its outcome
 * @prepare: runs in the parent, before the workers start
 * @work: runs in each worker; the command succeeds if all set the verdict to clean
 * @print: runs in the parent, at the end
 */
struct errand {
	size_t figures_bytes;
	void (*prepare)(struct assignment *assignments, u32 count);
	worker_fn *work;
	void (*print)(const struct results *results);
};

extern const struct errand bench_errand;
extern const struct errand dossier_errand;

#endif
