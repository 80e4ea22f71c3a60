// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <drm/amdgpu_drm.h>
#include <drm/drm_ioctl.h>
#include <linux/kthread.h>
#include <linux/mm.h>
#include <linux/mman.h>
#include <linux/random.h>
#include <linux/sched/mm.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "channel.h"
#include "path.h"

#define PROGRAM_VA  0x100000000ULL
#define RECEIPTS_VA 0x200000000ULL

/* Longer than the driver's own time-out, after which it fails the job. */
#define JOB_TIMEOUT_NS (70ULL * NSEC_PER_SEC)

/* What the ioctls read from user memory. */
struct arguments {
	u8 ioctl[256];
	struct submission {
		u64 chunk_address;
		struct drm_amdgpu_cs_chunk chunk;
		struct drm_amdgpu_cs_chunk_ib ib;
	} submission;
	struct drm_amdgpu_fence fences[AMDCLEAN_MAX_JOBS];
	u8 answer[sizeof(struct drm_amdgpu_info_hw_ip)];
};

struct mapping {
	void __user *start;
	u32 bytes;
};

struct amdclean_channel {
	struct amdclean_gpu gpu;
	struct file *file;
	struct mapping arguments;
	struct mapping program;
	struct mapping receipts;
	u32 vram_losses;
	const bool *cancel;
	bool round_begun;
	struct amdclean_cleaner cleaner;
};

/* The ioctls need an address space and a module cannot make one, so we keep our loader's. */
static struct mm_struct *address_space;

int amdclean_channels_init(void)
{
	address_space = get_task_mm(current);
	return address_space ? 0 : -EINVAL;
}

void amdclean_channels_exit(void)
{
	mmput(address_space);
}

static struct amdclean_channel *to_channel(struct amdclean_gpu *gpu)
{
	return container_of(gpu, struct amdclean_channel, gpu);
}

static struct arguments __user *arguments(struct amdclean_channel *channel)
{
	return channel->arguments.start;
}

static u64 address_of(const void __user *pointer)
{
	return (unsigned long)pointer;
}

static int call(struct amdclean_channel *channel, unsigned int command, void *args, size_t size)
{
	void __user *copy = arguments(channel)->ioctl;
	long err;

	if (size > sizeof_field(struct arguments, ioctl) || copy_to_user(copy, args, size))
		return -EFAULT;
	err = channel->file->f_op->unlocked_ioctl(channel->file, command, address_of(copy));
	return err ?: copy_from_user(args, copy, size) ? -EFAULT : 0;
}

#define CALL(channel, name, args) call(channel, DRM_IOCTL_AMDGPU_##name, args, sizeof(*(args)))

static int query(struct amdclean_channel *channel, struct drm_amdgpu_info *info, void *answer,
		 u32 size)
{
	void __user *copy = arguments(channel)->answer;

	info->return_pointer = address_of(copy);
	info->return_size = size;
	return CALL(channel, INFO, info) ?: copy_from_user(answer, copy, size) ? -EFAULT : 0;
}

static int count_vram_losses(struct amdclean_channel *channel, u32 *count)
{
	struct drm_amdgpu_info info = { .query = AMDGPU_INFO_VRAM_LOST_COUNTER };

	return query(channel, &info, count, sizeof(*count));
}

static int check_for_rings(struct amdclean_channel *channel)
{
	struct drm_amdgpu_info info = { .query = AMDGPU_INFO_HW_IP_INFO,
					.query_hw_ip.type = AMDGPU_HW_IP_COMPUTE };
	struct drm_amdgpu_info_hw_ip compute;
	int err = query(channel, &info, &compute, sizeof(compute));

	return err ?: compute.available_rings ? 0 : -EOPNOTSUPP;
}

static int write_program(struct amdclean_gpu *gpu, u32 offset, const void *from, u32 bytes)
{
	const struct mapping *program = &to_channel(gpu)->program;

	if ((u64)offset + bytes > program->bytes)
		return -E2BIG;
	return copy_to_user(program->start + offset, from, bytes) ? -EFAULT : 0;
}

static int read_receipts(struct amdclean_gpu *gpu, u32 offset, void *to, u32 bytes)
{
	const struct mapping *receipts = &to_channel(gpu)->receipts;

	if ((u64)offset + bytes > receipts->bytes)
		return -E2BIG;
	return copy_from_user(to, receipts->start + offset, bytes) ? -EFAULT : 0;
}

static void context_free(struct amdclean_gpu *gpu, u64 context)
{
	union drm_amdgpu_ctx args = { .in = { .op = AMDGPU_CTX_OP_FREE_CTX, .ctx_id = context } };

	CALL(to_channel(gpu), CTX, &args);
}

/* amdgpu stops a context that is older than a reset. A newer one would run our lost program. */
static int context_create(struct amdclean_gpu *gpu, u64 *context)
{
	union drm_amdgpu_ctx args = { .in.op = AMDGPU_CTX_OP_ALLOC_CTX };
	struct amdclean_channel *channel = to_channel(gpu);
	u32 losses;
	int err;

	err = CALL(channel, CTX, &args);
	if (err)
		return err;
	*context = args.out.alloc.ctx_id;
	err = count_vram_losses(channel, &losses);
	if (!err && losses != channel->vram_losses)
		return -ECANCELED;
	return err;
}

static int submit(struct amdclean_gpu *gpu, struct amdclean_job *job, u64 ib_va, u32 dwords)
{
	struct amdclean_channel *channel = to_channel(gpu);
	struct submission __user *copy = &arguments(channel)->submission;
	const struct submission submission = {
		.chunk_address = address_of(&copy->chunk),
		.chunk.chunk_id = AMDGPU_CHUNK_ID_IB,
		.chunk.length_dw = sizeof(copy->ib) / 4,
		.chunk.chunk_data = address_of(&copy->ib),
		.ib.flags = AMDGPU_IB_FLAG_EMIT_MEM_SYNC,
		.ib.va_start = ib_va,
		.ib.ib_bytes = 4 * dwords,
		.ib.ip_type = AMDGPU_HW_IP_COMPUTE,
		.ib.ring = job->entity,
	};
	union drm_amdgpu_cs args = {
		.in.ctx_id = job->context,
		.in.num_chunks = 1,
		.in.chunks = address_of(&copy->chunk_address),
	};
	int err;

	/* A round that has begun must be waited for, so only its first job can be called off. */
	if (!channel->round_begun && READ_ONCE(*channel->cancel))
		return -EINTR;
	channel->round_begun = true;

	if (copy_to_user(copy, &submission, sizeof(submission)))
		return -EFAULT;
	err = CALL(channel, CS, &args);
	job->sequence = args.out.handle;
	return err;
}

static int wait_for_jobs(struct amdclean_gpu *gpu, const struct amdclean_job *jobs, u32 count)
{
	struct amdclean_channel *channel = to_channel(gpu);
	struct drm_amdgpu_fence __user *fences = arguments(channel)->fences;
	union drm_amdgpu_wait_fences args = {
		.in.fences = address_of(fences),
		.in.fence_count = count,
		.in.wait_all = true,
		.in.timeout_ns = ktime_get_ns() + JOB_TIMEOUT_NS,
	};
	u32 i;

	for (i = 0; i < count; i++) {
		const struct drm_amdgpu_fence fence = {
			.ctx_id = jobs[i].context,
			.ip_type = AMDGPU_HW_IP_COMPUTE,
			.ring = jobs[i].entity,
			.seq_no = jobs[i].sequence,
		};

		if (copy_to_user(&fences[i], &fence, sizeof(fence)))
			return -EFAULT;
	}
	channel->round_begun = false;
	return CALL(channel, WAIT_FENCES, &args) ?: args.out.status ? 0 : -ETIMEDOUT;
}

static const struct amdclean_gpu_ops channel_ops = {
	.write_program = write_program,
	.read_receipts = read_receipts,
	.context_create = context_create,
	.context_free = context_free,
	.submit = submit,
	.wait = wait_for_jobs,
};

static int map(struct mapping *mapping, struct file *file, u64 offset, u32 bytes)
{
	unsigned long start = vm_mmap(file, 0, bytes, PROT_READ | PROT_WRITE,
				      file ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS, offset);

	if (IS_ERR_VALUE(start))
		return start;
	*mapping = (struct mapping){ (void __user *)start, bytes };
	return 0;
}

static void unmap(const struct mapping *mapping)
{
	if (mapping->bytes)
		vm_munmap(address_of(mapping->start), mapping->bytes);
}

/* Closing the file frees the buffer. */
static int create_buffer(struct amdclean_channel *channel, struct mapping *mapping, u32 domains,
			 u64 va, u32 bytes)
{
	union drm_amdgpu_gem_create create = {
		.in.bo_size = bytes,
		.in.domains = domains,
		.in.domain_flags = AMDGPU_GEM_CREATE_VM_ALWAYS_VALID,
	};
	struct drm_amdgpu_gem_va bind = {
		.operation = AMDGPU_VA_OP_MAP,
		.flags = AMDGPU_VM_PAGE_READABLE | AMDGPU_VM_PAGE_WRITEABLE |
			 AMDGPU_VM_PAGE_EXECUTABLE,
		.va_address = va,
		.map_size = bytes,
	};
	union drm_amdgpu_gem_mmap offset = {};
	int err;

	if (domains & AMDGPU_GEM_DOMAIN_VRAM)
		create.in.domain_flags |= AMDGPU_GEM_CREATE_CPU_ACCESS_REQUIRED;
	err = CALL(channel, GEM_CREATE, &create);
	if (err)
		return err;
	bind.handle = create.out.handle;
	offset.in.handle = create.out.handle;
	err = CALL(channel, GEM_VA, &bind) ?: CALL(channel, GEM_MMAP, &offset);
	return err ?: map(mapping, channel->file, offset.out.addr_ptr, bytes);
}

/* As amdgpu_gfx_get_num_kcq() reads the parameter. A virtual function's driver changes it. */
static u32 rings_per_xcc(void)
{
	int rings;

	if (amdclean_path_read_int(&rings, AMDGPU_PARAMETERS "/num_kcq") || rings < 0)
		return AMDCLEAN_MAX_RINGS_PER_XCC;
	return min(rings, AMDCLEAN_MAX_RINGS_PER_XCC);
}

static int set_up(struct amdclean_channel *channel, u32 minor)
{
	struct inode *inode = file_inode(channel->file);
	u32 xccs = channel->gpu.xccs;
	int err;

	if (!S_ISCHR(inode->i_mode) || inode->i_rdev != MKDEV(DRM_MAJOR, minor))
		return -ENOENT;

	err = map(&channel->arguments, NULL, 0, PAGE_ALIGN(sizeof(struct arguments)));
	err = err ?: check_for_rings(channel);
	err = err ?: count_vram_losses(channel, &channel->vram_losses);
	if (!err)
		err = create_buffer(channel, &channel->program,
				    AMDGPU_GEM_DOMAIN_VRAM | AMDGPU_GEM_DOMAIN_GTT, PROGRAM_VA,
				    AMDCLEAN_PROGRAM_BYTES(xccs));
	if (!err)
		err = create_buffer(channel, &channel->receipts, AMDGPU_GEM_DOMAIN_GTT, RECEIPTS_VA,
				    AMDCLEAN_RECEIPTS_BYTES(xccs));
	return err ?: amdclean_cleaner_init(&channel->cleaner, &channel->gpu);
}

struct amdclean_channel *amdclean_channel_open(const struct amdclean_node *node, const bool *cancel)
{
	struct amdclean_channel *channel = kvzalloc(sizeof(*channel), GFP_KERNEL);
	int err;

	if (!channel)
		return ERR_PTR(-ENOMEM);
	channel->cancel = cancel;
	channel->gpu = (struct amdclean_gpu){
		.ops = &channel_ops,
		.xccs = node->xccs,
		.cus = node->cus,
		.rings_per_xcc = rings_per_xcc(),
		.first_partition = !node->index,
		.keeps_rings = true,
		.program_va = PROGRAM_VA,
		.receipts_va = RECEIPTS_VA,
		.nonce = get_random_u32(),
	};
	channel->file = amdclean_path_open(O_RDWR, "/dev/dri/renderD%u", node->minor);
	if (IS_ERR(channel->file)) {
		err = PTR_ERR(channel->file);
		kvfree(channel);
		return ERR_PTR(err);
	}

	kthread_use_mm(address_space);
	err = set_up(channel, node->minor);
	kthread_unuse_mm(address_space);
	if (err) {
		amdclean_channel_close(channel);
		return ERR_PTR(err);
	}
	return channel;
}

int amdclean_channel_clean(struct amdclean_channel *channel, struct amdclean_clean_report *report)
{
	int err;

	kthread_use_mm(address_space);
	err = amdclean_clean(&channel->cleaner, report);
	kthread_unuse_mm(address_space);
	return err;
}

void amdclean_channel_close(struct amdclean_channel *channel)
{
	kthread_use_mm(address_space);
	unmap(&channel->receipts);
	unmap(&channel->program);
	unmap(&channel->arguments);
	kthread_unuse_mm(address_space);
	amdclean_path_close(channel->file);
	kvfree(channel);
}
