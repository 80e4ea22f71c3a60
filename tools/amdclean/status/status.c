// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <stdio.h>

#include "colour.h"
#include "output/document.h"
#include "status.h"

#define STANDING_WIDTH 11

static void print_standing(enum standing standing, int width)
{
	print_in_colour(standing_name(standing), width, standing_exit_status(standing));
}

static bool are_alike(const struct protection *one, const struct protection *other)
{
	return one->standing == other->standing && one->cleaner == other->cleaner &&
	       !strcmp(one->cause.reason, other->cause.reason);
}

/* One line that can stand alone, as a drain reason. */
static void print_headline(const struct host_protection *host)
{
	const struct protection *worst = host->worst;
	u32 alike = 0;

	for (u32 i = 0; i < host->count; i++)
		alike += are_alike(&host->of[i], worst);

	print_standing(worst->standing, 0);
	printf(": %s", worst->partition->node);
	if (alike > 1)
		printf(" (and %u more)", alike - 1);
	if (worst->standing != STANDING_PROTECTED)
		printf(": %s\n", worst->cause.message);
	else if (worst->cleaner == CLEANER_MODULE)
		puts(": the module cleans between tenants");
	else
		puts(": amdgpu's isolation cleans between ROCm jobs");
}

static void print_count(long long count)
{
	if (count < 0)
		printf(" %8s", "-");
	else
		printf(" %8lld", count);
}

static void print_row(const struct protection *protection)
{
	const long long *figure = protection->figure;

	printf("%-11s %-13s ", protection->partition->node, protection->partition->pci);
	print_standing(protection->standing, STANDING_WIDTH);
	printf(" %-9s %-8s", cleaner_name(protection->cleaner),
	       *protection->state ? protection->state : "-");
	print_count(figure[FIGURE_CLEANS]);
	print_count(figure[FIGURE_FAILURES]);
	print_count(figure[FIGURE_REFUSALS]);
	if (figure[FIGURE_HOLDERS] > 0)
		printf("  uid %lld, pid %lld", figure[FIGURE_HOLDER_UID],
		       figure[FIGURE_HOLDER_PID]);
	else
		printf("  -");
	if (figure[FIGURE_HOLDERS] > 1)
		printf(" and %lld more", figure[FIGURE_HOLDERS] - 1);
	putchar('\n');
}

static void print_notes(const struct host_protection *host)
{
	for (u32 i = 0; i < host->count; i++) {
		const struct protection *each = &host->of[i];

		if (each->standing != STANDING_PROTECTED &&
		    strcmp(each->cause.message, host->worst->cause.message))
			printf("\n%s: %s\n", each->partition->node, each->cause.message);
	}
	if (*host->mode)
		printf("\nModule: mode=%s tenant=%s\n", host->mode, host->tenant);
}

void text_status(const struct host_protection *host)
{
	print_headline(host);
	printf("\n%-11s %-13s %-*s %-9s %-8s %8s %8s %8s  %s\n", "NODE", "PCI", STANDING_WIDTH,
	       "VERDICT", "CLEANER", "STATE", "CLEANS", "FAILURES", "REFUSALS", "HOLDER");
	for (u32 i = 0; i < host->count; i++)
		print_row(&host->of[i]);
	print_notes(host);
}

static void add_standing(struct json_object *object, const struct protection *protection)
{
	bool protected = protection->standing == STANDING_PROTECTED;

	json_add_text(object, "verdict", standing_name(protection->standing));
	json_add_child(object, "protected", json_object_new_boolean(protected));
	if (!protected)
		json_add_failure(object, &protection->cause);
}

static void add_protection(struct json_object *array, const struct protection *protection)
{
	struct json_object *object = json_add_partition(array, protection->partition);

	add_standing(object, protection);
	json_add_text(object, "cleaner", cleaner_name(protection->cleaner));
	json_add_number(object, "isolation", protection->isolation);
	json_add_number(object, "firmware", protection->partition->firmware);
	if (*protection->state)
		json_add_text(object, "state", protection->state);
	for (enum figure figure = 0; figure < FIGURES; figure++)
		if (protection->figure[figure] >= 0)
			json_add_number(object, figure_name(figure), protection->figure[figure]);
}

void json_status(const struct host_protection *host)
{
	struct json_object *document = json_new_document(), *child;

	add_standing(document, host->worst);
	if (*host->mode) {
		child = json_add_child(document, "module", json_object_new_object());
		json_add_text(child, "mode", host->mode);
		json_add_text(child, "tenant", host->tenant);
	}
	child = json_add_child(document, "partitions", json_object_new_array());
	for (u32 i = 0; i < host->count; i++)
		add_protection(child, &host->of[i]);
	json_print_document(document);
}
