/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Running core/'s clean through amdgpu's ioctls, from the kernel. */
#ifndef AMDCLEAN_CHANNEL_H
#define AMDCLEAN_CHANNEL_H

#include "core/clean.h"
#include "topology.h"

/* An open render node with the cleaner's buffers and contexts. */
struct amdclean_channel;

int amdclean_channels_init(void);
void amdclean_channels_exit(void);

/* The rest is for workers of amdclean_wq. Once *@cancel is set, no further round starts. */
struct amdclean_channel *amdclean_channel_open(const struct amdclean_node *node,
					       const bool *cancel);
/* Returns as amdclean_clean() does, -ECANCELED after a reset, or -EINTR. Close it after an error. */
int amdclean_channel_clean(struct amdclean_channel *channel, struct amdclean_clean_report *report);
void amdclean_channel_close(struct amdclean_channel *channel);

#endif
