// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <drm/amdgpu_drm.h>
#include <drm/drm_drv.h>
#include <drm/drm_ioctl.h>

#include "witness.h"

struct drm_gem_object *amdclean_witness_create(struct drm_file *file)
{
	struct drm_device *device = file->minor->dev;
	union drm_amdgpu_gem_create args = {
		.in.bo_size = PAGE_SIZE,
		.in.domains = AMDGPU_GEM_DOMAIN_GTT,
		.in.domain_flags = AMDGPU_GEM_CREATE_VM_ALWAYS_VALID,
	};
	struct drm_gem_object *witness;
	int err;

	err = device->driver->ioctls[DRM_AMDGPU_GEM_CREATE].func(device, &args, file);
	if (err)
		return ERR_PTR(err);
	witness = drm_gem_object_lookup(file, args.out.handle);
	drm_gem_handle_delete(file, args.out.handle);

	/* Another thread can put a buffer of its choice behind the handle. */
	if (witness && witness->resv != &witness->_resv && !witness->import_attach)
		return witness;
	if (witness)
		drm_gem_object_put(witness);
	return ERR_PTR(-EINVAL);
}

static int note_jobs_of(struct amdclean_jobs *jobs, struct drm_file *file)
{
	struct drm_gem_object *witness = amdclean_witness_create(file);
	int err;

	if (IS_ERR(witness))
		return PTR_ERR(witness);
	err = amdclean_jobs_note(jobs, witness->resv);
	drm_gem_object_put(witness);
	return err;
}

int amdclean_witness_open_files(struct amdclean_jobs *jobs, struct drm_device *device, u32 minor)
{
	struct drm_file *file;
	int err = 0;

	/* The driver picks the partition for a job on a primary node. */
	mutex_lock(&device->filelist_mutex);
	list_for_each_entry(file, &device->filelist, lhead)
		if (!err && (!drm_is_render_client(file) || file->minor->index == minor))
			err = note_jobs_of(jobs, file);
	mutex_unlock(&device->filelist_mutex);
	return err;
}
