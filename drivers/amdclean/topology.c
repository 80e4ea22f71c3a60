// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/slab.h>

#include "main.h"
#include "path.h"
#include "topology.h"

#define GFX942		     90402
#define CLEANER_FIRMWARE     153
#define PROPERTIES_BYTES     4096
#define UNBOUND		     1
#define SCHEDULING_BY_DRIVER 2

struct scan {
	struct work_struct work;
	int (*visit)(const struct amdclean_node *node, void *data);
	void *data;
	char *properties;
	int err;
};

/* @properties has a line "NAME VALUE" for each, and a newline before the first too. */
static u32 property(const char *properties, const char *name)
{
	const char *line;
	char label[32];
	u32 value;

	snprintf(label, sizeof(label), "\n%s ", name);
	line = strstr(properties, label);
	return line && sscanf(line + strlen(label), "%u", &value) == 1 ? value : 0;
}

/* KFD puts a partition's index in the function number. Only the first is a PCI device's own. */
static struct pci_dev *find_device(const char *properties, u32 minor, u32 *index)
{
	u32 domain = property(properties, "domain"), location = property(properties, "location_id");
	u32 bus = PCI_BUS_NUM(location), devfn = location & 0xff;
	struct pci_dev *pdev = pci_get_domain_bus_and_slot(domain, bus, devfn);
	char numbers[16];

	*index = 0;
	if (pdev &&
	    !amdclean_path_read(numbers, sizeof(numbers),
				"/sys/bus/pci/devices/%s/drm/renderD%u/dev", pci_name(pdev), minor))
		return pdev;
	pci_dev_put(pdev);
	*index = PCI_FUNC(devfn);
	return pci_get_domain_bus_and_slot(domain, bus, PCI_DEVFN(PCI_SLOT(devfn), 0));
}

/* The cleaning is part of the firmware's scheduler. */
static bool firmware_schedules(void)
{
	int policy;

	return !amdclean_path_read_int(&policy, AMDGPU_PARAMETERS "/sched_policy") &&
	       policy != SCHEDULING_BY_DRIVER;
}

static int read_isolation(struct amdclean_node *node, u32 firmware)
{
	char parameter[16], values[64], own;
	bool is_bool;
	int err;

	err = amdclean_path_read(parameter, sizeof(parameter),
				 AMDGPU_PARAMETERS "/enforce_isolation");
	if (err && err != -ENOENT)
		return err;
	is_bool = err || *parameter == 'Y' || *parameter == 'N';

	err = amdclean_path_read(values, sizeof(values),
				 "/sys/bus/pci/devices/%s/enforce_isolation", pci_name(node->pdev));
	if (err == -ENOENT) {
		if (*parameter == 'Y' || (*parameter >= '1' && *parameter <= '9'))
			node->isolation = AMDCLEAN_ISOLATION_NO_CLEANER;
		return 0;
	}
	if (err)
		return err;

	/* One digit and one space a partition. */
	if (2 * node->index >= strlen(values))
		return -EPROTO;
	own = values[2 * node->index];
	if (own == '1' && firmware_schedules())
		node->isolation = firmware < CLEANER_FIRMWARE ? AMDCLEAN_ISOLATION_OLD_FIRMWARE :
								AMDCLEAN_ISOLATION_CLEANS;
	else if (own != '0')
		node->isolation = AMDCLEAN_ISOLATION_NO_CLEANER;
	else if (is_bool && strchr(values, '1'))
		/* Such a driver can oops on a job anywhere on the GPU. */
		node->isolation = AMDCLEAN_ISOLATION_ON_SIBLING;
	return 0;
}

static int describe(struct amdclean_node *node, const char *properties)
{
	char numbers[16];

	if (property(properties, "gfx_target_version") != GFX942)
		return 0;
	node->minor = property(properties, "drm_render_minor");
	node->xccs = property(properties, "num_xcc");
	node->cus = property(properties, "simd_count") / (property(properties, "simd_per_cu") ?: 1);
	node->pdev = find_device(properties, node->minor, &node->index);
	/*
	 * An unbound GPU's nodes and sysfs files stay for as long as somebody has it open, and
	 * reading those files would oops.
	 */
	if (!node->pdev || !pci_get_drvdata(node->pdev) ||
	    amdclean_path_read(numbers, sizeof(numbers), "/sys/class/drm/renderD%u/dev",
			       node->minor))
		return UNBOUND;
	return read_isolation(node, property(properties, "fw_version"));
}

static int visit_node(const char *path, void *data)
{
	struct amdclean_node node = {};
	struct scan *scan = data;
	int gpu_id, err;

	/* Those with a gpu_id of 0 are CPUs. */
	err = amdclean_path_read_int(&gpu_id, "%s/gpu_id", path);
	if (err || !gpu_id)
		return err;
	node.gpu_id = gpu_id;

	scan->properties[0] = '\n';
	err = amdclean_path_read(scan->properties + 1, PROPERTIES_BYTES - 1, "%s/properties", path);
	err = err ?: describe(&node, scan->properties);
	err = err ?: scan->visit(&node, scan->data);
	pci_dev_put(node.pdev);
	return err == UNBOUND ? 0 : err;
}

static void scan_nodes(struct work_struct *work)
{
	struct scan *scan = container_of(work, struct scan, work);

	scan->err = amdclean_path_for_each(SYSFS_KFD "/topology/nodes", visit_node, scan);
}

int amdclean_topology_scan(int (*visit)(const struct amdclean_node *node, void *data), void *data)
{
	struct scan scan = { .visit = visit, .data = data };

	scan.properties = kmalloc(PROPERTIES_BYTES, GFP_KERNEL);
	if (!scan.properties)
		return -ENOMEM;
	INIT_WORK_ONSTACK(&scan.work, scan_nodes);
	queue_work(amdclean_wq, &scan.work);
	flush_work(&scan.work);
	destroy_work_on_stack(&scan.work);
	kfree(scan.properties);
	return scan.err;
}
