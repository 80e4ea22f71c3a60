// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <drm/amdgpu_drm.h>
#include <drm/drm_drv.h>
#include <drm/drm_ioctl.h>

#include "compat.h"
#include "fences.h"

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

bool amdclean_buffer_idle(struct drm_gem_object *buffer)
{
	return dma_resv_test_signaled(buffer->resv, JOB_FENCES);
}

void amdclean_buffer_wait(struct drm_gem_object *buffer)
{
	dma_resv_wait_timeout(buffer->resv, JOB_FENCES, true, HZ / 4);
}

/* A job need not list any of its file's own buffers, so only a witness can tell. */
static struct drm_gem_object *busy_buffer_of(struct drm_file *file)
{
	struct drm_gem_object *witness = amdclean_witness_create(file);

	if (IS_ERR(witness) || !amdclean_buffer_idle(witness))
		return witness;
	drm_gem_object_put(witness);
	return NULL;
}

struct drm_gem_object *amdclean_find_busy_buffer(struct drm_device *device, u32 minor)
{
	struct drm_gem_object *buffer = NULL;
	struct drm_file *file;

	/* The driver picks the partition for a job on a primary node. */
	mutex_lock(&device->filelist_mutex);
	list_for_each_entry(file, &device->filelist, lhead)
		if (!buffer && (!drm_is_render_client(file) || file->minor->index == minor))
			buffer = busy_buffer_of(file);
	mutex_unlock(&device->filelist_mutex);
	return buffer;
}
