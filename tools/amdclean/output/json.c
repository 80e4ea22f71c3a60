// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "document.h"
#include "report.h"

static void add_verdict(struct json_object *object, enum verdict verdict,
			const struct failure *failure)
{
	json_add_text(object, "verdict", verdict_name(verdict));
	if (verdict == VERDICT_UNKNOWN)
		json_add_failure(object, failure);
}

void json_list(const struct topology *topology)
{
	struct json_object *document = json_new_document();
	struct json_object *array = json_add_child(document, "partitions", json_object_new_array());

	for (u32 i = 0; i < topology->count; i++)
		json_add_partition(array, &topology->partitions[i]);
	json_print_document(document);
}

static void add_files(struct json_object *object, const struct options *options,
		      const struct outcome *outcome)
{
	struct json_object *files = json_add_child(object, "files", json_object_new_object());

	for (enum amdclean_file file = 0; file < AMDCLEAN_FILES; file++) {
		struct json_object *entry =
			json_add_child(files, file_name(file), json_object_new_object());
		const struct file_figures *figures = &outcome->file[file];

		json_add_number(entry, "bytes", figures->bytes);
		json_add_number(entry, "covered", figures->covered);
		if (options->command == COMMAND_VERIFY) {
			json_add_number(entry, "control", figures->control);
			json_add_number(entry, "residue", figures->residue);
		}
		if (options_have_payload(options))
			json_add_number(entry, "payload", figures->payload);
	}
}

void json_results(const struct results *results)
{
	const struct outcome *headline = &results->headline->outcome;
	struct json_object *document = json_new_document(), *array;

	add_verdict(document, headline->verdict, &headline->failure);
	array = json_add_child(document, "partitions", json_object_new_array());
	for (u32 i = 0; i < results->count; i++) {
		const struct outcome *outcome = &results->assignments[i].outcome;
		struct json_object *object =
			json_add_partition(array, results->assignments[i].partition);

		add_verdict(object, outcome->verdict, &outcome->failure);
		json_add_text(object, "cleaner", cleaner_name(outcome->cleaner));
		add_files(object, results->options, outcome);
		if (results->options->command == COMMAND_VERIFY) {
			json_add_number(object, "special_residue", outcome->slot_residue);
		} else {
			json_add_number(object, "rounds", outcome->rounds);
			json_add_number(object, "jobs", outcome->jobs);
		}
	}
	json_print_document(document);
}

void json_failure(const struct failure *failure)
{
	struct json_object *document = json_new_document();

	add_verdict(document, VERDICT_UNKNOWN, failure);
	json_add_child(document, "partitions", json_object_new_array());
	json_print_document(document);
}
