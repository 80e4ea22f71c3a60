// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <endian.h>
#include <msgpack.h>
#include <msgpack/fbuffer.h>
#include <sys/param.h>
#include <yaml.h>

#include "metadata.h"

#define MAX_DEPTH	  16
#define MAX_PENDING_BYTES (2 * MAX_KERNEL_METADATA_BYTES)
#define MSGPACK_ARRAY32	  0xdd
#define MSGPACK_MAP32	  0xdf

/* @pending counts the bytes that the parser has read since its last event. */
struct conversion {
	struct span rest;
	size_t pending;
	yaml_parser_t parser;
	msgpack_packer packer;
	FILE *out;
};

enum step {
	STEP_BAD,
	STEP_VALUE,
	STEP_END,
};

static enum step convert_value(struct conversion *conversion, u32 depth);

static enum step convert_scalar(struct conversion *conversion, const yaml_event_t *event)
{
	const char *text = (const char *)event->data.scalar.value;
	size_t length = event->data.scalar.length;

	if (event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && length &&
	    strspn(text, "0123456789") == length) {
		msgpack_pack_uint64(&conversion->packer, strtoull(text, NULL, 10));
	} else {
		msgpack_pack_str(&conversion->packer, length);
		msgpack_pack_str_body(&conversion->packer, text, length);
	}
	return STEP_VALUE;
}

/* MessagePack has the count in front, so it is filled in afterwards. */
static enum step convert_collection(struct conversion *conversion, u8 type, u32 depth)
{
	long start = ftell(conversion->out), end;
	u32 count = 0;
	enum step step;

	if (depth == MAX_DEPTH)
		return STEP_BAD;
	fputc(type, conversion->out);
	fwrite(&count, sizeof(count), 1, conversion->out);
	while ((step = convert_value(conversion, depth + 1)) == STEP_VALUE)
		count++;

	count = htobe32(type == MSGPACK_MAP32 ? count / 2 : count);
	end = ftell(conversion->out);
	fseek(conversion->out, start + 1, SEEK_SET);
	fwrite(&count, sizeof(count), 1, conversion->out);
	fseek(conversion->out, end, SEEK_SET);
	return step == STEP_END ? STEP_VALUE : STEP_BAD;
}

static enum step convert_event(struct conversion *conversion, const yaml_event_t *event, u32 depth)
{
	switch (event->type) {
	case YAML_STREAM_START_EVENT:
	case YAML_DOCUMENT_START_EVENT:
		return convert_value(conversion, depth);
	case YAML_SCALAR_EVENT:
		return convert_scalar(conversion, event);
	case YAML_SEQUENCE_START_EVENT:
		return convert_collection(conversion, MSGPACK_ARRAY32, depth);
	case YAML_MAPPING_START_EVENT:
		return convert_collection(conversion, MSGPACK_MAP32, depth);
	case YAML_SEQUENCE_END_EVENT:
	case YAML_MAPPING_END_EVENT:
		return STEP_END;
	default:
		/* No compiler writes an alias, and a few of them can stand for any size. */
		return STEP_BAD;
	}
}

static enum step convert_value(struct conversion *conversion, u32 depth)
{
	yaml_event_t event;
	enum step step;

	if (!yaml_parser_parse(&conversion->parser, &event))
		return STEP_BAD;
	conversion->pending = 0;
	step = convert_event(conversion, &event, depth);
	yaml_event_delete(&event);
	return step;
}

/* libyaml holds a whole value in memory, so it is fed no more than a sound one can need. */
static int feed_parser(void *data, u8 *buffer, size_t room, size_t *bytes)
{
	struct conversion *conversion = data;
	struct span piece;

	*bytes = MIN(room, conversion->rest.bytes);
	span_take(&conversion->rest, *bytes, &piece);
	memcpy(buffer, piece.at, *bytes);
	conversion->pending += *bytes;
	return conversion->pending <= MAX_PENDING_BYTES;
}

static int explain(const struct conversion *conversion, struct failure *failure)
{
	if (conversion->pending > MAX_PENDING_BYTES)
		return refuse_large_entry(failure);
	return fail(failure, "file", "damaged metadata: %s",
		    conversion->parser.problem ?: "YAML that is too deep or has aliases");
}

int yaml_to_msgpack(struct span yaml, FILE *out, struct failure *failure)
{
	struct conversion conversion = { .rest = { yaml.at, strnlen(yaml.at, yaml.bytes) },
					 .out = out };
	int err;

	/* Directives would come before this, and libyaml takes quadratic time over them. */
	if (!span_starts_with(yaml, "---"))
		return fail(failure, "file", "damaged metadata: the YAML does not start with ---");
	if (!yaml_parser_initialize(&conversion.parser))
		return fail(failure, "system", "out of memory");
	msgpack_packer_init(&conversion.packer, out, msgpack_fbuffer_write);
	yaml_parser_set_input(&conversion.parser, feed_parser, &conversion);
	err = convert_value(&conversion, 0) == STEP_VALUE ? 0 : explain(&conversion, failure);
	yaml_parser_delete(&conversion.parser);
	return err;
}
