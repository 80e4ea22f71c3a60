/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/**
 * DOC: Jobs that outlive their file
 *
 * Closing a render node does not wait for its jobs. But each job adds its fence to the reservation
 * object of the file's page tables, and a buffer that is always valid in that address space shares
 * that object. So one such buffer, the witness, tells when all of a file's jobs have ended.
 */
#ifndef AMDCLEAN_FENCES_H
#define AMDCLEAN_FENCES_H

#include <drm/drm_device.h>
#include <drm/drm_file.h>
#include <drm/drm_gem.h>

/* Returns a reference, for drm_gem_object_put(), or an error pointer. */
struct drm_gem_object *amdclean_witness_create(struct drm_file *file);
/* The witness of some open file that has a job on node @minor, NULL, or an error pointer. */
struct drm_gem_object *amdclean_find_busy_buffer(struct drm_device *device, u32 minor);

bool amdclean_buffer_idle(struct drm_gem_object *buffer);
/* Returns when @buffer is idle, or after a moment. */
void amdclean_buffer_wait(struct drm_gem_object *buffer);

#endif
