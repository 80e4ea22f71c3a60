// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <amdgpu.h>
#include <amdgpu_drm.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <sys/mman.h>
#include <xf86drm.h>

#include "client.h"
#include "residue_arrays.h"

#define WORKSPACE_VA 0x10000000
#define LATCH_VA     0x20000000
#define PAGE_BYTES   4096
#define VA(field)    (WORKSPACE_VA + offsetof(struct workspace, field))

#define NOP		     0xffff1000
#define PACKET(op, dwords)   (0xc0000002 | ((dwords) - 1) << 16 | (op) << 8)
#define SET_COMPUTE(reg, n)  PACKET(0x76, (n) + 1), 0x200 + (reg)
#define DISPATCH_DIRECT	     PACKET(0x15, 4)
#define CS_PARTIAL_FLUSH     PACKET(0x46, 1), 0x407
#define RSRC1_512V_112S	     (63 | 13 << 6)
#define RSRC2_KERNARG_ID_LDS (2 << 1 | 1 << 7 | LDS_BYTES / 512 << 15)
#define RSRC3_256_ACCUM	     63

/* Plain ioctls: libdrm's device handles would be shared between partitions and across a fork. */
static struct client {
	int fd;
	uint32_t context;
	uint32_t latch_handle;
	uint32_t ib_flags;
	uint64_t sequence;
	struct workspace *workspace;
} clients[MAX_PARTITIONS];

static struct latch *shared_latch;
static int shared_latch_fd;

static struct client *client_of(const struct partition *partition)
{
	return &clients[partition - partitions];
}

static int open_node(const char *path)
{
	int fd = open(path, O_RDWR);

	if (fd < 0)
		err(1, "%s", path);
	return fd;
}

static uint32_t create_buffer(int fd, uint64_t bytes, uint64_t flags)
{
	union drm_amdgpu_gem_create args = {
		.in = { .bo_size = bytes, .domains = AMDGPU_GEM_DOMAIN_GTT, .domain_flags = flags },
	};

	MUST(drmIoctl(fd, DRM_IOCTL_AMDGPU_GEM_CREATE, &args));
	return args.out.handle;
}

static void *map_for_cpu(int fd, uint32_t handle, uint64_t bytes)
{
	union drm_amdgpu_gem_mmap args = { .in.handle = handle };
	void *start;

	MUST(drmIoctl(fd, DRM_IOCTL_AMDGPU_GEM_MMAP, &args));
	start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, args.out.addr_ptr);
	MUST(start == MAP_FAILED);
	return start;
}

static void map_for_gpu(int fd, uint32_t handle, uint64_t bytes, uint64_t va)
{
	struct drm_amdgpu_gem_va args = {
		.handle = handle,
		.operation = AMDGPU_VA_OP_MAP,
		.flags = AMDGPU_VM_PAGE_READABLE | AMDGPU_VM_PAGE_WRITEABLE |
			 AMDGPU_VM_PAGE_EXECUTABLE,
		.va_address = va,
		.map_size = bytes,
	};

	MUST(drmIoctl(fd, DRM_IOCTL_AMDGPU_GEM_VA, &args));
}

struct latch *drm_share_latch(const struct partition *partition)
{
	int fd = open_node(partition->node);
	uint32_t handle = create_buffer(fd, PAGE_BYTES, 0);

	MUST(drmPrimeHandleToFD(fd, handle, DRM_RDWR, &shared_latch_fd));
	shared_latch = map_for_cpu(fd, handle, PAGE_BYTES);
	*shared_latch = (struct latch){};
	close(fd);
	return shared_latch;
}

void drm_open_as(const struct partition *partition, const char *path)
{
	union drm_amdgpu_ctx context = { .in.op = AMDGPU_CTX_OP_ALLOC_CTX };
	struct client *client = client_of(partition);
	size_t bytes = workspace_bytes(partition);
	uint32_t handle;

	client->fd = open_node(path);
	handle = create_buffer(client->fd, bytes, AMDGPU_GEM_CREATE_VM_ALWAYS_VALID);
	client->workspace = map_for_cpu(client->fd, handle, bytes);
	map_for_gpu(client->fd, handle, bytes, WORKSPACE_VA);
	memcpy(client->workspace->code, residue_code, sizeof(residue_code));
	for (int i = 0; i < 256; i++)
		client->workspace->packets[i] = NOP;

	if (shared_latch) {
		MUST(drmPrimeFDToHandle(client->fd, shared_latch_fd, &client->latch_handle));
		map_for_gpu(client->fd, client->latch_handle, PAGE_BYTES, LATCH_VA);
	}
	MUST(drmIoctl(client->fd, DRM_IOCTL_AMDGPU_CTX, &context));
	client->context = context.out.alloc.ctx_id;
}

static void drm_open(const struct partition *partition)
{
	drm_open_as(partition, partition->node);
}

int drm_fd(const struct partition *partition)
{
	return client_of(partition)->fd;
}

void drm_close(const struct partition *partition)
{
	struct client *client = client_of(partition);

	munmap(client->workspace, workspace_bytes(partition));
	close(client->fd);
}

static int submit(struct client *client, uint32_t context, uint64_t va, uint32_t dwords, bool latch)
{
	struct drm_amdgpu_cs_chunk_ib ib = {
		.flags = AMDGPU_IB_FLAG_EMIT_MEM_SYNC | client->ib_flags,
		.va_start = va,
		.ib_bytes = 4 * dwords,
		.ip_type = AMDGPU_HW_IP_COMPUTE,
	};
	struct drm_amdgpu_bo_list_entry entry = { .bo_handle = client->latch_handle };
	struct drm_amdgpu_bo_list_in list = {
		.bo_number = 1,
		.bo_info_size = sizeof(entry),
		.bo_info_ptr = (uintptr_t)&entry,
	};
	struct drm_amdgpu_cs_chunk chunks[] = {
		{ AMDGPU_CHUNK_ID_IB, sizeof(ib) / 4, (uintptr_t)&ib },
		{ AMDGPU_CHUNK_ID_BO_HANDLES, sizeof(list) / 4, (uintptr_t)&list },
	};
	uint64_t addresses[] = { (uintptr_t)&chunks[0], (uintptr_t)&chunks[1] };
	union drm_amdgpu_cs args = {
		.in = { .ctx_id = context,
			.num_chunks = 1 + latch,
			.chunks = (uintptr_t)addresses },
	};
	int result = drmCommandWriteRead(client->fd, DRM_AMDGPU_CS, &args, sizeof(args));

	if (!result)
		client->sequence = args.out.handle;
	return result;
}

static int wait_for_last_job(const struct client *client)
{
	union drm_amdgpu_wait_cs args = {
		.in.handle = client->sequence,
		.in.timeout = AMDGPU_TIMEOUT_INFINITE,
		.in.ip_type = AMDGPU_HW_IP_COMPUTE,
		.in.ctx_id = client->context,
	};

	return drmCommandWriteRead(client->fd, DRM_AMDGPU_WAIT_CS, &args, sizeof(args));
}

void drm_finish(const struct partition *partition)
{
	MUST(wait_for_last_job(client_of(partition)));
}

int drm_submit_nop(const struct partition *partition, bool valid)
{
	struct client *client = client_of(partition);

	return submit(client, valid ? client->context : 0, VA(packets[248]), 8, false);
}

int drm_submit_doomed(const struct partition *partition)
{
	struct client *client = client_of(partition);

	client->ib_flags = AMDGPU_IB_FLAGS_SECURE;
	MUST(drm_submit_nop(partition, true));
	client->ib_flags = 0;
	return wait_for_last_job(client);
}

int drm_submit_chunks(const struct partition *partition, const void *list)
{
	struct client *client = client_of(partition);
	union drm_amdgpu_cs args = {
		.in = { .ctx_id = client->context, .num_chunks = 1, .chunks = (uintptr_t)list },
	};

	return drmCommandWriteRead(client->fd, DRM_AMDGPU_CS, &args, sizeof(args));
}

static int drm_enter(const struct partition *partition)
{
	int result = drm_submit_nop(partition, true);

	if (!result)
		drm_finish(partition);
	return result;
}

/* A job runs on one XCC: the same one for each process that has the partition to itself. */
static int drm_run(const struct partition *partition, enum action action)
{
	struct partition one_xcc = { .cus = partition->cus / partition->xccs };
	struct client *client = client_of(partition);
	struct workspace *workspace = client->workspace;
	bool spins = action == WRITE_AND_SPIN;
	/* clang-format off */
	const uint32_t packets[] = {
		SET_COMPUTE(0x04, 6), 0, 0, 0, GROUP_THREADS, 1, 1,
		SET_COMPUTE(0x0c, 2), VA(code) >> 8, 0,
		SET_COMPUTE(0x12, 2), RSRC1_512V_112S, RSRC2_KERNARG_ID_LDS,
		SET_COMPUTE(0x15, 6), 0, ~0U, ~0U, 0, ~0U, ~0U,
		SET_COMPUTE(0x2d, 1), RSRC3_256_ACCUM,
		SET_COMPUTE(0x40, 2), VA(args), 0,
		DISPATCH_DIRECT, one_xcc.cus, 1, 1, 1,
		CS_PARTIAL_FLUSH,
	};
	/* clang-format on */

	memcpy(workspace->packets, packets, sizeof(packets));
	memset(workspace->counts, 0xff, one_xcc.cus * sizeof(*workspace->counts));
	workspace->args = (struct kernel_args){ VA(counts), LATCH_VA, action, pattern };
	MUST(submit(client, client->context, VA(packets), 64, spins));
	if (spins)
		await_spinning(shared_latch);
	else
		drm_finish(partition);
	return action == READ ? files_found(workspace, &one_xcc) : 0;
}

const struct api drm_api = { "libdrm", drm_open, drm_enter, drm_run };
