/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the whole module shares. */
#ifndef AMDCLEAN_MAIN_H
#define AMDCLEAN_MAIN_H

#include <linux/printk.h>
#include <linux/workqueue.h>

#undef pr_fmt
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

/* Its workers are in the root cgroup and see the host's /dev and /sys, whoever loads us. */
extern struct workqueue_struct *amdclean_wq;

bool amdclean_enforcing(void);

#endif
