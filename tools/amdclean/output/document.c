// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <stdio.h>

#include "document.h"

void json_add_text(struct json_object *object, const char *key, const char *text)
{
	json_object_object_add(object, key, json_object_new_string(text));
}

void json_add_number(struct json_object *object, const char *key, u64 number)
{
	json_object_object_add(object, key, json_object_new_uint64(number));
}

struct json_object *json_add_child(struct json_object *object, const char *key,
				   struct json_object *child)
{
	json_object_object_add(object, key, child);
	return child;
}

struct json_object *json_new_document(void)
{
	struct json_object *document = json_object_new_object();

	json_add_number(document, "version", JSON_FORMAT_VERSION);
	return document;
}

void json_print_document(struct json_object *document)
{
	puts(json_object_to_json_string_ext(document, JSON_C_TO_STRING_PRETTY |
							      JSON_C_TO_STRING_SPACED |
							      JSON_C_TO_STRING_NOSLASHESCAPE));
	json_object_put(document);
}

struct json_object *json_add_partition(struct json_object *array, const struct partition *partition)
{
	struct json_object *object = json_object_new_object();
	char uuid[24];

	snprintf(uuid, sizeof(uuid), UUID_FORMAT, partition->unique_id);
	json_add_text(object, "node", partition->node);
	json_add_text(object, "pci", partition->pci);
	json_add_text(object, "uuid", uuid);
	json_add_text(object, "model", partition->model);
	json_add_number(object, "xccs", partition->xccs);
	json_add_number(object, "cus", partition->cus);
	json_object_array_add(array, object);
	return object;
}

void json_add_failure(struct json_object *object, const struct failure *failure)
{
	json_add_text(object, "reason", failure->reason);
	json_add_text(object, "message", failure->message);
}
