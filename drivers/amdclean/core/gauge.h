/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/**
 * DOC: The gauge
 *
 * It measures a CU by how many waves are resident at once, and takes all CUs to be alike. Its waves
 * zero the registers that they use, and so spoil canaries.
 *
 * A workgroup that does not fit on a CU waits until the driver resets the GPU. So before any task,
 * small workgroups must show that there is room.
 *
 * Receipts show that the files are as large as we think, but not that they are no larger. So after
 * a task, fill a file to the brim and launch one more wave: it must have to wait.
 */
#ifndef AMDCLEAN_GAUGE_H
#define AMDCLEAN_GAUGE_H

#include "runner.h"

#define AMDCLEAN_GAUGE_ROOM_JOBS 4

/* Returns -ERANGE, and names what is @lacking, unless a workgroup of every shape fits on a CU. */
int amdclean_gauge_room(struct amdclean_runner *runner, const char **lacking);

/*
 * One job, after a task whose receipts have shown the CUs. Returns -EPROTO if a CU has more
 * registers, LDS or wave slots than gfx942.h says.
 */
int amdclean_gauge_brim(struct amdclean_runner *runner);

#endif
