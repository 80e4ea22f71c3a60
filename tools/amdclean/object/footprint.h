/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The most that a kernel can leave behind: all that its waves hold while they run. */
#ifndef OBJECT_FOOTPRINT_H
#define OBJECT_FOOTPRINT_H

#include "object.h"

struct state_bytes {
	u64 vgpr;
	u64 sgpr;
	u64 lds;
};

/**
 * struct footprint - with workgroups of the largest size that the metadata allows
 * @threads: that size; one wave, if the metadata is silent
 * @groups: that fit on a CU at once
 * @group: what one holds
 * @cu: what they hold together
 */
struct footprint {
	u32 threads;
	u32 groups;
	struct state_bytes group;
	struct state_bytes cu;
};

/* @kernel has a descriptor. LDS that is sized at the launch is not counted. */
struct footprint kernel_footprint(const struct kernel *kernel, const struct family *family);

#endif
