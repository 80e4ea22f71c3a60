// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <drm/drm_device.h>
#include <drm/drm_file.h>
#include <drm/drm_util.h>
#include <linux/module.h>
#include <linux/sched/signal.h>
#include <linux/semaphore.h>
#include <linux/xarray.h>

#include "earlier.h"
#include "main.h"
#include "registry.h"

#define PARTING_PATIENCE (10 * HZ)

/* By render minor. Writers hold both @turn and amdclean_lock, readers either. */
static DEFINE_XARRAY(partitions);
static DEFINE_XARRAY(foreign_gpu_ids);
static DEFINE_XARRAY(stale_files);

/*
 * A change to one GPU rebuilds KFD's topology of all, so changes and scans take turns. It is not
 * a mutex, because a probe holds it from one notification to the next, and the load from
 * amdclean_registry_init() to the first scan. Any signal must end a job's wait for it: an unbind
 * may hold it until KFD's processes have died of a SIGBUS, which is not a fatal signal to a sleeper.
 */
static struct semaphore turn;
static struct pci_dev *changing;
static bool started, stopped;
static struct module *amdgpu;

/* With a NULL @pdev, of every GPU. */
#define for_each_partition_of(pdev, minor, partition) \
	xa_for_each(&partitions, minor, partition)    \
		for_each_if(!(pdev) || (partition)->node.pdev == (pdev))

static void retire(struct amdclean_partition *partition, unsigned long jobs_deadline)
{
	amdclean_partition_retire(partition);
	amdclean_partition_await_jobs(partition, jobs_deadline);
	spin_lock(&amdclean_lock);
	xa_erase(&partitions, partition->node.minor);
	spin_unlock(&amdclean_lock);
	amdclean_partition_put(partition);
}

static int add(const struct amdclean_node *node)
{
	struct amdclean_partition *partition;
	int err = xa_reserve(&partitions, node->minor, GFP_KERNEL);

	if (err)
		return err;
	partition = amdclean_partition_create(node);
	if (IS_ERR(partition))
		return PTR_ERR(partition);

	spin_lock(&amdclean_lock);
	xa_store(&partitions, node->minor, partition, GFP_ATOMIC);
	amdclean_partition_kick(partition);
	spin_unlock(&amdclean_lock);
	return 0;
}

static int add_if_new(const struct amdclean_node *node, void *unused)
{
	if (!node->pdev)
		return xa_err(xa_store(&foreign_gpu_ids, node->gpu_id, xa_mk_value(0), GFP_KERNEL));
	xa_erase(&foreign_gpu_ids, node->gpu_id);
	return xa_load(&partitions, node->minor) ? 0 : add(node);
}

/* What a failed scan leaves out has no partition, and so admits nobody. */
static int add_new_partitions(void)
{
	int err = amdclean_topology_scan(add_if_new, NULL);

	if (err)
		pr_err_ratelimited("cannot read the GPUs from KFD's topology: error %d\n", err);
	return err;
}

static unsigned long index_of(const void *file)
{
	return (unsigned long)file / sizeof(long);
}

/* A context keeps its list of rings, which a switch rebuilds in place. */
static void mark_files_stale(struct drm_device *device)
{
	struct drm_file *file;

	mutex_lock(&device->filelist_mutex);
	list_for_each_entry(file, &device->filelist, lhead)
		xa_store(&stale_files, index_of(file), xa_mk_value(0), GFP_KERNEL | __GFP_NOFAIL);
	mutex_unlock(&device->filelist_mutex);
}

bool amdclean_file_is_stale(const struct drm_file *file)
{
	return xa_load(&stale_files, index_of(file));
}

void amdclean_registry_file_closed(const void *file)
{
	xa_erase(&stale_files, index_of(file));
}

void amdclean_registry_kfd_freed(void)
{
	struct amdclean_partition *partition;
	unsigned long minor;

	spin_lock(&amdclean_lock);
	xa_for_each(&partitions, minor, partition)
		if (amdclean_has_earlier_holder(partition))
			amdclean_partition_kick(partition);
	spin_unlock(&amdclean_lock);
}

/* A field that is zero matches all. */
static struct amdclean_partition *find(const struct amdclean_node *wanted, unsigned long first)
{
	struct amdclean_partition *partition;
	unsigned long minor;

	spin_lock(&amdclean_lock);
	xa_for_each_start(&partitions, minor, partition, first) {
		const struct amdclean_node *node = &partition->node;

		if (!partition->retired && (!wanted->pdev || wanted->pdev == node->pdev) &&
		    (!wanted->minor || wanted->minor == node->minor) &&
		    (!wanted->gpu_id || wanted->gpu_id == node->gpu_id)) {
			kobject_get(&partition->kobj);
			break;
		}
	}
	spin_unlock(&amdclean_lock);
	return partition;
}

struct amdclean_partition *amdclean_next_partition(unsigned long minor)
{
	const struct amdclean_node any = {};
	struct amdclean_partition *partition;

	if (down_interruptible(&turn))
		return ERR_PTR(-ERESTARTSYS);
	partition = find(&any, minor);
	up(&turn);
	return partition;
}

/* The MI300 family's device ids, so that one that KFD has failed to list stays shut. */
static bool is_ours(struct pci_dev *pdev)
{
	struct amdclean_partition *partition;
	bool ours = (pdev->device & 0xffe0) == 0x74a0;
	unsigned long minor;

	spin_lock(&amdclean_lock);
	for_each_partition_of(pdev, minor, partition)
		ours = true;
	spin_unlock(&amdclean_lock);
	return ours;
}

static bool is_foreign(const struct amdclean_node *wanted)
{
	return wanted->pdev ? !is_ours(wanted->pdev) : !!xa_load(&foreign_gpu_ids, wanted->gpu_id);
}

/* amdgpu may add a KFD node well after its probe, so a miss is worth a scan, once a second. */
static struct amdclean_partition *look_again(const struct amdclean_node *wanted)
{
	struct amdclean_partition *partition = find(wanted, 0);
	static u64 next_scan;

	if (partition || stopped || is_foreign(wanted))
		return partition;
	if (time_after64(get_jiffies_64(), next_scan)) {
		add_new_partitions();
		next_scan = get_jiffies_64() + HZ;
	}
	partition = find(wanted, 0);
	if (partition || is_foreign(wanted) || !amdclean_enforcing())
		return partition;
	return ERR_PTR(wanted->pdev ? -EIO : -EINVAL);
}

static struct amdclean_partition *lookup(const struct amdclean_node *wanted)
{
	struct amdclean_partition *partition = find(wanted, 0);
	struct pci_dev *in_flux = READ_ONCE(changing);

	if (partition)
		return partition;
	/* A changing GPU may be about to take any gpu_id. */
	if (READ_ONCE(started) && !(in_flux && (!wanted->pdev || wanted->pdev == in_flux)) &&
	    is_foreign(wanted))
		return NULL;

	if (down_interruptible(&turn))
		return ERR_PTR(-ERESTARTSYS);
	partition = look_again(wanted);
	up(&turn);
	return partition;
}

struct amdclean_partition *amdclean_lookup_gpu_id(u32 gpu_id)
{
	const struct amdclean_node wanted = { .gpu_id = gpu_id };

	return gpu_id ? lookup(&wanted) : ERR_PTR(-EINVAL);
}

struct amdclean_partition *amdclean_lookup_file(struct drm_file *file)
{
	const struct amdclean_node wanted = {
		.pdev = to_pci_dev(file->minor->dev->dev),
		.minor = drm_is_render_client(file) ? file->minor->index : 0,
	};

	return lookup(&wanted);
}

static void end_turn(void)
{
	WRITE_ONCE(changing, NULL);
	up(&turn);
}

static void resume_partitions_of(struct pci_dev *pdev)
{
	struct amdclean_partition *partition;
	unsigned long minor;

	for_each_partition_of(pdev, minor, partition)
		amdclean_partition_resume(partition);
}

int amdclean_change_begin(struct pci_dev *pdev)
{
	unsigned long deadline = jiffies + AMDCLEAN_PATIENCE, minor;
	struct amdclean_partition *partition;

	/* An unbind that has the turn waits for this very write to leave sysfs. */
	if (down_timeout(&turn, AMDCLEAN_TICK))
		return restart_syscall();
	WRITE_ONCE(changing, pdev);

	for_each_partition_of(pdev, minor, partition)
		amdclean_partition_pause(partition);
	for_each_partition_of(pdev, minor, partition) {
		enum amdclean_state state = amdclean_partition_settle(partition, deadline);

		if (state == AMDCLEAN_HELD || state == AMDCLEAN_DRAINING ||
		    state == AMDCLEAN_CLEANING) {
			pr_notice("%s cannot change while renderD%lu is in use\n", pci_name(pdev),
				  minor);
			resume_partitions_of(pdev);
			end_turn();
			return -EBUSY;
		}
	}
	return 0;
}

#define UNCHANGED XA_MARK_0
#define SAME_XCCS XA_MARK_1

static int compare_with_partition(const struct amdclean_node *node, void *unused)
{
	struct amdclean_partition *partition = xa_load(&partitions, node->minor);

	if (!partition || partition->node.gpu_id != node->gpu_id ||
	    partition->node.xccs != node->xccs)
		return 0;
	xa_set_mark(&partitions, node->minor, SAME_XCCS);
	if (partition->node.isolation == node->isolation)
		xa_set_mark(&partitions, node->minor, UNCHANGED);
	return 0;
}

void amdclean_change_end(struct pci_dev *pdev)
{
	struct amdclean_partition *partition;
	bool switched = false;
	unsigned long minor;

	for_each_partition_of(pdev, minor, partition) {
		xa_clear_mark(&partitions, minor, SAME_XCCS);
		xa_clear_mark(&partitions, minor, UNCHANGED);
	}
	/* What an error leaves unmarked is retired, which is the safe side. */
	amdclean_topology_scan(compare_with_partition, NULL);
	for_each_partition_of(pdev, minor, partition) {
		switched |= !xa_get_mark(&partitions, minor, SAME_XCCS);
		if (!xa_get_mark(&partitions, minor, UNCHANGED))
			retire(partition, jiffies);
	}
	if (switched)
		mark_files_stale(pci_get_drvdata(pdev));

	resume_partitions_of(pdev);
	if (!stopped)
		add_new_partitions();
	end_turn();
}

/*
 * Those of @pdev, which is being unbound, or all. A clean that is due gets a moment to finish.
 * An unbind also waits for the jobs: from then on amdgpu no longer ends one that hangs, but waits
 * for ever for the buffers that were freed beside it, such as our witnesses.
 */
static void wind_down(struct pci_dev *pdev)
{
	unsigned long deadline = jiffies + PARTING_PATIENCE, minor;
	struct amdclean_partition *partition;

	for_each_partition_of(pdev, minor, partition)
		amdclean_partition_pause(partition);
	for_each_partition_of(pdev, minor, partition) {
		amdclean_partition_settle(partition, deadline);
		retire(partition, pdev ? deadline + AMDCLEAN_PATIENCE : jiffies);
	}
}

static bool bound_to_amdgpu(struct device *device)
{
	return device->driver && !strcmp(device->driver->name, "amdgpu");
}

static int on_bus_event(struct notifier_block *block, unsigned long event, void *device)
{
	struct pci_dev *pdev = to_pci_dev((struct device *)device);
	static struct pci_dev *binding;

	switch (event) {
	case BUS_NOTIFY_BIND_DRIVER:
	case BUS_NOTIFY_UNBIND_DRIVER:
		if (!bound_to_amdgpu(device))
			break;
		down(&turn);
		WRITE_ONCE(changing, pdev);
		WRITE_ONCE(binding, pdev);
		wind_down(pdev);
		break;
	case BUS_NOTIFY_BOUND_DRIVER:
	case BUS_NOTIFY_DRIVER_NOT_BOUND:
	case BUS_NOTIFY_UNBOUND_DRIVER:
		if (READ_ONCE(binding) != pdev)
			break;
		WRITE_ONCE(binding, NULL);
		if (event == BUS_NOTIFY_BOUND_DRIVER && !stopped)
			add_new_partitions();
		end_turn();
		break;
	}
	return NOTIFY_DONE;
}

static struct notifier_block bus_notifier = { .notifier_call = on_bus_event };

/* Unloading amdgpu would take our hooks with it. */
static int pin_amdgpu(void)
{
	struct pci_dev *pdev = NULL;

	while ((pdev = pci_get_device(PCI_VENDOR_ID_ATI, PCI_ANY_ID, pdev))) {
		/* The lock also waits for a probe that is under way. */
		device_lock(&pdev->dev);
		if (!amdgpu && bound_to_amdgpu(&pdev->dev) &&
		    try_module_get(pdev->dev.driver->owner))
			amdgpu = pdev->dev.driver->owner;
		device_unlock(&pdev->dev);
	}
	if (amdgpu)
		return 0;
	pr_err("the amdgpu module drives no GPU here\n");
	return -ENODEV;
}

int amdclean_registry_init(void)
{
	int err;

	sema_init(&turn, 1);
	err = bus_register_notifier(&pci_bus_type, &bus_notifier);
	if (err)
		return err;
	err = pin_amdgpu();
	if (err) {
		bus_unregister_notifier(&pci_bus_type, &bus_notifier);
		return err;
	}
	down(&turn);
	return 0;
}

int amdclean_registry_start(void)
{
	unsigned long deadline = jiffies + AMDCLEAN_PATIENCE, minor = 0;
	const struct amdclean_node any = {};
	struct amdclean_partition *partition;
	unsigned int count = 0, failed = 0;
	int err = add_new_partitions();

	if (err)
		return err;
	WRITE_ONCE(started, true);
	up(&turn);

	while ((partition = find(&any, minor))) {
		count++;
		if (amdclean_partition_settle(partition, deadline) == AMDCLEAN_SHUT)
			failed += !partition->node.isolation;
		minor = partition->node.minor + 1;
		amdclean_partition_put(partition);
	}
	if (failed == count) {
		pr_err("%s\n", count ? "no partition can be cleaned" : "no MI300 (gfx942) is here");
		return count ? -EIO : -ENODEV;
	}
	pr_info("%s %u partition%s\n", amdclean_enforcing() ? "guarding" : "auditing", count,
		count > 1 ? "s" : "");
	return 0;
}

void amdclean_registry_stop(void)
{
	/* Until the first scan has succeeded, the turn is ours already. */
	if (started)
		down(&turn);
	wind_down(NULL);
	stopped = true;
	up(&turn);
}

void amdclean_registry_exit(void)
{
	bus_unregister_notifier(&pci_bus_type, &bus_notifier);
	xa_destroy(&partitions);
	xa_destroy(&foreign_gpu_ids);
	xa_destroy(&stale_files);
	module_put(amdgpu);
}
