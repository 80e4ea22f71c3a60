// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <sys/param.h>

#include "descriptor.h"

#define V2_DYNAMIC_STACK BIT(20)
#define V3_WAVE32	 BIT(10)
#define V3_DYNAMIC_STACK BIT(11)

#define SGPR_UNIT  8
#define ACCUM_UNIT 4

size_t descriptor_bytes(u32 version)
{
	return version == 2 ? 256 : 64;
}

static u64 field(struct span raw, size_t offset, size_t bytes)
{
	u64 value = 0;

	if (span_slice(raw, offset, bytes, &raw))
		span_take_number(&raw, bytes, &value);
	return value;
}

/* amd_kernel_code_t. Returns whether it asks for 32 lanes. */
static bool decode_v2(struct descriptor *descriptor, struct span raw)
{
	u32 properties = field(raw, 56, 4);

	descriptor->granted[RESOURCE_SCRATCH] = field(raw, 60, 4);
	descriptor->granted[RESOURCE_LDS] = field(raw, 64, 4);
	descriptor->granted[RESOURCE_KERNARG] = field(raw, 72, 8);
	descriptor->user_sgprs = properties & (BIT(USER_SGPR_KINDS) - 1);
	descriptor->dynamic_stack = properties & V2_DYNAMIC_STACK;
	return field(raw, 103, 1) == 5;
}

static bool decode_v3(struct descriptor *descriptor, struct span raw)
{
	u32 properties = field(raw, 56, 2), preload = field(raw, 58, 2);

	descriptor->granted[RESOURCE_LDS] = field(raw, 0, 4);
	descriptor->granted[RESOURCE_SCRATCH] = field(raw, 4, 4);
	descriptor->granted[RESOURCE_KERNARG] = field(raw, 8, 4);
	descriptor->rsrc3 = field(raw, 44, 4);
	descriptor->user_sgprs = properties & (BIT(USER_GROUPS_X) - 1);
	descriptor->dynamic_stack = properties & V3_DYNAMIC_STACK;
	descriptor->preload_dwords = preload & 0x7f;
	descriptor->preload_first = preload >> 7;
	return properties & V3_WAVE32;
}

static u64 vgpr_unit(const struct descriptor *descriptor, const struct family *family)
{
	return family->vgpr_unit * 64 / descriptor->granted[RESOURCE_LANES];
}

static u64 sgprs_for(const struct family *family, u64 count)
{
	return family->sgprs ? roundup(count ?: 1, family->sgpr_granule) : family->sgpr_granule;
}

struct descriptor descriptor_decode(struct span raw, u64 address, u32 version,
				    const struct family *family)
{
	struct descriptor descriptor = {
		.address = address,
		.entry = address + field(raw, 16, 8),
		.rsrc1 = field(raw, 48, 4),
		.rsrc2 = field(raw, 52, 4),
	};
	bool wave32 = version == 2 ? decode_v2(&descriptor, raw) : decode_v3(&descriptor, raw);
	u64 first_agpr = ((descriptor.rsrc3 & 0x3f) + 1) * ACCUM_UNIT;
	u64 *granted = descriptor.granted, vgprs;

	granted[RESOURCE_LANES] = wave32 && family->has_wave32 ? 32 : 64;
	vgprs = ((descriptor.rsrc1 & 0x3f) + 1) * vgpr_unit(&descriptor, family);
	granted[RESOURCE_VGPRS] = vgprs;
	granted[RESOURCE_SGPRS] =
		sgprs_for(family, ((descriptor.rsrc1 >> 6 & 0xf) + 1) * SGPR_UNIT);
	if (family->agprs == AGPRS_OWN_FILE)
		granted[RESOURCE_AGPRS] = vgprs;
	if (family->agprs == AGPRS_AFTER_VGPRS && version > 2 && vgprs > first_agpr)
		granted[RESOURCE_AGPRS] = vgprs - first_agpr;
	return descriptor;
}

bool descriptor_agrees(const struct descriptor *descriptor, const struct family *family,
		       enum resource resource, u64 claimed)
{
	u64 granted = descriptor->granted[resource], unit = vgpr_unit(descriptor, family);

	switch (resource) {
	case RESOURCE_VGPRS:
		return roundup(claimed ?: 1, unit) == granted;
	case RESOURCE_AGPRS:
		/* They get whatever rounding leaves over. */
		return claimed <= granted;
	case RESOURCE_SGPRS:
		return claimed <= granted && sgprs_for(family, claimed) == granted;
	default:
		return claimed == granted;
	}
}

const char *resource_name(enum resource resource)
{
	static const char *const names[RESOURCES] = {
		[RESOURCE_VGPRS] = "vgprs",	     [RESOURCE_AGPRS] = "agprs",
		[RESOURCE_SGPRS] = "sgprs",	     [RESOURCE_LDS] = "lds",
		[RESOURCE_SCRATCH] = "scratch",	     [RESOURCE_KERNARG] = "kernarg",
		[RESOURCE_LANES] = "wavefront_size",
	};

	return names[resource];
}
