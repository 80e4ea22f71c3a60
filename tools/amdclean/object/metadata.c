// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <msgpack.h>
#include <sys/param.h>

#include "framing.h"
#include "metadata.h"

/* Version 2 has no offsets, and keeps the resources in a map of their own. */
struct keys {
	const char *kernels, *name, *symbol, *resources, *max_threads, *resource[RESOURCES];
	const char *arguments, *type, *kind, *bytes, *offset, *alignment;
};

static const struct keys v2_keys = {
	.kernels = "Kernels",
	.name = "Name",
	.symbol = "Name",
	.resources = "CodeProps",
	.max_threads = "MaxFlatWorkGroupSize",
	.resource[RESOURCE_VGPRS] = "NumVGPRs",
	.resource[RESOURCE_SGPRS] = "NumSGPRs",
	.resource[RESOURCE_LDS] = "GroupSegmentFixedSize",
	.resource[RESOURCE_SCRATCH] = "PrivateSegmentFixedSize",
	.resource[RESOURCE_KERNARG] = "KernargSegmentSize",
	.resource[RESOURCE_LANES] = "WavefrontSize",
	.arguments = "Args",
	.type = "TypeName",
	.kind = "ValueKind",
	.bytes = "Size",
	.alignment = "Align",
};

static const struct keys v3_keys = {
	.kernels = "amdhsa.kernels",
	.name = ".name",
	.symbol = ".symbol",
	.max_threads = ".max_flat_workgroup_size",
	.resource[RESOURCE_VGPRS] = ".vgpr_count",
	.resource[RESOURCE_AGPRS] = ".agpr_count",
	.resource[RESOURCE_SGPRS] = ".sgpr_count",
	.resource[RESOURCE_LDS] = ".group_segment_fixed_size",
	.resource[RESOURCE_SCRATCH] = ".private_segment_fixed_size",
	.resource[RESOURCE_KERNARG] = ".kernarg_segment_size",
	.resource[RESOURCE_LANES] = ".wavefront_size",
	.arguments = ".args",
	.type = ".type_name",
	.kind = ".value_kind",
	.bytes = ".size",
	.offset = ".offset",
};

/* @value holds one kernel at a time: unpacked, a whole document can take 24 times its size. */
struct reader {
	struct code_object *object;
	const struct keys *keys;
	struct failure *failure;
	struct span rest;
	msgpack_unpacked value;
};

static int damaged(struct reader *reader, const char *how)
{
	return fail(reader->failure, "file", "damaged metadata: %s", how);
}

static struct span text_of(const msgpack_object *value)
{
	if (!value || value->type != MSGPACK_OBJECT_STR)
		return (struct span){};
	return (struct span){ value->via.str.ptr, value->via.str.size };
}

static const msgpack_object *member(const msgpack_object *map, const char *key)
{
	if (!map || !key || map->type != MSGPACK_OBJECT_MAP)
		return NULL;
	for (u32 i = 0; i < map->via.map.size; i++)
		if (span_is(text_of(&map->via.map.ptr[i].key), key))
			return &map->via.map.ptr[i].val;
	return NULL;
}

/* Returns whether the number is there. One of the wrong type also sets the failure. */
static bool get_number(struct reader *reader, const msgpack_object *map, const char *key,
		       u32 *number)
{
	const msgpack_object *value = member(map, key);

	if (!value)
		return false;
	if (value->type != MSGPACK_OBJECT_POSITIVE_INTEGER || value->via.u64 > UINT32_MAX) {
		fail(reader->failure, "file", "damaged metadata: %s is no 32-bit count", key);
		return false;
	}
	*number = value->via.u64;
	return true;
}

static struct span get_text(struct reader *reader, const msgpack_object *map, const char *key)
{
	struct span text = text_of(member(map, key));

	check_name(text, reader->failure);
	return text;
}

/* @end is that of the argument before. */
static int read_argument(struct reader *reader, const msgpack_object *map, u64 end,
			 struct argument *argument)
{
	const struct keys *keys = reader->keys;
	u32 alignment;

	argument->name = get_text(reader, map, keys->name);
	argument->type = get_text(reader, map, keys->type);
	argument->kind = get_text(reader, map, keys->kind);
	if (!get_number(reader, map, keys->bytes, &argument->bytes))
		return damaged(reader, "an argument has no size");
	if (get_number(reader, map, keys->offset, &argument->offset))
		return 0;
	if (!get_number(reader, map, keys->alignment, &alignment) || !alignment ||
	    end + alignment > UINT32_MAX)
		return damaged(reader, "an argument has no place");
	argument->offset = roundup(end, alignment);
	return 0;
}

static int read_arguments(struct reader *reader, const msgpack_object *list, struct kernel *kernel)
{
	u64 end = 0;

	if (!list || list->type != MSGPACK_OBJECT_ARRAY || !list->via.array.size)
		return 0;
	if (list->via.array.size > MAX_ARGUMENTS)
		return fail(reader->failure, "limit", "a kernel has more than %d arguments",
			    MAX_ARGUMENTS);
	kernel->arguments = calloc(list->via.array.size, sizeof(*kernel->arguments));
	if (!kernel->arguments)
		return fail(reader->failure, "system", "out of memory");
	kernel->argument_count = list->via.array.size;

	for (u32 i = 0; i < kernel->argument_count; i++) {
		if (read_argument(reader, &list->via.array.ptr[i], end, &kernel->arguments[i]))
			return -1;
		end = (u64)kernel->arguments[i].offset + kernel->arguments[i].bytes;
	}
	return 0;
}

static int read_kernel(struct reader *reader, const msgpack_object *map)
{
	const struct keys *keys = reader->keys;
	const msgpack_object *resources = keys->resources ? member(map, keys->resources) : map;
	struct kernel *kernel = code_object_add_kernel(reader->object, reader->failure);

	if (!kernel)
		return -1;
	kernel->has_metadata = true;
	kernel->name = get_text(reader, map, keys->name);
	kernel->symbol = get_text(reader, map, keys->symbol);
	if (!kernel->name.bytes)
		return damaged(reader, "a kernel has no name");

	get_number(reader, resources, keys->max_threads, &kernel->max_threads);
	for (enum resource each = 0; each < RESOURCES; each++)
		if (get_number(reader, resources, keys->resource[each], &kernel->claimed[each]))
			kernel->claims |= BIT(each);
	read_arguments(reader, member(map, keys->arguments), kernel);
	return *reader->failure->reason ? -1 : 0;
}

int refuse_large_entry(struct failure *failure)
{
	return fail(failure, "limit", "an entry of the metadata is larger than %llu MiB",
		    MAX_KERNEL_METADATA_BYTES / MIB);
}

static int unpack_value(struct reader *reader)
{
	struct span window = { reader->rest.at,
			       MIN(reader->rest.bytes, MAX_KERNEL_METADATA_BYTES) };
	struct span value;
	size_t used = 0;

	if (!frame_take_value(&window, &value)) {
		if (reader->rest.bytes <= MAX_KERNEL_METADATA_BYTES)
			return damaged(reader, "it ends early");
		return refuse_large_entry(reader->failure);
	}
	if (msgpack_unpack_next(&reader->value, value.at, value.bytes, &used) !=
	    MSGPACK_UNPACK_SUCCESS)
		return damaged(reader, "not MessagePack, or nested too deeply");
	span_take(&reader->rest, used, &value);
	return 0;
}

static bool enter(struct reader *reader, enum frame wanted, u64 *count)
{
	enum frame frame;

	return frame_take_header(&reader->rest, &frame, count) && frame == wanted;
}

static int read_kernels(struct reader *reader)
{
	u64 count;

	if (!enter(reader, FRAME_ARRAY, &count))
		return damaged(reader, "the kernels are not a list");
	if (count > MAX_KERNELS)
		return fail(reader->failure, "limit", "more than %d kernels", MAX_KERNELS);
	while (count--)
		if (unpack_value(reader) || read_kernel(reader, &reader->value.data))
			return -1;
	return 0;
}

static int read_document(struct reader *reader)
{
	u64 count;

	if (!enter(reader, FRAME_MAP, &count))
		return damaged(reader, "it is not a map");
	while (count--) {
		if (unpack_value(reader))
			return -1;
		if (span_is(text_of(&reader->value.data), reader->keys->kernels) ?
			    read_kernels(reader) :
			    unpack_value(reader))
			return -1;
	}
	return 0;
}

int metadata_read(struct code_object *object, struct span document, struct failure *failure)
{
	struct reader reader = {
		.object = object,
		.keys = object->version == 2 ? &v2_keys : &v3_keys,
		.failure = failure,
		.rest = document,
	};
	int err;

	msgpack_unpacked_init(&reader.value);
	do
		err = read_document(&reader);
	while (!err && object->version == 2 && reader.rest.bytes);
	msgpack_unpacked_destroy(&reader.value);
	return err;
}
