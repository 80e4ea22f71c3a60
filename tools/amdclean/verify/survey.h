/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Planting canaries in every cell of a partition, and looking at what the cells hold. */
#ifndef SURVEY_H
#define SURVEY_H

#include "coverage.h"

/* Cells that hold a canary, and cells that hold data of any kind, canaries included. */
struct tally {
	u32 canaries;
	u32 data;
};

/**
 * struct cu_findings - what the probe saw on one CU
 * @file: all but the VGPRs' row 0
 * @row_0: some chips may overwrite this row at every launch; all overwrite its lane 0
 * @slot_canaries: in m0 and its kin, on a chip that keeps those in the wave slot
 * @unsteady: two readings of an SGPR differed, so something besides the probe wrote it
 */
struct cu_findings {
	struct tally file[AMDCLEAN_FILES];
	struct tally row_0;
	u32 slot_canaries;
	bool unsteady;
};

/* @cu is indexed like @coverage.cu. */
struct findings {
	struct amdclean_coverage coverage;
	struct cu_findings cu[AMDCLEAN_MAX_CUS];
};

/*
 * Both return 0 or an error of amdclean_clean(). A gap is no error: the coverage shows it.
 * The canaries follow from @seed, which should be fresh and random for each planting.
 */
int survey_plant(struct amdclean_gpu *gpu, u32 seed, struct amdclean_coverage *planted);
int survey_probe(struct amdclean_gpu *gpu, u32 seed, struct findings *findings);

/* core/'s gauge. Only once there is room may a partition be planted or probed. */
int survey_gauge_room(struct amdclean_gpu *gpu, const char **lacking);
int survey_gauge_brim(struct amdclean_gpu *gpu, const struct amdclean_coverage *seen);

#endif
