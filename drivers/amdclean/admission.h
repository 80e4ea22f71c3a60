/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Who gets onto a partition, who waits, and who is refused. */
#ifndef AMDCLEAN_ADMISSION_H
#define AMDCLEAN_ADMISSION_H

#include <drm/drm_file.h>

#include "holder.h"

/* amdgpu's VM is the start of its file's data. If not, amdclean_claim_end() notices. */
static inline const void *amdclean_key_of(const struct drm_file *file)
{
	return file->driver_priv;
}

/**
 * amdclean_claim() - make the calling process a holder, before its call reaches the driver
 * @partition: where the call would start waves
 * @kind: what @key is
 * @key: the driver's structure, which the call keeps alive
 *
 * Return: 0, after which amdclean_claim_end() must follow, or
 * * -EBUSY: another tenant is alive there, or the proof is overdue
 * * -EIO: the partition is shut
 * * -EPERM: the caller's device cgroup denies it
 * * -EACCES: it is isolated, and this is a libdrm job
 * * -ESTALE: it was retired; look it up again
 * * -EINTR: the caller was killed
 * * -ENOMEM
 */
int amdclean_claim(struct amdclean_partition *partition, enum amdclean_holder_kind kind,
		   const void *key);
/* Gives a claim by file its witness, before the job is submitted. */
int amdclean_claim_watch(struct amdclean_partition *partition, struct drm_file *file);
/* A claim none of whose calls succeeded is dropped. */
void amdclean_claim_end(struct amdclean_partition *partition, const void *key, bool succeeded);

bool amdclean_device_cgroup_allows(const struct amdclean_partition *partition);
/* Counts and logs the caller's refusal. Returns @err, or 0 in audit mode. */
int amdclean_refuse(struct amdclean_partition *partition, int err, const char *why);
/* Until the caller exits, only it and its descendants are admitted, and others wait. */
int amdclean_reserve(struct amdclean_partition *partition, bool reserve);

#endif
