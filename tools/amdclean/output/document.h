/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the JSON of every command has in common. */
#ifndef DOCUMENT_H
#define DOCUMENT_H

#include <json-c/json.h>

#include "device/topology.h"

#define JSON_FORMAT_VERSION 1

struct json_object *json_new_document(void);
/* Frees it too. */
void json_print_document(struct json_object *document);

void json_add_text(struct json_object *object, const char *key, const char *text);
void json_add_number(struct json_object *object, const char *key, u64 number);
/* Returns @child. */
struct json_object *json_add_child(struct json_object *object, const char *key,
				   struct json_object *child);
/* Appends an object with the fields that name @partition, and returns it. */
struct json_object *json_add_partition(struct json_object *array,
				       const struct partition *partition);
/* The reason and the message. */
void json_add_failure(struct json_object *object, const struct failure *failure);

#endif
