/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A partition opened through libdrm, as core/ wants it. */
#ifndef DRM_H
#define DRM_H

#include <amdgpu.h>

#include "gpu.h"
#include "topology.h"

struct drm_buffer {
	amdgpu_bo_handle bo;
	amdgpu_va_handle range;
	u64 va;
	u64 bytes;
	void *cpu;
};

struct drm_gpu {
	struct amdclean_gpu gpu;
	const struct partition *partition;
	struct failure *failure;
	amdgpu_device_handle device;
	struct drm_buffer program;
	struct drm_buffer receipts;
	bool jobs_in_flight;
};

/*
 * libdrm may take two partitions for one device, so a process opens at most one, once; its exit
 * closes it. Waits have no deadline: the caller's parent ends a process that overruns.
 * The guards are checked around each round of jobs, and their refusal lands in @failure.
 */
int drm_open(struct drm_gpu *drm, const struct partition *partition, struct failure *failure);

/* For another way to submit: drm_open() without buffers or calls, and the calls that it can share. */
int drm_open_device(struct drm_gpu *drm, const struct partition *partition,
		    struct failure *failure);
int drm_write_program(struct amdclean_gpu *gpu, u32 offset, const void *from, u32 bytes);
int drm_read_receipts(struct amdclean_gpu *gpu, u32 offset, void *to, u32 bytes);

/* Mapped for the CPU and the GPU. @domains is AMDGPU_GEM_DOMAIN_*; only GTT comes zeroed. */
int drm_buffer_new(struct drm_gpu *drm, u32 domains, u64 bytes, struct drm_buffer *buffer);
void drm_buffer_free(struct drm_buffer *buffer);

/* Returns a descriptor of the render node, or -1. */
int drm_open_node(const struct partition *partition, struct failure *failure);
/* Any kind of reset of @fd's GPU between these two makes the second return -ECANCELED. */
int drm_watch_resets(int fd, u32 *watch);
int drm_check_resets(int fd, u32 watch);

#endif
