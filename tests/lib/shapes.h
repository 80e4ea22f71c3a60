/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Seeded convolutions, for the simulator alone and for the rig. */
#ifndef SHAPES_H
#define SHAPES_H

#include "payload/convolve.h"

#define SHAPES 50

/* Seeds 1 to SHAPES have every feature that the kernel has; tests/host/payloads.c checks that. */
struct trial seeded_trial(const struct convolver *convolver, u32 seed);
/* Runs those, and prints a line of TAP comment. Returns how many matched the reference. */
u32 run_seeded_trials(struct stage *stage, const struct convolver *convolver);

#endif
