/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The host's /sys and /dev. Only for workers of amdclean_wq; each takes a printf-style path. */
#ifndef AMDCLEAN_PATH_H
#define AMDCLEAN_PATH_H

#include <linux/fs.h>

#define SYSFS_KFD	  "/sys/class/kfd/kfd"
#define AMDGPU_PARAMETERS "/sys/module/amdgpu/parameters"

__printf(2, 3) struct file *amdclean_path_open(int flags, const char *format, ...);
void amdclean_path_close(struct file *file);
/* @text ends up terminated, and empty after an error. */
__printf(3, 4) int amdclean_path_read(char *text, size_t size, const char *format, ...);
__printf(2, 3) int amdclean_path_read_int(int *value, const char *format, ...);
/* Calls @visit with the path of each subdirectory, until it returns other than zero. */
int amdclean_path_for_each(const char *directory, int (*visit)(const char *path, void *data),
			   void *data);

#endif
