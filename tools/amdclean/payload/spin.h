/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Holds every CU for a while: a tenant that is in the way. */
#ifndef PAYLOAD_SPIN_H
#define PAYLOAD_SPIN_H

#include "stage.h"

#define SPIN_DEFAULT_COUNT 10000
/* A tenth of a second at 28 cycles a count and 2.1 GHz; amdgpu may allow a job only two. */
#define SPIN_MAX_COUNT 7000000

/* Leaves @stage clear. */
int spin(struct stage *stage, u32 count);

#endif
