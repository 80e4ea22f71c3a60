/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Whole sysfs files, named by a format. Each call returns 0, or -1 with errno set. */
#ifndef SYSFS_H
#define SYSFS_H

#include "base.h"

#define SYSFS_PCI	  "/sys/bus/pci/devices"
#define SYSFS_KFD	  "/sys/class/kfd/kfd"
#define AMDGPU_PARAMETERS "/sys/module/amdgpu/parameters"
#define MODULE_PARAMETERS "/sys/module/amdclean/parameters"
#define MODULE_PARTITIONS "/sys/kernel/amdclean"

/* Leaves out the final newline. */
int sysfs_read(char *text, size_t size, const char *format, ...)
	__attribute__((format(printf, 3, 4)));
int sysfs_read_number(long long *number, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
int sysfs_write(const char *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool sysfs_exists(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
