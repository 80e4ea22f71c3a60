// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <time.h>

#include "clock.h"

u64 clock_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * SECOND + now.tv_nsec;
}

u64 clock_until(u64 deadline)
{
	u64 now = clock_now();

	return now < deadline ? deadline - now : 0;
}

void clock_sleep(u64 duration)
{
	struct timespec left = { duration / SECOND, duration % SECOND };

	while (nanosleep(&left, &left) && errno == EINTR)
		;
}
