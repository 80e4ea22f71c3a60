// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <stdlib.h>
#include <sys/param.h>

#include "bundle.h"
#include "sections.h"
#include "unpack.h"

/* Also starts the name of each entry's section, where the bundle is a host's object file. */
#define BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
/* In a HIP program or library: one bundle for each source file, with zeros between. */
#define FAT_SECTION ".hip_fatbin"

struct search {
	struct visitor *visitor;
	struct failure *failure;
	struct failure first_skipped;
	u64 objects;
	u64 may_unpack;
};

static bool is_bundle(struct span bytes)
{
	return span_starts_with(bytes, BUNDLE_MAGIC) || is_packed(bytes);
}

static int visit_image(struct search *search, struct span id, struct span image,
		       struct failure *failure)
{
	struct code_object object;

	if (code_object_read(&object, image, failure))
		return -1;
	search->objects++;
	search->visitor->object(search->visitor, id, &object);
	code_object_free(&object);
	return 0;
}

static int visit_entry(struct search *search, struct span id, struct span image)
{
	struct failure failure = {};
	bool foreign;

	if (check_name(id, search->failure))
		return -1;
	if (span_starts_with(id, "host-") || !visit_image(search, id, image, &failure))
		return 0;
	foreign = !strcmp(failure.reason, REASON_FOREIGN);
	fail(foreign ? &search->first_skipped : search->failure, failure.reason, "%.200s: %s",
	     span_text(id), failure.message);
	if (!foreign)
		return -1;
	search->visitor->skipped(search->visitor, id, failure.message);
	return 0;
}

static int check_entries(struct search *search, u64 count)
{
	if (count > MAX_BUNDLE_ENTRIES)
		return fail(search->failure, "limit", "a bundle has more than %d entries",
			    MAX_BUNDLE_ENTRIES);
	return 0;
}

/* Moves @rest past the bundle. */
static int visit_plain_bundle(struct search *search, struct span *rest)
{
	u64 count, offset, bytes, id_bytes, end = 0, total = 0;
	struct span table = *rest, id, image;

	if (!span_starts_with(table, BUNDLE_MAGIC))
		return fail(search->failure, "file",
			    "damaged: no offload bundle where one belongs");
	span_take(&table, strlen(BUNDLE_MAGIC), &id);
	if (!span_take_number(&table, 8, &count))
		return fail(search->failure, "file", "truncated: the bundle has no table");
	if (check_entries(search, count))
		return -1;

	while (count--) {
		if (!span_take_number(&table, 8, &offset) || !span_take_number(&table, 8, &bytes) ||
		    !span_take_number(&table, 8, &id_bytes) || !span_take(&table, id_bytes, &id) ||
		    !span_slice(*rest, offset, bytes, &image))
			return fail(search->failure, "file",
				    "truncated: an entry of the bundle lies past the end");
		end = MAX(end, offset + bytes);
		total += bytes;
		if (total > rest->bytes)
			return fail(search->failure, "file",
				    "damaged: the bundle's entries overlap");
		if (visit_entry(search, id, image))
			return -1;
	}
	/* So that the work is bounded by the bytes passed. */
	if (total > end)
		return fail(search->failure, "file", "damaged: the bundle's entries overlap");
	span_take(rest, MAX(end, rest->bytes - table.bytes), &image);
	return 0;
}

static int visit_packed_bundle(struct search *search, struct span *rest)
{
	struct span bundle;
	char *unpacked = unpack_bundle(rest, search->may_unpack, &bundle.bytes, search->failure);
	int err;

	if (!unpacked)
		return -1;
	bundle.at = unpacked;
	search->may_unpack -= bundle.bytes;
	err = visit_plain_bundle(search, &bundle);
	free(unpacked);
	return err;
}

static int visit_bundles(struct search *search, struct span rest)
{
	struct span padding;

	while (rest.bytes) {
		if (!*rest.at)
			span_take(&rest, 1, &padding);
		else if ((is_packed(rest) ? visit_packed_bundle : visit_plain_bundle)(search,
										      &rest))
			return -1;
	}
	return 0;
}

static int visit_entry_section(struct search *search, struct span name, struct span contents)
{
	struct span magic;

	if (check_name(name, search->failure))
		return -1;
	span_take(&name, strlen(BUNDLE_MAGIC), &magic);
	return visit_entry(search, name, contents);
}

static int visit_host_sections(struct search *search, Elf *elf, struct span file)
{
	struct span name, contents;
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	size_t names, entries = 0;
	int err = 0;

	if (elf_getshdrstrndx(elf, &names))
		return fail(search->failure, "file", "damaged: the sections have no names");
	while (!err && (section = sections_next(elf, section, &header))) {
		name = sections_string(elf, names, header.sh_name);
		contents = section_contents(file, &header);
		if (span_is(name, FAT_SECTION)) {
			err = visit_bundles(search, contents);
		} else if (span_starts_with(name, BUNDLE_MAGIC)) {
			err = check_entries(search, ++entries) ?:
				      visit_entry_section(search, name, contents);
		}
	}
	return err;
}

static int visit_elf(struct search *search, struct span file)
{
	GElf_Ehdr header;
	Elf *elf = sections_open(file, &header, search->failure);
	int err;

	if (!elf)
		return -1;
	if (header.e_machine == EM_AMDGPU)
		err = visit_image(search, (struct span){}, file, search->failure);
	else
		err = visit_host_sections(search, elf, file);
	elf_end(elf);
	return err;
}

int visit_code_objects(struct span file, struct visitor *visitor, struct failure *failure)
{
	struct search search = {
		.visitor = visitor,
		.failure = failure,
		.may_unpack = MAX_UNPACKED_BYTES + MAX_UNPACKED_RATIO * (u64)file.bytes,
	};

	if (!file.bytes)
		return fail(failure, "file", "the file is empty");
	if (!is_elf(file) && !is_bundle(file))
		return fail(failure, REASON_FOREIGN, "not an ELF file or an offload bundle");
	if (is_elf(file) ? visit_elf(&search, file) : visit_bundles(&search, file))
		return -1;
	if (search.objects)
		return 0;
	return fail(failure, REASON_FOREIGN, "it holds no code object for an AMD GPU%s%s",
		    *search.first_skipped.reason ? "; " : "", search.first_skipped.message);
}
