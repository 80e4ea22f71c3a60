// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <drm/drm_file.h>
#include <linux/kfd_ioctl.h>
#include <linux/xarray.h>

#include "admission.h"
#include "gate.h"
#include "hook.h"
#include "main.h"
#include "registry.h"

/* KFD's ABI, where the running driver can be newer than the kernel's headers. */
#define QUEUE_TYPE_SDMA_BY_ENGINE 4
#define CRIU_OP_RESTORE		  3

struct criu_args {
	u64 addresses_and_size[4];
	u32 counts_and_pid[4];
	u32 op;
};

struct amdgpu_device;
struct amdgpu_vm;
struct kfd_process;

typedef int kfd_ioctl_fn(struct file *file, struct kfd_process *process, void *args);
typedef int drm_ioctl_fn(struct drm_device *device, void *args, struct drm_file *file);
typedef int update_fn(struct amdgpu_device *device, struct amdgpu_vm *vm, bool immediate);
typedef ssize_t store_fn(struct device *device, struct device_attribute *attribute,
			 const char *text, size_t length);

enum {
	KFD_FREE,
	FILE_CLOSE,
	SET_PARTITION,
	SET_ISOLATION,
	CREATE_QUEUE,
	CRIU,
	UPDATE_DIRECTORIES,
	SUBMIT,
	OVERRIDE_PRIORITY,
	USER_QUEUE,
	HOOKS
};

static struct amdclean_hook hooks[HOOKS];

#define ORIGINAL(hook, type) ((type *)hooks[hook].original)

static bool starts_no_waves(u32 queue_type)
{
	return queue_type == KFD_IOC_QUEUE_TYPE_SDMA ||
	       queue_type == KFD_IOC_QUEUE_TYPE_SDMA_XGMI ||
	       queue_type == QUEUE_TYPE_SDMA_BY_ENGINE;
}

/* Each claim_ function returns as a lookup does, with the claim made. */
static struct amdclean_partition *claim_gpu_id(struct kfd_process *process, u32 gpu_id)
{
	int err;

	do {
		struct amdclean_partition *partition = amdclean_lookup_gpu_id(gpu_id);

		if (IS_ERR_OR_NULL(partition))
			return partition;
		err = amdclean_claim(partition, AMDCLEAN_BY_KFD, process);
		if (!err)
			return partition;
		amdclean_partition_put(partition);
	} while (err == -ESTALE);
	return ERR_PTR(err);
}

static void end_claim(struct amdclean_partition *partition, const void *key, bool succeeded)
{
	if (!partition)
		return;
	amdclean_claim_end(partition, key, succeeded);
	amdclean_partition_put(partition);
}

/* @data is the kernel's copy, so no other thread can change it after we have looked. */
static int create_queue(struct file *file, struct kfd_process *process, void *data)
{
	const struct kfd_ioctl_create_queue_args *args = data;
	struct amdclean_partition *partition = NULL;
	int err;

	if (!starts_no_waves(args->queue_type) && !amdclean_holds(process, AMDCLEAN_BY_RESTORE))
		partition = claim_gpu_id(process, args->gpu_id);
	if (IS_ERR(partition))
		return amdclean_hook_return(PTR_ERR(partition));

	err = ORIGINAL(CREATE_QUEUE, kfd_ioctl_fn)(file, process, data);
	end_claim(partition, process, !err);
	return amdclean_hook_return(err);
}

static int claim_all_allowed(struct kfd_process *process, struct xarray *claimed)
{
	struct amdclean_partition *partition;
	unsigned long minor = 0;
	int err = 0;

	while (!err && (partition = amdclean_next_partition(minor))) {
		bool allowed;

		if (IS_ERR(partition))
			return PTR_ERR(partition);
		minor = partition->node.minor;
		allowed = amdclean_device_cgroup_allows(partition);
		if (allowed)
			err = xa_reserve(claimed, minor, GFP_KERNEL) ?:
				      amdclean_claim(partition, AMDCLEAN_BY_RESTORING, process);
		if (allowed && !err)
			xa_store(claimed, minor, partition, GFP_KERNEL);
		else
			amdclean_partition_put(partition);
		minor++;
	}
	return err == -ESTALE ? -EBUSY : err;
}

/*
 * A restore names its GPUs in user memory, and renames them for the life of the process, even if
 * it fails later on. So the process takes every partition that it may use, and keeps them.
 */
static int criu(struct file *file, struct kfd_process *process, void *data)
{
	const struct criu_args *args = data;
	struct amdclean_partition *partition;
	struct xarray claimed;
	unsigned long index;
	int err = 0;

	xa_init(&claimed);
	if (args->op == CRIU_OP_RESTORE) {
		err = claim_all_allowed(process, &claimed);
		if (!err)
			amdclean_holders_mark_restored(process);
	}
	xa_for_each(&claimed, index, partition)
		end_claim(partition, process, !err);
	xa_destroy(&claimed);

	return amdclean_hook_return(err ?: ORIGINAL(CRIU, kfd_ioctl_fn)(file, process, data));
}

static int claim_through(struct amdclean_partition *partition, struct drm_file *file)
{
	int err = 0;

	if (!drm_is_render_client(file))
		err = amdclean_refuse(partition, -EACCES,
				      "a job on a primary node could run anywhere");
	err = err ?: amdclean_claim(partition, AMDCLEAN_BY_FILE, amdclean_key_of(file));
	if (err)
		return err;

	/* Only the claim keeps a switch from coming between this look and the job. */
	if (amdclean_file_is_stale(file))
		err = amdclean_refuse(partition, -EACCES,
				      "it opened the node before the partition mode changed");
	err = err ?: amdclean_claim_watch(partition, file);
	if (err)
		amdclean_claim_end(partition, amdclean_key_of(file), false);
	return err;
}

static struct amdclean_partition *claim_file(struct drm_file *file)
{
	int err;

	do {
		struct amdclean_partition *partition = amdclean_lookup_file(file);

		if (IS_ERR_OR_NULL(partition))
			return partition;
		err = claim_through(partition, file);
		if (!err)
			return partition;
		amdclean_partition_put(partition);
	} while (err == -ESTALE);
	return ERR_PTR(err);
}

/* A holder's job passes here. The only kernel threads that submit are our workers. */
static bool may_submit(const void *file)
{
	return amdclean_holds(amdclean_key_of(file), AMDCLEAN_BY_FILE) ||
	       current->flags & PF_KTHREAD;
}

/* A job names its engine in user memory, where it can change, so every job counts as compute. */
static int submit(struct drm_device *device, void *args, struct drm_file *file)
{
	struct amdclean_partition *partition = claim_file(file);
	int err;

	if (IS_ERR(partition))
		return amdclean_hook_return(PTR_ERR(partition));
	err = ORIGINAL(SUBMIT, drm_ioctl_fn)(device, args, file);
	end_claim(partition, amdclean_key_of(file), !err);
	return amdclean_hook_return(err);
}

/* Each submission comes here before it adds its fence, and no other of the file can in between. */
static int update_directories(struct amdgpu_device *device, struct amdgpu_vm *vm, bool immediate)
{
	int err = amdclean_holder_note_jobs(vm);

	return amdclean_hook_return(
		err ?: ORIGINAL(UPDATE_DIRECTORIES, update_fn)(device, vm, immediate));
}

/* @partition is what a lookup returned. */
static int forbid(struct amdclean_partition *partition, const char *why)
{
	int err = PTR_ERR_OR_ZERO(partition);

	if (!IS_ERR_OR_NULL(partition)) {
		err = amdclean_refuse(partition, -EACCES, why);
		amdclean_partition_put(partition);
	}
	return err;
}

/* Any GPU's primary node can do this to any file, which it names by a descriptor that can change. */
static int override_priority(struct drm_device *device, void *args, struct drm_file *file)
{
	int err = forbid(amdclean_lookup_file(file) ?: amdclean_next_partition(0),
			 "a change of priority lets jobs run on any partition");

	return amdclean_hook_return(
		err ?: ORIGINAL(OVERRIDE_PRIORITY, drm_ioctl_fn)(device, args, file));
}

/* No driver offers these on an MI300 yet. If one does, they must not be a way around. */
static int user_queue(struct drm_device *device, void *args, struct drm_file *file)
{
	int err = forbid(amdclean_lookup_file(file), "DRM user queues are not supported");

	return amdclean_hook_return(err ?: ORIGINAL(USER_QUEUE, drm_ioctl_fn)(device, args, file));
}

static ssize_t change(store_fn *store, struct device *device, struct device_attribute *attribute,
		      const char *text, size_t length)
{
	ssize_t result = amdclean_change_begin(to_pci_dev(device));

	if (!result) {
		result = store(device, attribute, text, length);
		amdclean_change_end(to_pci_dev(device));
	}
	return amdclean_hook_return(result);
}

static ssize_t set_partition(struct device *device, struct device_attribute *attribute,
			     const char *text, size_t length)
{
	return change(ORIGINAL(SET_PARTITION, store_fn), device, attribute, text, length);
}

static ssize_t set_isolation(struct device *device, struct device_attribute *attribute,
			     const char *text, size_t length)
{
	return change(ORIGINAL(SET_ISOLATION, store_fn), device, attribute, text, length);
}

/* KFD calls this after it has unmapped the process's queues. */
static bool kfd_freed(const void *process)
{
	amdclean_holders_release(process);
	amdclean_registry_kfd_freed();
	return true;
}

static bool file_closed(const void *file)
{
	if (amdclean_key_of(file))
		amdclean_holders_release(amdclean_key_of(file));
	amdclean_registry_file_closed(file);
	return true;
}

/* Releases come first, so that no holder can be added and then missed. */
static struct amdclean_hook hooks[HOOKS] = {
	[KFD_FREE] = { "kfd_event_free_process", .observe = kfd_freed },
	[FILE_CLOSE] = { "amdgpu_driver_postclose_kms", .observe = file_closed, .argument = 1 },
	[SET_PARTITION] = { "amdgpu_gfx_set_compute_partition", .wrapper = set_partition },
	[SET_ISOLATION] = { "amdgpu_gfx_set_enforce_isolation", .wrapper = set_isolation,
			    .optional = true },
	[CREATE_QUEUE] = { "kfd_ioctl_create_queue", .wrapper = create_queue },
	[CRIU] = { "kfd_ioctl_criu", .wrapper = criu },
	[UPDATE_DIRECTORIES] = { "amdgpu_vm_update_pdes", .wrapper = update_directories,
				 .observe = amdclean_holder_note_jobs_quickly, .argument = 1 },
	[SUBMIT] = { "amdgpu_cs_ioctl", .wrapper = submit, .observe = may_submit, .argument = 2 },
	[OVERRIDE_PRIORITY] = { "amdgpu_sched_ioctl", .wrapper = override_priority },
	[USER_QUEUE] = { "amdgpu_userq_ioctl", .wrapper = user_queue, .optional = true },
};

int amdclean_gate_init(void)
{
	return amdclean_hooks_install(hooks, HOOKS);
}

void amdclean_gate_exit(void)
{
	amdclean_hooks_remove(hooks, HOOKS);
}
