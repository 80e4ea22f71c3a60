// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Wipes an AMD MI300's registers and LDS between tenants, beside an unmodified amdgpu. */
#include <linux/module.h>

#include "channel.h"
#include "gate.h"
#include "main.h"
#include "parameter.h"
#include "registry.h"
#include "sysfs.h"
#include "version.h"

#define CREATE_TRACE_POINTS
#include "trace.h"

enum {
	MODE_ENFORCE,
	MODE_AUDIT
};

AMDCLEAN_CHOICE(mode, "enforce", "audit");
MODULE_PARM_DESC(mode, "enforce (default), or audit: clean and count, but refuse nobody");

struct workqueue_struct *amdclean_wq;

bool amdclean_enforcing(void)
{
	return mode.chosen == MODE_ENFORCE;
}

static int __init amdclean_init(void)
{
	int err;

	amdclean_wq = alloc_workqueue(KBUILD_MODNAME, WQ_UNBOUND | WQ_FREEZABLE, 0);
	if (!amdclean_wq)
		return -ENOMEM;
	err = amdclean_channels_init();
	if (err)
		goto err_channels;
	err = amdclean_sysfs_init();
	if (err)
		goto err_sysfs;
	err = amdclean_registry_init();
	if (err)
		goto err_registry;

	/* Hook first and look for running jobs afterwards, so that none falls in between. */
	err = amdclean_gate_init();
	if (!err)
		err = amdclean_registry_start();
	if (!err)
		return 0;

	amdclean_registry_stop();
	amdclean_gate_exit();
	amdclean_registry_exit();
err_registry:
	amdclean_sysfs_exit();
err_sysfs:
	amdclean_channels_exit();
err_channels:
	destroy_workqueue(amdclean_wq);
	return err;
}

static void __exit amdclean_exit(void)
{
	amdclean_registry_stop();
	amdclean_gate_exit();
	amdclean_registry_exit();
	amdclean_sysfs_exit();
	amdclean_channels_exit();
	destroy_workqueue(amdclean_wq);
	pr_info("unloaded: nothing is cleaned between jobs from now on\n");
}

module_init(amdclean_init);
module_exit(amdclean_exit);

MODULE_DESCRIPTION("Wipes AMD MI300 registers and LDS between tenants");
MODULE_LICENSE("Dual MIT/GPL");
MODULE_VERSION(AMDCLEAN_VERSION);
