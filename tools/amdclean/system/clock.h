/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Monotonic time, in nanoseconds. */
#ifndef CLOCK_H
#define CLOCK_H

#include "base.h"

#define MILLISECOND 1000000ULL
#define SECOND	    1000000000ULL

u64 clock_now(void);
/* Zero once @deadline has passed. */
u64 clock_until(u64 deadline);
void clock_sleep(u64 duration);

#endif
