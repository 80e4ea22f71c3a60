/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The set of partitions, kept in step as GPUs come, go and change their mode. */
#ifndef AMDCLEAN_REGISTRY_H
#define AMDCLEAN_REGISTRY_H

#include "partition.h"

struct drm_file;

/* Pins amdgpu. Until amdclean_registry_start(), lookups wait. */
int amdclean_registry_init(void);
/* Finds the partitions and waits for their first clean. */
int amdclean_registry_start(void);
/* Finishes pending cleans and retires every partition. From then on, nothing is ours. */
void amdclean_registry_stop(void);
void amdclean_registry_exit(void);

/*
 * These return a reference, NULL for a GPU that is not ours, or an error pointer. They wait while
 * the GPU changes. For a file that is not a render node's, any partition of its GPU will do.
 */
struct amdclean_partition *amdclean_lookup_gpu_id(u32 gpu_id);
struct amdclean_partition *amdclean_lookup_file(struct drm_file *file);
/* The first partition from render node @minor on, with a reference, or NULL. */
struct amdclean_partition *amdclean_next_partition(unsigned long minor);

/* Whether @file is older than its GPU's partition mode, and so may reach the wrong XCCs. */
bool amdclean_file_is_stale(const struct drm_file *file);
/* These two do not sleep. */
void amdclean_registry_file_closed(const void *file);
void amdclean_registry_kfd_freed(void);

/* Around a write that changes @pdev's partitions or isolation. Nothing of ours runs in between. */
int amdclean_change_begin(struct pci_dev *pdev);
void amdclean_change_end(struct pci_dev *pdev);

#endif
