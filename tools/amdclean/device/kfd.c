// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <fcntl.h>
#include <linux/kfd_ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <xf86drm.h>

#include "guard.h"
#include "kfd.h"
#include "pm4.h"

#define PAGE_BYTES     4096
#define RING_DWORDS    (PAGE_BYTES / 4)
#define DOORBELL_BYTES 8192
#define FULL_SHARE     100
#define TARGET_XCC(n)  ((n) << 8)
#define POLL_INTERVAL  (MILLISECOND / 4)

/* Of kfd_queue_ctx_save_restore_size(). KFD insists on this part, and does not publish it. */
#define DEBUGGER_BYTES_PER_CU (40 * 32)

/* The page that a queue and the CPU share. */
struct pointers {
	_Atomic u64 write;
	u64 read;
	_Atomic u32 done;
};

struct queue {
	u32 *ring;
	struct pointers *pointers;
	_Atomic u64 *doorbell;
	u32 submitted;
};

/* KFD knows a process by its address space, so there can be only one of these. */
static struct {
	int fd;
	struct drm_gpu *drm;
	struct queue queues[AMDCLEAN_MAX_XCCS];
	u32 jobs;
} kfd;

static int context_create(struct amdclean_gpu *gpu, u64 *context)
{
	*context = 0;
	return 0;
}

static void context_free(struct amdclean_gpu *gpu, u64 context)
{
}

/* With one ring an XCC, a walk is one job for each in turn. */
static int submit(struct amdclean_gpu *gpu, struct amdclean_job *job, u64 ib_va, u32 dwords)
{
	struct queue *queue = &kfd.queues[kfd.jobs++ % gpu->xccs];
	u32 packets[16];
	struct amdclean_pm4 pm4 = { packets, ARRAY_SIZE(packets), 0 };
	u64 write = queue->pointers->write;

	amdclean_pm4_call(&pm4, ib_va, dwords);
	amdclean_pm4_store(&pm4, (uintptr_t)&queue->pointers->done, ++queue->submitted);
	for (u32 i = 0; i < pm4.count; i++)
		queue->ring[write++ % RING_DWORDS] = packets[i];
	queue->pointers->write = write;
	*queue->doorbell = write;
	return 0;
}

static int wait_for_jobs(struct amdclean_gpu *gpu, const struct amdclean_job *jobs, u32 count)
{
	for (struct queue *queue = kfd.queues; queue < kfd.queues + gpu->xccs; queue++)
		while (queue->pointers->done != queue->submitted)
			clock_sleep(POLL_INTERVAL);
	return 0;
}

static const struct amdclean_gpu_ops kfd_ops = {
	.write_program = drm_write_program,
	.read_receipts = drm_read_receipts,
	.context_create = context_create,
	.context_free = context_free,
	.submit = submit,
	.wait = wait_for_jobs,
};

/* The GPU sees it at the address returned, and so does the CPU if it is GTT. NULL sets errno. */
static void *allocate(u64 bytes, u32 heap)
{
	void *address = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct kfd_ioctl_alloc_memory_of_gpu_args buffer = {
		.va_addr = (uintptr_t)address,
		.size = bytes,
		.gpu_id = kfd.drm->partition->gpu_id,
		.flags = heap | KFD_IOC_ALLOC_MEM_FLAGS_WRITABLE |
			 KFD_IOC_ALLOC_MEM_FLAGS_EXECUTABLE | KFD_IOC_ALLOC_MEM_FLAGS_COHERENT,
	};
	struct kfd_ioctl_map_memory_to_gpu_args mapping = {
		.device_ids_array_ptr = (uintptr_t)&buffer.gpu_id,
		.n_devices = 1,
	};

	if (address == MAP_FAILED || drmIoctl(kfd.fd, AMDKFD_IOC_ALLOC_MEMORY_OF_GPU, &buffer))
		return NULL;
	mapping.handle = buffer.handle;
	if (drmIoctl(kfd.fd, AMDKFD_IOC_MAP_MEMORY_TO_GPU, &mapping))
		return NULL;
	if (heap == KFD_IOC_ALLOC_MEM_FLAGS_GTT &&
	    mmap(address, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
		 amdgpu_device_get_fd(kfd.drm->device), buffer.mmap_offset) == MAP_FAILED)
		return NULL;
	return address;
}

static int allocate_shared(u64 bytes, struct drm_buffer *buffer)
{
	buffer->cpu = allocate(bytes, KFD_IOC_ALLOC_MEM_FLAGS_GTT);
	buffer->va = (uintptr_t)buffer->cpu;
	buffer->bytes = bytes;
	return buffer->cpu ? 0 : -1;
}

static int create_queue(u32 xcc, void *save_area)
{
	const struct partition *partition = kfd.drm->partition;
	struct queue *queue = &kfd.queues[xcc];
	struct kfd_ioctl_create_queue_args args;
	char *doorbells;
	void *eop;

	queue->ring = allocate(PAGE_BYTES, KFD_IOC_ALLOC_MEM_FLAGS_GTT);
	queue->pointers = allocate(PAGE_BYTES, KFD_IOC_ALLOC_MEM_FLAGS_GTT);
	eop = allocate(PAGE_BYTES, KFD_IOC_ALLOC_MEM_FLAGS_VRAM);
	if (!queue->ring || !queue->pointers || !eop)
		return -1;

	args = (struct kfd_ioctl_create_queue_args){
		.gpu_id = partition->gpu_id,
		.queue_type = KFD_IOC_QUEUE_TYPE_COMPUTE,
		.queue_percentage = FULL_SHARE | TARGET_XCC(xcc),
		.ring_base_address = (uintptr_t)queue->ring,
		.ring_size = PAGE_BYTES,
		.write_pointer_address = (uintptr_t)&queue->pointers->write,
		.read_pointer_address = (uintptr_t)&queue->pointers->read,
		.eop_buffer_address = (uintptr_t)eop,
		.eop_buffer_size = PAGE_BYTES,
		.ctx_save_restore_address = (uintptr_t)save_area,
		.ctx_save_restore_size = partition->save_area_bytes,
		.ctl_stack_size = partition->control_stack_bytes,
	};
	if (drmIoctl(kfd.fd, AMDKFD_IOC_CREATE_QUEUE, &args))
		return -1;

	doorbells = mmap(NULL, DOORBELL_BYTES, PROT_WRITE, MAP_SHARED, kfd.fd,
			 args.doorbell_offset / DOORBELL_BYTES * DOORBELL_BYTES);
	if (doorbells == MAP_FAILED)
		return -1;
	queue->doorbell = (_Atomic u64 *)(doorbells + args.doorbell_offset % DOORBELL_BYTES);
	return 0;
}

/* Returns 0, or -1 with errno set. */
static int create_queues(struct drm_gpu *drm)
{
	const struct partition *partition = drm->partition;
	struct kfd_ioctl_acquire_vm_args vm = {
		.drm_fd = amdgpu_device_get_fd(drm->device),
		.gpu_id = partition->gpu_id,
	};
	u64 save_bytes = (u64)partition->save_area_bytes * partition->xccs +
			 partition->cus / partition->xccs * partition->xccs * DEBUGGER_BYTES_PER_CU;
	void *save_area;

	if (drmIoctl(kfd.fd, AMDKFD_IOC_ACQUIRE_VM, &vm) ||
	    allocate_shared(AMDCLEAN_PROGRAM_BYTES(partition->xccs), &drm->program) ||
	    allocate_shared(AMDCLEAN_RECEIPTS_BYTES(partition->xccs), &drm->receipts))
		return -1;

	/* A save area has a slice for each XCC, and each of these queues uses another. */
	save_area = allocate(roundup(save_bytes, PAGE_BYTES), KFD_IOC_ALLOC_MEM_FLAGS_VRAM);
	if (!save_area)
		return -1;
	for (u32 xcc = 0; xcc < partition->xccs; xcc++)
		if (create_queue(xcc, save_area))
			return -1;
	return 0;
}

int kfd_open(struct drm_gpu *drm, const struct partition *partition, struct failure *failure)
{
	if (guard_await_idle(partition, failure) || drm_open_device(drm, partition, failure))
		return -1;
	if (!partition->save_area_bytes || partition->xccs > AMDCLEAN_MAX_XCCS)
		return fail(
			failure, "unsupported",
			"this driver does not say what a KFD queue on %s needs: that takes Linux 6.12",
			partition->node);

	kfd.drm = drm;
	kfd.fd = open("/dev/kfd", O_RDWR | O_CLOEXEC);
	if (kfd.fd < 0)
		return fail(
			failure, "permission",
			"cannot open /dev/kfd: %m. Join its group (usually render), or run as root");
	if (create_queues(drm))
		return fail(
			failure, errno == EBUSY ? "busy" : "driver",
			"cannot make a KFD queue on %s: %m. See amdclean --status, and the kernel log",
			partition->node);

	drm->gpu.ops = &kfd_ops;
	drm->gpu.rings_per_xcc = 1;
	/* Without it, no wave could be preempted. With it, no number of rounds reaches every SGPR. */
	drm->gpu.rsrc2 = RSRC2_TRAP_PRESENT;
	drm->gpu.max_rounds = 1;
	drm->gpu.program_va = drm->program.va;
	drm->gpu.receipts_va = drm->receipts.va;
	return 0;
}
