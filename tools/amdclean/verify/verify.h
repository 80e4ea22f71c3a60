/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/**
 * DOC: A verification
 *
 * Can the next process read what the last one left? One process fills the partition and leaves,
 * the cleaner gets its turn, and another process probes. This is the order of those steps and what
 * follows from them; processes and devices are the host's.
 */
#ifndef VERIFY_H
#define VERIFY_H

#include "evidence.h"

struct verification;

typedef int step_fn(struct verification *verification, struct amdclean_gpu *gpu);

/**
 * struct verify_ops - the host's side. Each returns 0, or -1 with the outcome's failure set
 * @step: runs @step in a new process that has the partition open, and waits for its exit
 * @leaving: called last in the first process of a round
 * @clean: gives any cleaner but ours its turn
 * @arrived: called last in the next process; fails if something else came in between
 * @payload: runs the payload to its end, called in a step; NULL if there is none
 */
struct verify_ops {
	int (*step)(struct verification *verification, step_fn *step);
	int (*leaving)(struct verification *verification, struct amdclean_gpu *gpu);
	int (*clean)(struct verification *verification);
	int (*arrived)(struct verification *verification, struct amdclean_gpu *gpu);
	int (*payload)(struct verification *verification, struct amdclean_gpu *gpu);
};

/**
 * struct verification - lies in memory that the steps share
 * @ops: set by the host
 * @outcome: set by the host, with its cleaner named
 * @seed: set by the host, at random
 * @round: the evidence that the steps are adding to
 * @canaries: of the round that tests the cleaner
 * @other: of the rehearsal, and then of the payload
 */
struct verification {
	const struct verify_ops *ops;
	struct outcome *outcome;
	u32 seed;
	struct evidence *round;
	struct evidence canaries;
	struct evidence other;
};

/* Fills in all of the outcome but its verdict. */
enum verdict verify(struct verification *verification);

#endif
