// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A bare KFD queue: quick to make, and it shows the errno that ROCr hides. */
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <xf86drm.h>

#include "client.h"

#define PAGE_BYTES	      4096
#define DEBUGGER_BYTES_PER_CU (40 * 32)

static struct kfd_ioctl_create_queue_args queues[MAX_PARTITIONS];
static int kfd;

static int kfd_fd(void)
{
	kfd = kfd ?: open("/dev/kfd", O_RDWR | O_CLOEXEC);
	MUST(kfd < 0);
	return kfd;
}

static uint64_t allocate(uint32_t gpu_id, uint64_t bytes, uint32_t heap)
{
	struct kfd_ioctl_alloc_memory_of_gpu_args buffer = {
		.va_addr = (uintptr_t)mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0),
		.size = (bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES,
		.gpu_id = gpu_id,
		.flags = heap | KFD_IOC_ALLOC_MEM_FLAGS_WRITABLE | KFD_IOC_ALLOC_MEM_FLAGS_COHERENT,
	};
	struct kfd_ioctl_map_memory_to_gpu_args mapping = {
		.device_ids_array_ptr = (uintptr_t)&gpu_id,
		.n_devices = 1,
	};

	MUST(drmIoctl(kfd, AMDKFD_IOC_ALLOC_MEMORY_OF_GPU, &buffer));
	mapping.handle = buffer.handle;
	MUST(drmIoctl(kfd, AMDKFD_IOC_MAP_MEMORY_TO_GPU, &mapping));
	return buffer.va_addr;
}

static void kfd_open(const struct partition *partition)
{
	uint32_t id = partition->gpu_id;
	struct kfd_ioctl_acquire_vm_args vm = { open(partition->node, O_RDWR | O_CLOEXEC), id };
	uint64_t pointers, save_bytes = (uint64_t)partition->save_area_bytes * partition->xccs +
					partition->cus * DEBUGGER_BYTES_PER_CU;

	/* A restored process has its address space already. */
	MUST(drmIoctl(kfd_fd(), AMDKFD_IOC_ACQUIRE_VM, &vm) && errno != EBUSY);
	pointers = allocate(id, PAGE_BYTES, KFD_IOC_ALLOC_MEM_FLAGS_GTT);
	queues[partition - partitions] = (struct kfd_ioctl_create_queue_args){
		.gpu_id = id,
		.queue_type = KFD_IOC_QUEUE_TYPE_COMPUTE,
		.queue_percentage = 100,
		.ring_base_address = allocate(id, PAGE_BYTES, KFD_IOC_ALLOC_MEM_FLAGS_GTT),
		.ring_size = PAGE_BYTES,
		.write_pointer_address = pointers,
		.read_pointer_address = pointers + 8,
		.eop_buffer_address = allocate(id, PAGE_BYTES, KFD_IOC_ALLOC_MEM_FLAGS_VRAM),
		.eop_buffer_size = PAGE_BYTES,
		.ctx_save_restore_address = allocate(id, save_bytes, KFD_IOC_ALLOC_MEM_FLAGS_VRAM),
		.ctx_save_restore_size = partition->save_area_bytes,
		.ctl_stack_size = partition->control_stack_bytes,
	};
}

struct kfd_ioctl_create_queue_args kfd_queue_args(const struct partition *partition)
{
	return queues[partition - partitions];
}

int kfd_call(unsigned long request, void *args)
{
	return drmIoctl(kfd_fd(), request, args) ? -errno : 0;
}

static int kfd_enter(const struct partition *partition)
{
	struct kfd_ioctl_create_queue_args args = kfd_queue_args(partition);

	return kfd_call(AMDKFD_IOC_CREATE_QUEUE, &args);
}

const struct api kfd_api = { "KFD", kfd_open, kfd_enter, NULL };
