/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/**
 * DOC: Jobs that outlive their file
 *
 * Closing a render node does not wait for its jobs. But each job adds its fence to the reservation
 * object of the file's page tables, and a buffer that is always valid in that address space shares
 * that object. So one such buffer, the witness, shows a file's jobs, even after the close.
 */
#ifndef AMDCLEAN_WITNESS_H
#define AMDCLEAN_WITNESS_H

#include <drm/drm_device.h>
#include <drm/drm_file.h>
#include <drm/drm_gem.h>

#include "jobs.h"

/* Returns a reference, for drm_gem_object_put(), or an error pointer. */
struct drm_gem_object *amdclean_witness_create(struct drm_file *file);
/* Notes the jobs that @device's open files may have on node @minor. */
int amdclean_witness_open_files(struct amdclean_jobs *jobs, struct drm_device *device, u32 minor);

#endif
