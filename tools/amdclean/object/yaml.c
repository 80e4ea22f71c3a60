// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <endian.h>
#include <msgpack.h>
#include <msgpack/fbuffer.h>
#include <yaml.h>

#include "metadata.h"

#define MAX_DEPTH	16
#define MSGPACK_ARRAY32 0xdd
#define MSGPACK_MAP32	0xdf

struct conversion {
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
	step = convert_event(conversion, &event, depth);
	yaml_event_delete(&event);
	return step;
}

int yaml_to_msgpack(struct span yaml, FILE *out, struct failure *failure)
{
	struct conversion conversion = { .out = out };
	int err = 0;

	if (!yaml_parser_initialize(&conversion.parser))
		return fail(failure, "system", "out of memory");
	msgpack_packer_init(&conversion.packer, out, msgpack_fbuffer_write);
	yaml_parser_set_input_string(&conversion.parser, (const u8 *)yaml.at,
				     strnlen(yaml.at, yaml.bytes));
	if (convert_value(&conversion, 0) != STEP_VALUE)
		err = fail(failure, "file", "damaged metadata: %s",
			   conversion.parser.problem ?:
						       "YAML that is empty, too deep or has aliases");
	yaml_parser_delete(&conversion.parser);
	return err;
}
