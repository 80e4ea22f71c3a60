// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <amdgpu_drm.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>
#include <xf86drm.h>

#include "drm.h"
#include "guard.h"
#include "select.h"
#include "system/sysfs.h"

#define PAGE_BYTES 4096

static struct drm_gpu *to_drm(struct amdclean_gpu *gpu)
{
	return container_of(gpu, struct drm_gpu, gpu);
}

static amdgpu_context_handle to_context(u64 context)
{
	return (amdgpu_context_handle)(uintptr_t)context;
}

int drm_write_program(struct amdclean_gpu *gpu, u32 offset, const void *from, u32 bytes)
{
	const struct drm_buffer *program = &to_drm(gpu)->program;

	if ((u64)offset + bytes > program->bytes)
		return -E2BIG;
	memcpy((char *)program->cpu + offset, from, bytes);
	return 0;
}

int drm_read_receipts(struct amdclean_gpu *gpu, u32 offset, void *to, u32 bytes)
{
	const struct drm_buffer *receipts = &to_drm(gpu)->receipts;

	if ((u64)offset + bytes > receipts->bytes)
		return -E2BIG;
	memcpy(to, (char *)receipts->cpu + offset, bytes);
	return 0;
}

static int context_create(struct amdclean_gpu *gpu, u64 *context)
{
	amdgpu_context_handle handle = NULL;
	int err = amdgpu_cs_ctx_create(to_drm(gpu)->device, &handle);

	*context = (uintptr_t)handle;
	return err;
}

static void context_free(struct amdclean_gpu *gpu, u64 context)
{
	amdgpu_cs_ctx_free(to_context(context));
}

static int submit(struct amdclean_gpu *gpu, struct amdclean_job *job, u64 ib_va, u32 dwords)
{
	struct amdgpu_cs_ib_info ib = {
		.flags = AMDGPU_IB_FLAG_EMIT_MEM_SYNC,
		.ib_mc_address = ib_va,
		.size = dwords,
	};
	struct amdgpu_cs_request request = {
		.ip_type = AMDGPU_HW_IP_COMPUTE,
		.ring = job->entity,
		.number_of_ibs = 1,
		.ibs = &ib,
	};
	struct drm_gpu *drm = to_drm(gpu);
	int err;

	if (!drm->jobs_in_flight && (guard_idle(drm->partition, drm->failure) ||
				     guard_isolation(drm->partition, drm->failure)))
		return -EBUSY;
	drm->jobs_in_flight = true;

	err = amdgpu_cs_submit(to_context(job->context), 0, &request, 1);
	job->sequence = request.seq_no;
	return err;
}

static int wait_for_jobs(struct amdclean_gpu *gpu, const struct amdclean_job *jobs, u32 count)
{
	struct amdgpu_cs_fence fences[AMDCLEAN_MAX_JOBS];
	struct drm_gpu *drm = to_drm(gpu);
	u32 done = 0;
	int err;

	for (u32 i = 0; i < count; i++)
		fences[i] = (struct amdgpu_cs_fence){
			.context = to_context(jobs[i].context),
			.ip_type = AMDGPU_HW_IP_COMPUTE,
			.ring = jobs[i].entity,
			.fence = jobs[i].sequence,
		};
	err = amdgpu_cs_wait_fences(fences, count, true, AMDGPU_TIMEOUT_INFINITE, &done, NULL);
	drm->jobs_in_flight = false;
	if (err || !done)
		return err ?: -ETIMEDOUT;
	/* Whoever came meanwhile may have written behind our waves. */
	return guard_idle(drm->partition, drm->failure) ? -EBUSY : 0;
}

static const struct amdclean_gpu_ops drm_ops = {
	.write_program = drm_write_program,
	.read_receipts = drm_read_receipts,
	.context_create = context_create,
	.context_free = context_free,
	.submit = submit,
	.wait = wait_for_jobs,
};

int drm_buffer_new(struct drm_gpu *drm, u32 domains, u64 bytes, struct drm_buffer *buffer)
{
	struct amdgpu_bo_alloc_request request = {
		.alloc_size = (bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES,
		.preferred_heap = domains,
		.flags = AMDGPU_GEM_CREATE_VM_ALWAYS_VALID,
	};
	int err;

	if (domains & AMDGPU_GEM_DOMAIN_VRAM)
		request.flags |= AMDGPU_GEM_CREATE_CPU_ACCESS_REQUIRED;

	*buffer = (struct drm_buffer){ .bytes = request.alloc_size };
	err = amdgpu_bo_alloc(drm->device, &request, &buffer->bo);
	if (!err)
		err = amdgpu_va_range_alloc(drm->device, amdgpu_gpu_va_range_general, buffer->bytes,
					    PAGE_BYTES, 0, &buffer->va, &buffer->range, 0);
	if (!err)
		err = amdgpu_bo_va_op(buffer->bo, 0, buffer->bytes, buffer->va, 0,
				      AMDGPU_VA_OP_MAP);
	if (!err)
		err = amdgpu_bo_cpu_map(buffer->bo, &buffer->cpu);
	if (err)
		drm_buffer_free(buffer);
	return err;
}

/* Closing the buffer's handle unmaps it from the GPU. */
void drm_buffer_free(struct drm_buffer *buffer)
{
	if (buffer->bo)
		amdgpu_bo_free(buffer->bo);
	if (buffer->range)
		amdgpu_va_range_free(buffer->range);
	*buffer = (struct drm_buffer){};
}

int drm_watch_resets(int fd, u32 *watch)
{
	union drm_amdgpu_ctx args = { .in.op = AMDGPU_CTX_OP_ALLOC_CTX };
	int err = drmCommandWriteRead(fd, DRM_AMDGPU_CTX, &args, sizeof(args));

	*watch = args.out.alloc.ctx_id;
	return err;
}

int drm_check_resets(int fd, u32 watch)
{
	union drm_amdgpu_ctx args = { .in = { .op = AMDGPU_CTX_OP_QUERY_STATE2, .ctx_id = watch } };
	int err = drmCommandWriteRead(fd, DRM_AMDGPU_CTX, &args, sizeof(args));

	return err ?: args.out.state.flags & AMDGPU_CTX_QUERY2_FLAGS_RESET ? -ECANCELED : 0;
}

/* As amdgpu_gfx_get_num_kcq() reads the parameter. A virtual function's driver changes it. */
static u32 rings_per_xcc(amdgpu_device_handle device)
{
	struct drm_amdgpu_info_hw_ip compute;
	long long rings;

	/* This counts no further than a context's entities, but it knows of user_queue=2. */
	if (!amdgpu_query_hw_ip_info(device, AMDGPU_HW_IP_COMPUTE, 0, &compute) &&
	    !compute.available_rings)
		return 0;
	if (sysfs_read_number(&rings, AMDGPU_PARAMETERS "/num_kcq") || rings < 0 ||
	    rings > AMDCLEAN_MAX_RINGS_PER_XCC)
		return AMDCLEAN_MAX_RINGS_PER_XCC;
	return rings;
}

int drm_open_node(const struct partition *partition, struct failure *failure)
{
	char path[64];
	int fd;

	snprintf(path, sizeof(path), "/dev/dri/%s", partition->node);
	fd = open(path, O_RDWR | O_CLOEXEC);
	return fd < 0 ? fail_to_open(failure, partition, errno) : fd;
}

int drm_open_device(struct drm_gpu *drm, const struct partition *partition, struct failure *failure)
{
	int fd = drm_open_node(partition, failure), err;
	u32 major_version, minor_version;
	struct stat status;

	if (fd < 0)
		return -1;
	if (fstat(fd, &status) || minor(status.st_rdev) != partition->minor) {
		close(fd);
		return fail(
			failure, "device",
			"/dev/dri/%s is another device under that name: keep the host's names in a container",
			partition->node);
	}
	*drm = (struct drm_gpu){
		.gpu.xccs = partition->xccs,
		.gpu.cus = partition->cus,
		.gpu.first_partition = !partition->index,
		.partition = partition,
		.failure = failure,
	};

	/* libdrm keeps a duplicate. */
	err = amdgpu_device_initialize(fd, &major_version, &minor_version, &drm->device);
	close(fd);
	return err ? fail(failure, "driver", "libdrm refuses %s: %s", partition->node,
			  strerror(-err)) :
		     0;
}

int drm_open(struct drm_gpu *drm, const struct partition *partition, struct failure *failure)
{
	int err;

	if (guard_isolation(partition, failure) || guard_await_idle(partition, failure) ||
	    drm_open_device(drm, partition, failure))
		return -1;
	/* libdrm would give it to every context, and high priority has a ring on one XCC only. */
	unsetenv("AMD_PRIORITY");
	drm->gpu.ops = &drm_ops;
	drm->gpu.rings_per_xcc = rings_per_xcc(drm->device);
	if (!drm->gpu.rings_per_xcc)
		return fail(
			failure, "unsupported",
			"amdgpu has no compute rings: load it without num_kcq=0 or user_queue=2");

	err = drm_buffer_new(drm, AMDGPU_GEM_DOMAIN_VRAM | AMDGPU_GEM_DOMAIN_GTT,
			     AMDCLEAN_PROGRAM_BYTES(partition->xccs), &drm->program);
	if (!err)
		err = drm_buffer_new(drm, AMDGPU_GEM_DOMAIN_GTT,
				     AMDCLEAN_RECEIPTS_BYTES(partition->xccs), &drm->receipts);
	if (err)
		return fail(failure, "driver", "cannot allocate a buffer on %s: %s",
			    partition->node, strerror(-err));
	drm->gpu.program_va = drm->program.va;
	drm->gpu.receipts_va = drm->receipts.va;
	return 0;
}
