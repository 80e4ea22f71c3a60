// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <sys/param.h>

#include "gfx942.h"
#include "loader.h"
#include "runner.h"

#define MAX_THREADS	 1024
#define MAX_ACCUM_OFFSET 256
/* A kernel with preloaded arguments starts with this much code for firmware that cannot do it. */
#define PRELOAD_PROLOGUE_BYTES 256

/* Priority, privilege, single step, one group a CU, and the debugger's flag. */
#define RSRC1_FIRMWARE (3U << 10 | BIT(20) | BIT(22) | BIT(24) | BIT(25))
/* The trap handler, two exceptions, and the LDS size. */
#define RSRC2_FIRMWARE (RSRC2_TRAP_PRESENT | 3U << 13 | 0x1ffU << 15)

#define RSRC2_SCRATCH	       BIT(0)
#define RSRC3_ACCUM_MASK       0x3fU
#define USER_SGPRS_OF(rsrc2)   ((rsrc2) >> 1 & 0x1f)
#define PACKET_KERNEL_DISPATCH 2

/* hsa_kernel_dispatch_packet_t, where compiled code may look up its grid. */
struct dispatch_packet {
	u16 header;
	u16 dimensions;
	u16 threads[4];
	u32 grid[3];
	u32 scratch_bytes;
	u32 lds_bytes;
	u64 descriptor_va;
	u64 kernarg_va;
	u64 unused[2];
};

static int refuse(const struct kernel *kernel, const char *why, struct failure *failure)
{
	return fail(failure, "payload", "cannot launch %.200s: %s", span_text(kernel->name), why);
}

static u32 dimensions(const struct call *call)
{
	u32 count = 3;

	while (count > 1 && call->groups[count - 1] == 1 && call->threads[count - 1] == 1)
		count--;
	return count;
}

/* The axis of an argument whose kind is @prefix and then x, y or z; or -1. */
static int axis_of(const struct argument *argument, const char *prefix)
{
	struct span kind = argument->kind;
	int axis;

	if (!span_starts_with(kind, prefix) || kind.bytes != strlen(prefix) + 1)
		return -1;
	axis = kind.at[kind.bytes - 1] - 'x';
	return axis >= 0 && axis < 3 ? axis : -1;
}

/* Grids here are whole workgroups from the origin, so the other hidden arguments stay zero. */
static u32 hidden_value(const struct argument *argument, const struct call *call)
{
	int count = axis_of(argument, "hidden_block_count_");
	int size = axis_of(argument, "hidden_group_size_");

	if (count >= 0)
		return call->groups[count];
	if (size >= 0)
		return call->threads[size];
	return span_is(argument->kind, "hidden_grid_dims") ? dimensions(call) : 0;
}

/* A hidden argument that is not known to be ours to fill, or to be zero, is a runtime's. */
static bool needs_runtime(const struct argument *argument)
{
	static const char *const ours[] = {
		"hidden_block_count_",	 "hidden_group_size_",
		"hidden_grid_dims",	 "hidden_remainder_",
		"hidden_global_offset_", "hidden_none",
		"HiddenGlobalOffset",	 "HiddenNone",
	};
	struct span kind = argument->kind;

	for (size_t i = 0; i < ARRAY_SIZE(ours); i++)
		if (span_starts_with(kind, ours[i]))
			return false;
	return span_starts_with(kind, "hidden_") || span_starts_with(kind, "Hidden") ||
	       span_is(kind, "dynamic_shared_pointer") || span_is(kind, "DynamicSharedPointer");
}

static int make_kernarg(const struct kernel *kernel, const struct call *call, struct arena *arena,
			struct block *kernarg, struct failure *failure)
{
	u64 bytes =
		kernel->descriptor.granted[RESOURCE_KERNARG] ?: kernel->claimed[RESOURCE_KERNARG];

	if (call->argument_bytes > bytes)
		return refuse(kernel, "it takes fewer bytes of arguments", failure);
	if (arena_take(arena, bytes, kernarg, failure))
		return -1;
	if (call->argument_bytes)
		memcpy(kernarg->cpu, call->arguments, call->argument_bytes);

	for (u32 i = 0; i < kernel->argument_count; i++) {
		const struct argument *argument = &kernel->arguments[i];
		u64 value = hidden_value(argument, call);

		if (needs_runtime(argument))
			return refuse(kernel, "an argument needs a runtime", failure);
		if ((u64)argument->offset + argument->bytes > bytes)
			return refuse(kernel, "an argument lies outside their block", failure);
		if (value)
			memcpy((char *)kernarg->cpu + argument->offset, &value,
			       MIN(argument->bytes, sizeof(value)));
	}
	return 0;
}

static int make_packet(const struct kernel *kernel, const struct call *call,
		       const struct block *image, u64 kernarg_va, struct arena *arena,
		       struct block *block, struct failure *failure)
{
	struct dispatch_packet packet = {
		.header = PACKET_KERNEL_DISPATCH,
		.dimensions = dimensions(call),
		.lds_bytes = kernel->descriptor.granted[RESOURCE_LDS],
		.descriptor_va = image->va + kernel->descriptor.address,
		.kernarg_va = kernarg_va,
	};

	for (int axis = 0; axis < 3; axis++) {
		packet.threads[axis] = call->threads[axis];
		packet.grid[axis] = call->groups[axis] * call->threads[axis];
	}
	return arena_copy(arena, &packet, sizeof(packet), block, failure);
}

static int set_user_sgprs(const struct kernel *kernel, const struct call *call,
			  const struct block *kernarg, u64 packet_va,
			  struct amdclean_launch *launch, struct failure *failure)
{
	/* With no scratch, all that describes it is zero. So is the id of a queue's first packet. */
	const struct {
		u32 count;
		u32 value[4];
	} items[USER_SGPR_KINDS] = {
		[USER_SCRATCH_BUFFER] = { 4, {} },
		[USER_DISPATCH_PACKET] = { 2, { packet_va, upper_32_bits(packet_va) } },
		[USER_KERNARG] = { 2, { kernarg->va, upper_32_bits(kernarg->va) } },
		[USER_DISPATCH_ID] = { 2, {} },
		[USER_FLAT_SCRATCH] = { 2, {} },
		[USER_SCRATCH_BYTES] = { 1, {} },
		[USER_GROUPS_X] = { 1, { call->groups[0] } },
		[USER_GROUPS_Y] = { 1, { call->groups[1] } },
		[USER_GROUPS_Z] = { 1, { call->groups[2] } },
	};
	const struct descriptor *descriptor = &kernel->descriptor;
	u32 room = USER_SGPRS_OF(descriptor->rsrc2), used = 0, needed = descriptor->preload_dwords;
	struct span preloaded;

	for (enum user_sgpr each = 0; each < USER_SGPR_KINDS; each++)
		needed += descriptor->user_sgprs & BIT(each) ? items[each].count : 0;
	if (needed > room || room > AMDCLEAN_MAX_USER_SGPRS)
		return refuse(kernel, "its user SGPRs do not fit their count", failure);
	if (!span_slice((struct span){ kernarg->cpu, kernarg->bytes },
			4 * descriptor->preload_first, 4 * descriptor->preload_dwords, &preloaded))
		return refuse(kernel, "it preloads more than its arguments", failure);

	for (enum user_sgpr each = 0; each < USER_SGPR_KINDS; each++)
		for (u32 i = 0; descriptor->user_sgprs & BIT(each) && i < items[each].count; i++)
			launch->user_data[used++] = items[each].value[i];
	/* Last, as the compiler has it; a table in LLVM's manual puts the scratch size later. */
	memcpy(launch->user_data + used, preloaded.at, preloaded.bytes);
	return 0;
}

static u64 entry_of(const struct descriptor *descriptor)
{
	return descriptor->entry + (descriptor->preload_dwords ? PRELOAD_PROLOGUE_BYTES : 0);
}

/* Returns why the kernel cannot run here, or NULL. A group that fits no CU would hang the ring. */
static const char *obstacle(const struct kernel *kernel, const struct call *call,
			    const struct block *image)
{
	const struct descriptor *descriptor = &kernel->descriptor;
	u64 threads = 1;

	for (int axis = 0; axis < 3; axis++) {
		u64 grid = (u64)call->groups[axis] * call->threads[axis];

		if (!grid || grid > UINT32_MAX)
			return "the grid is empty or too large";
		threads *= MIN(call->threads[axis], MAX_THREADS + 1);
	}
	if (!kernel->has_descriptor)
		return "it has no descriptor";
	if (entry_of(descriptor) >= image->bytes || descriptor->entry % AMDCLEAN_CODE_ALIGNMENT)
		return "its entry point is misplaced";
	if (descriptor->granted[RESOURCE_SCRATCH] || descriptor->dynamic_stack ||
	    descriptor->rsrc2 & RSRC2_SCRATCH)
		return "it needs scratch memory";
	if (descriptor->user_sgprs & BIT(USER_QUEUE))
		return "it needs a queue";
	if (descriptor->rsrc1 & RSRC1_FIRMWARE || descriptor->rsrc2 & RSRC2_FIRMWARE)
		return "its descriptor sets fields that belong to the firmware";
	if (threads > MIN(kernel->max_threads ?: MAX_THREADS, MAX_THREADS))
		return "the workgroup is larger than it allows";
	if (descriptor->granted[RESOURCE_LDS] > GFX942_LDS_BYTES ||
	    howmany(threads, 64 * SIMDS_PER_CU) * descriptor->granted[RESOURCE_VGPRS] >
		    GFX942_VGPR_ROWS)
		return "a workgroup does not fit on a CU";
	return NULL;
}

int loader_launch(const struct kernel *kernel, const struct call *call, const struct block *image,
		  struct arena *arena, struct amdclean_launch *launch, struct failure *failure)
{
	const struct descriptor *descriptor = &kernel->descriptor;
	u32 first_agpr = descriptor->granted[RESOURCE_VGPRS] - descriptor->granted[RESOURCE_AGPRS];
	const char *why = obstacle(kernel, call, image);
	struct block kernarg = {}, packet;

	if (why)
		return refuse(kernel, why, failure);
	if (make_kernarg(kernel, call, arena, &kernarg, failure) ||
	    make_packet(kernel, call, image, kernarg.va, arena, &packet, failure))
		return -1;

	/* Version 2 has no RSRC3, and so no AGPRs. */
	*launch = (struct amdclean_launch){
		.code_va = image->va + entry_of(descriptor),
		.rsrc1 = descriptor->rsrc1,
		.rsrc2 = descriptor->rsrc2 | RSRC2_LDS(descriptor->granted[RESOURCE_LDS]),
		.rsrc3 = (descriptor->rsrc3 & ~RSRC3_ACCUM_MASK) |
			 RSRC3_ACCUM_OFFSET(MIN(first_agpr, MAX_ACCUM_OFFSET)),
	};
	memcpy(launch->groups, call->groups, sizeof(launch->groups));
	memcpy(launch->threads, call->threads, sizeof(launch->threads));
	return set_user_sgprs(kernel, call, &kernarg, packet.va, launch, failure);
}
