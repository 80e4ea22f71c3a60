// SPDX-License-Identifier: GPL-2.0 OR MIT
/* --report: what a user can send us about a host. It names no host, serial number or process. */
#include <sys/utsname.h>

#include "census.h"
#include "device/drm.h"
#include "device/module.h"
#include "errand.h"
#include "host.h"
#include "output/document.h"
#include "system/clock.h"
#include "system/process.h"
#include "system/sysfs.h"
#include "version.h"

#define IDLE_TIME SECOND

/* Lies in memory that a partition's processes share. */
struct dossier {
	struct assignment *assignment;
	u32 seed;
	struct census census;
};

static int measure_and_plant(void *shared)
{
	struct dossier *dossier = shared;
	struct failure *failure = &dossier->assignment->outcome.failure;
	struct drm_gpu drm;

	return drm_open(&drm, dossier->assignment->partition, failure) ||
	       census_placement(&dossier->census, &drm.gpu, failure) ||
	       census_launch(&dossier->census, &drm.gpu, dossier->seed, failure);
}

static int look_for_survivors(void *shared)
{
	struct dossier *dossier = shared;
	struct outcome *outcome = &dossier->assignment->outcome;
	struct drm_gpu drm;

	return drm_open(&drm, dossier->assignment->partition, &outcome->failure) ||
	       census_survival(&dossier->census, &drm.gpu, dossier->seed,
			       outcome->cleaner == CLEANER_MODULE, &outcome->failure);
}

static void dossier_partition(struct assignment *assignment)
{
	struct failure *failure = &assignment->outcome.failure;
	struct dossier *dossier = assignment->figures;

	dossier->assignment = assignment;
	dossier->seed = clock_now();
	assignment->outcome.doing = "measuring";
	if (process_run(measure_and_plant, dossier, failure))
		return;
	clock_sleep(IDLE_TIME);
	if (!process_run(look_for_survivors, dossier, failure))
		assignment->outcome.verdict = VERDICT_CLEAN;
}

/* Leaves out a file that this host does not have. */
static void add_file(struct json_object *object, const char *key, const char *directory,
		     const char *name)
{
	char text[128];

	if (!sysfs_read(text, sizeof(text), "%s/%s", directory, name))
		json_add_text(object, key, text);
}

static void add_host(struct json_object *host)
{
	struct utsname system;

	uname(&system);
	json_add_text(host, "amdclean", AMDCLEAN_VERSION);
	json_add_text(host, "kernel", system.release);
	json_add_text(host, "machine", system.machine);
	add_file(host, "amdgpu", "/sys/module/amdgpu", "version");
	add_file(host, "num_kcq", AMDGPU_PARAMETERS, "num_kcq");
	add_file(host, "enforce_isolation", AMDGPU_PARAMETERS, "enforce_isolation");
	add_file(host, "module", "/sys/module/amdclean", "version");
	add_file(host, "module_mode", MODULE_PARAMETERS, "mode");
}

static void add_partition(struct json_object *array, const struct assignment *assignment)
{
	const struct census *census = &((struct dossier *)assignment->figures)->census;
	const struct partition *partition = assignment->partition;
	struct json_object *object = json_add_partition(array, partition), *rules;
	char device[64];

	json_object_object_del(object, "uuid");
	json_add_number(object, "index", partition->index);
	json_add_number(object, "mec_firmware", partition->firmware);
	snprintf(device, sizeof(device), SYSFS_PCI "/%s", partition->pci);
	add_file(object, "pci_device", device, "device");
	add_file(object, "pci_revision", device, "revision");
	add_file(object, "vbios", device, "vbios_version");
	add_file(object, "compute_partition", device, "current_compute_partition");
	add_file(object, "memory_partition", device, "current_memory_partition");
	add_file(object, "enforce_isolation", device, "enforce_isolation");
	json_add_text(object, "cleaner", cleaner_name(assignment->outcome.cleaner));
	if (*assignment->outcome.failure.reason)
		json_add_failure(object, &assignment->outcome.failure);

	rules = json_add_child(object, "rules", json_object_new_object());
	for (const struct rule *rule = census->rules; rule < census->rules + census->count;
	     rule++) {
		struct json_object *entry =
			json_add_child(rules, rule->name, json_object_new_object());

		json_add_child(entry, "holds", json_object_new_boolean(rule->holds));
		json_add_text(entry, "assumed", rule->assumed);
		json_add_text(entry, "measured", rule->measured);
	}
}

/* It is for us to read, so it has one form. */
static void dossier_print(const struct results *results)
{
	struct json_object *document = json_new_document(), *array;
	const struct failure *failure = &results->headline->outcome.failure;

	add_host(json_add_child(document, "host", json_object_new_object()));
	array = json_add_child(document, "partitions", json_object_new_array());
	for (u32 i = 0; i < results->count; i++)
		add_partition(array, &results->assignments[i]);
	json_print_document(document);
	if (*failure->reason)
		fprintf(stderr, "amdclean: the report is incomplete: %s\n", failure->message);
}

const struct errand dossier_errand = {
	.figures_bytes = sizeof(struct dossier),
	.prepare = host_prepare_verify,
	.work = dossier_partition,
	.print = dossier_print,
};
