/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What core/ needs from its host: an open partition, two buffers, and amdgpu's job calls. */
#ifndef AMDCLEAN_GPU_H
#define AMDCLEAN_GPU_H

#include "base.h"

#define AMDCLEAN_MAX_XCCS	   8
#define AMDCLEAN_MAX_RINGS_PER_XCC 8
#define AMDCLEAN_MAX_JOBS	   (AMDCLEAN_MAX_XCCS * AMDCLEAN_MAX_RINGS_PER_XCC)

/* One submission. @context is the host's handle; @entity goes into the ioctl's "ring". */
struct amdclean_job {
	u64 context;
	u32 entity;
	u64 sequence;
};

struct amdclean_gpu;

/* Each returns 0 or a negative errno, and may sleep. */
struct amdclean_gpu_ops {
	/* The CPU only ever writes the program buffer, and only ever reads the receipts. */
	int (*write_program)(struct amdclean_gpu *gpu, u32 offset, const void *from, u32 bytes);
	int (*read_receipts)(struct amdclean_gpu *gpu, u32 offset, void *to, u32 bytes);

	int (*context_create)(struct amdclean_gpu *gpu, u64 *context);
	void (*context_free)(struct amdclean_gpu *gpu, u64 context);
	/* Queues one compute IB and sets @job->sequence. */
	int (*submit)(struct amdclean_gpu *gpu, struct amdclean_job *job, u64 ib_va, u32 dwords);
	/* Waits for all of at most AMDCLEAN_MAX_JOBS, up to the host's deadline (-ETIMEDOUT). */
	int (*wait)(struct amdclean_gpu *gpu, const struct amdclean_job *jobs, u32 count);
};

/**
 * struct amdclean_gpu - an open partition; the host embeds it and fills every field
 * @ops: the host's calls
 * @xccs: XCCs of the partition
 * @cus: active CUs of the whole partition, from KFD's topology
 * @rings_per_xcc: amdgpu's num_kcq
 * @rsrc2: bits of COMPUTE_PGM_RSRC2 that every launch on these queues needs
 * @max_rounds: of a task, if fewer than AMDCLEAN_MAX_ROUNDS are wanted; else 0
 * @first_partition: it has the GPU's first XCC
 * @keeps_rings: the host will clean again, so keep what makes that one job an XCC; see walk.h
 * @program_va: code, packets and counters; best in VRAM, mapped read, write and execute
 * @receipts_va: what the waves report; zeroed, cached GTT, mapped read and write
 * @nonce: tells this round's receipts from older ones; any value will do at first
 */
struct amdclean_gpu {
	const struct amdclean_gpu_ops *ops;
	u32 xccs;
	u32 cus;
	u32 rings_per_xcc;
	u32 rsrc2;
	u32 max_rounds;
	bool first_partition;
	bool keeps_rings;
	u64 program_va;
	u64 receipts_va;
	u32 nonce;
};

/* Buffer sizes that suit every user of core/. */
#define AMDCLEAN_PROGRAM_BYTES(xccs)  ((xccs) * 0x10000U)
#define AMDCLEAN_RECEIPTS_BYTES(xccs) ((xccs) * 0x40000U)

#endif
