// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <stdio.h>

#include "footprint.h"
#include "inspect.h"
#include "output/document.h"

static void add_span(struct json_object *object, const char *key, struct span span)
{
	if (span.bytes)
		json_add_text(object, key, span_text(span));
}

static struct json_object *add_map(struct json_object *object, const char *key)
{
	return json_add_child(object, key, json_object_new_object());
}

static struct json_object *append_map(struct json_object *array)
{
	struct json_object *map = json_object_new_object();

	json_object_array_add(array, map);
	return map;
}

static void add_state(struct json_object *object, const struct state_bytes *state)
{
	json_add_number(object, "vgpr", state->vgpr);
	json_add_number(object, "sgpr", state->sgpr);
	json_add_number(object, "lds", state->lds);
}

static void add_descriptor(struct json_object *object, const struct kernel *kernel,
			   const struct family *family)
{
	struct json_object *descriptor = add_map(object, "descriptor");
	struct json_object *leaves = add_map(object, "leaves");
	struct footprint footprint = kernel_footprint(kernel, family);

	for (enum resource each = 0; each < RESOURCES; each++)
		json_add_number(descriptor, resource_name(each), kernel->descriptor.granted[each]);
	json_add_number(leaves, "threads", footprint.threads);
	json_add_number(leaves, "workgroups", footprint.groups);
	add_state(add_map(leaves, "workgroup"), &footprint.group);
	add_state(add_map(leaves, "cu"), &footprint.cu);
}

static void add_argument(struct json_object *object, const struct argument *argument)
{
	json_add_number(object, "offset", argument->offset);
	json_add_number(object, "size", argument->bytes);
	add_span(object, "kind", argument->kind);
	add_span(object, "type", argument->type);
	add_span(object, "name", argument->name);
}

static void add_metadata(struct json_object *object, const struct kernel *kernel)
{
	struct json_object *metadata = add_map(object, "metadata");
	struct json_object *list = json_add_child(object, "arguments", json_object_new_array());

	for (enum resource each = 0; each < RESOURCES; each++)
		if (kernel->claims & BIT(each))
			json_add_number(metadata, resource_name(each), kernel->claimed[each]);
	for (u32 i = 0; i < kernel->argument_count; i++)
		add_argument(append_map(list), &kernel->arguments[i]);
}

static void add_disagreements(struct json_object *list, const struct code_object *object,
			      const struct kernel *kernel)
{
	u32 differing = kernel_disagreements(object, kernel);

	for (enum resource each = 0; each < RESOURCES; each++)
		if (differing & BIT(each))
			json_object_array_add(list, json_object_new_string(resource_name(each)));
	if (!kernel->has_descriptor)
		json_object_array_add(list, json_object_new_string("no_descriptor"));
	if (!kernel->has_metadata)
		json_object_array_add(list, json_object_new_string("no_metadata"));
}

static struct json_object *new_kernel(const struct code_object *object, const struct kernel *kernel)
{
	struct json_object *json = json_object_new_object();

	add_span(json, "name", kernel->name);
	if (kernel->has_descriptor)
		add_descriptor(json, kernel, object->target->family);
	if (kernel->has_metadata)
		add_metadata(json, kernel);
	add_disagreements(json_add_child(json, "disagreements", json_object_new_array()), object,
			  kernel);
	return json;
}

/* As one tree, a large library would take gigabytes. So the outer levels are printed by hand. */
static void print_value(const char *before, struct json_object *value)
{
	fputs(before, stdout);
	fputs(json_object_to_json_string_ext(value, JSON_C_TO_STRING_SPACED |
							    JSON_C_TO_STRING_NOSLASHESCAPE),
	      stdout);
	json_object_put(value);
}

struct printer {
	struct visitor visitor;
	bool started;
};

static void start_entry(struct visitor *visitor, struct span id)
{
	struct printer *printer = (struct printer *)visitor;

	printf("%s\n  { ", printer->started ? "," : "");
	printer->started = true;
	if (id.bytes) {
		print_value("\"id\": ", json_object_new_string(span_text(id)));
		fputs(", ", stdout);
	}
}

static void print_object(struct visitor *visitor, struct span id, const struct code_object *object)
{
	start_entry(visitor, id);
	printf("\"target\": \"%s\", \"code_object_version\": %u, \"kernels\": [",
	       object->target->name, object->version);
	for (u32 i = 0; i < object->kernel_count; i++)
		print_value(i ? ",\n    " : "\n    ", new_kernel(object, &object->kernels[i]));
	fputs(" ] }", stdout);
}

static void print_skipped(struct visitor *visitor, struct span id, const char *why)
{
	start_entry(visitor, id);
	print_value("\"skipped\": ", json_object_new_string(why));
	fputs(", \"kernels\": [ ] }", stdout);
}

int inspect_json(struct span file, struct failure *failure)
{
	struct printer printer = { .visitor = { print_object, print_skipped } };

	printf("{ \"version\": %d, \"objects\": [", JSON_FORMAT_VERSION);
	if (visit_code_objects(file, &printer.visitor, failure))
		return -1;
	puts(" ] }");
	return 0;
}
