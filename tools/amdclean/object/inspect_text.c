// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <inttypes.h>
#include <stdio.h>

#include "footprint.h"
#include "inspect.h"

static const char *const labels[RESOURCES] = {
	[RESOURCE_VGPRS] = "VGPRs",	      [RESOURCE_AGPRS] = "AGPRs",
	[RESOURCE_SGPRS] = "SGPRs",	      [RESOURCE_LDS] = "LDS bytes",
	[RESOURCE_SCRATCH] = "scratch bytes", [RESOURCE_KERNARG] = "argument bytes",
	[RESOURCE_LANES] = "wavefront size",
};

static void print_resources(const struct code_object *object, const struct kernel *kernel)
{
	u32 differing = kernel_disagreements(object, kernel);

	printf("  %-16s%10s%12s\n", "", "metadata", "descriptor");
	for (enum resource each = 0; each < RESOURCES; each++) {
		char claimed[24] = "-", granted[24] = "-";

		if (each == RESOURCE_AGPRS && object->target->family->agprs == AGPRS_NONE)
			continue;
		if (kernel->claims & BIT(each))
			sprintf(claimed, "%u", kernel->claimed[each]);
		if (kernel->has_descriptor)
			sprintf(granted, "%" PRIu64, kernel->descriptor.granted[each]);
		printf("  %-16s%10s%12s%s\n", labels[each], claimed, granted,
		       differing & BIT(each) ? "  disagree" : "");
	}
	if (differing)
		puts("  warning: metadata and descriptor disagree; the hardware obeys the descriptor");
	if (!kernel->has_descriptor)
		puts("  warning: metadata and symbols disagree; with no descriptor it cannot run");
	if (!kernel->has_metadata)
		puts("  warning: no metadata describes this kernel");
}

static void print_state(const struct state_bytes *state)
{
	printf("%" PRIu64 " bytes of VGPRs, %" PRIu64 " of SGPRs, %" PRIu64 " of LDS\n",
	       state->vgpr, state->sgpr, state->lds);
}

static void print_footprint(const struct footprint *footprint)
{
	printf("  a workgroup of %u leaves up to ", footprint->threads);
	print_state(&footprint->group);
	printf("  a CU holds %u at once: ", footprint->groups);
	print_state(&footprint->cu);
}

static void print_argument(const struct argument *argument)
{
	printf("  %8u%6u  %s", argument->offset, argument->bytes, span_text(argument->kind));
	if (argument->type.bytes)
		printf("  %s", span_text(argument->type));
	if (argument->name.bytes)
		printf("  %s", span_text(argument->name));
	putchar('\n');
}

static void print_kernel(const struct code_object *object, const struct kernel *kernel)
{
	printf("\nkernel %s\n", span_text(kernel->name));
	print_resources(object, kernel);
	if (kernel->has_descriptor) {
		struct footprint footprint = kernel_footprint(kernel, object->target->family);

		print_footprint(&footprint);
	}
	if (kernel->argument_count)
		printf("  %8s%6s  %s\n", "offset", "size", "argument");
	for (u32 i = 0; i < kernel->argument_count; i++)
		print_argument(&kernel->arguments[i]);
}

struct printer {
	struct visitor visitor;
	bool started;
};

static void start_entry(struct visitor *visitor, struct span id)
{
	struct printer *printer = (struct printer *)visitor;

	if (printer->started)
		putchar('\n');
	printer->started = true;
	if (id.bytes)
		printf("%s: ", span_text(id));
}

static void print_object(struct visitor *visitor, struct span id, const struct code_object *object)
{
	start_entry(visitor, id);
	printf("%s, code object version %u, %u kernel%s\n", object->target->name, object->version,
	       object->kernel_count, object->kernel_count == 1 ? "" : "s");
	for (u32 i = 0; i < object->kernel_count; i++)
		print_kernel(object, &object->kernels[i]);
}

static void print_skipped(struct visitor *visitor, struct span id, const char *why)
{
	start_entry(visitor, id);
	printf("skipped: %s\n", why);
}

int inspect_text(struct span file, struct failure *failure)
{
	struct printer printer = { .visitor = { print_object, print_skipped } };

	return visit_code_objects(file, &printer.visitor, failure);
}
