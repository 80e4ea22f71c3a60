/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A partition opened through KFD queues, as ROCm's jobs open it. */
#ifndef KFD_H
#define KFD_H

#include "drm.h"

/* In place of drm_open(), under the same rules. It makes no libdrm job. */
int kfd_open(struct drm_gpu *drm, const struct partition *partition, struct failure *failure);

#endif
