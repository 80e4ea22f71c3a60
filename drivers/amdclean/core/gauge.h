/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/**
 * DOC: The gauge
 *
 * Receipts show that the files are as large as we think, but not that they are no larger. So fill
 * a file to the brim, and launch one more wave: it must have to wait.
 */
#ifndef AMDCLEAN_GAUGE_H
#define AMDCLEAN_GAUGE_H

#include "runner.h"

/*
 * One job, after a task whose receipts have shown the CUs. Its waves zero the registers that they
 * use. Returns -EPROTO if a CU has more registers, LDS or wave slots than gfx942.h says.
 */
int amdclean_gauge(struct amdclean_runner *runner);

#endif
