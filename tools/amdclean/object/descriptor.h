/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A kernel's descriptor: what the hardware obeys when it launches a wave. */
#ifndef OBJECT_DESCRIPTOR_H
#define OBJECT_DESCRIPTOR_H

#include "span.h"
#include "target.h"

/* Bits of a descriptor's properties, in the order in which their values fill the first SGPRs. */
enum user_sgpr {
	USER_SCRATCH_BUFFER,
	USER_DISPATCH_PACKET,
	USER_QUEUE,
	USER_KERNARG,
	USER_DISPATCH_ID,
	USER_FLAT_SCRATCH,
	USER_SCRATCH_BYTES,
	/* Version 2 only. */
	USER_GROUPS_X,
	USER_GROUPS_Y,
	USER_GROUPS_Z,
	USER_SGPR_KINDS
};

/* What a descriptor grants, and metadata claims. */
enum resource {
	RESOURCE_VGPRS,
	RESOURCE_AGPRS,
	RESOURCE_SGPRS,
	RESOURCE_LDS,
	RESOURCE_SCRATCH,
	RESOURCE_KERNARG,
	RESOURCE_LANES,
	RESOURCES
};

/**
 * struct descriptor - either form, decoded
 * @address: of the descriptor, in the loaded object
 * @entry: of the code, likewise; meaningless before linking
 * @granted: registers of a wave, bytes of memory, lanes. VGPRs include AGPRs that follow them
 * @rsrc1: COMPUTE_PGM_RSRC1
 * @rsrc2: COMPUTE_PGM_RSRC2, without the LDS size
 * @rsrc3: COMPUTE_PGM_RSRC3; version 2 has none
 * @user_sgprs: a bit for each enum user_sgpr
 * @preload_dwords: of the arguments, to be passed in SGPRs
 * @preload_first: the first of those dwords
 * @dynamic_stack: the kernel needs more scratch than @granted says
 */
struct descriptor {
	u64 address;
	u64 entry;
	u64 granted[RESOURCES];
	u32 rsrc1;
	u32 rsrc2;
	u32 rsrc3;
	u16 user_sgprs;
	u16 preload_dwords;
	u16 preload_first;
	bool dynamic_stack;
};

size_t descriptor_bytes(u32 version);
/* @raw is descriptor_bytes() long. */
struct descriptor descriptor_decode(struct span raw, u64 address, u32 version,
				    const struct family *family);
/* Whether a descriptor that was made for @claimed would grant what this one does. */
bool descriptor_agrees(const struct descriptor *descriptor, const struct family *family,
		       enum resource resource, u64 claimed);

const char *resource_name(enum resource resource);

#endif
