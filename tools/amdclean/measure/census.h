/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Measures the rules of silicon that amdclean assumes. It keeps places and counts, never data. */
#ifndef CENSUS_H
#define CENSUS_H

#include "gpu.h"
#include "system/failure.h"

#define CENSUS_MAX_RULES 32

struct rule {
	const char *name;
	const char *assumed;
	char measured[768];
	bool holds;
};

struct census {
	u32 count;
	struct rule rules[CENSUS_MAX_RULES];
};

/* Adds a rule. Its measurement grows by rule_add(). */
struct rule *census_rule(struct census *census, const char *name, const char *assumed, bool holds);
void rule_add(struct rule *rule, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Where the waves of one clean ran, from their raw receipts. */
int census_placement(struct census *census, struct amdclean_gpu *gpu, struct failure *failure);
/* What a launch overwrites, and what survives it. Leaves the canaries of @seed planted. */
int census_launch(struct census *census, struct amdclean_gpu *gpu, u32 seed,
		  struct failure *failure);
/* In the next process: whether those canaries are still there. @cleaned if they should not be. */
int census_survival(struct census *census, struct amdclean_gpu *gpu, u32 seed, bool cleaned,
		    struct failure *failure);

#endif
