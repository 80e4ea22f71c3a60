// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "object.h"
#include "sections.h"

bool is_elf(struct span image)
{
	return span_starts_with(image, ELFMAG);
}

/* libelf takes a file whose section headers are cut off for one without sections. */
static int check_header(struct span image, struct failure *failure)
{
	Elf64_Shdr first;
	Elf64_Ehdr header;
	struct span table;
	u64 count;

	if (image.bytes < sizeof(header))
		return fail(failure, "file", "truncated: the ELF header is incomplete");
	memcpy(&header, image.at, sizeof(header));
	if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB)
		return fail(failure, REASON_FOREIGN, "not a 64-bit little-endian ELF file");
	if (!header.e_shoff)
		return fail(failure, "file", "the ELF file has no section headers");
	if (span_slice(image, header.e_shoff, sizeof(first), &table)) {
		memcpy(&first, table.at, sizeof(first));
		count = header.e_shnum ?: first.sh_size;
		if (count > MAX_SECTIONS)
			return fail(failure, "limit", "more than %d sections", MAX_SECTIONS);
		if (span_slice(image, header.e_shoff, count * sizeof(first), &table))
			return 0;
	}
	return fail(failure, "file", "truncated: the section headers lie past the end");
}

/* Sections that overlap could make a small file take any time. */
static int check_sections(Elf *elf, struct span image, struct failure *failure)
{
	Elf_Scn *section = NULL;
	struct span contents;
	GElf_Shdr header;
	u64 total = 0;

	while ((section = sections_next(elf, section, &header))) {
		if (header.sh_type == SHT_NOBITS)
			continue;
		if (!span_slice(image, header.sh_offset, header.sh_size, &contents))
			return fail(failure, "file", "truncated: section %zu lies past the end",
				    elf_ndxscn(section));
		total += header.sh_size;
	}
	return total > image.bytes ? fail(failure, "file", "damaged: sections overlap") : 0;
}

Elf *sections_open(struct span image, GElf_Ehdr *header, struct failure *failure)
{
	Elf *elf;

	if (check_header(image, failure))
		return NULL;
	elf_version(EV_CURRENT);
	elf = elf_memory((char *)image.at, image.bytes);
	if (!elf || !gelf_getehdr(elf, header))
		fail(failure, "file", "damaged ELF header: %s", elf_errmsg(-1));
	else if (!check_sections(elf, image, failure))
		return elf;
	elf_end(elf);
	return NULL;
}

Elf_Scn *sections_next(Elf *elf, Elf_Scn *section, GElf_Shdr *header)
{
	section = elf_nextscn(elf, section);
	return gelf_getshdr(section, header) ? section : NULL;
}

struct span section_contents(struct span image, const GElf_Shdr *header)
{
	struct span contents = {};

	if (header->sh_type != SHT_NOBITS)
		span_slice(image, header->sh_offset, header->sh_size, &contents);
	return contents;
}

/* Not elf_strptr(), which would unpack a compressed table of any size. */
struct span sections_string(Elf *elf, size_t table, size_t offset)
{
	struct span image, rest, skipped;
	GElf_Shdr header;

	if (!gelf_getshdr(elf_getscn(elf, table), &header))
		return SPAN_OF("");
	image.at = elf_rawfile(elf, &image.bytes);
	rest = section_contents(image, &header);
	if (!span_take(&rest, offset, &skipped) || !rest.bytes)
		return SPAN_OF("");
	rest.bytes =
		strnlen(rest.at, rest.bytes > MAX_NAME_BYTES ? MAX_NAME_BYTES + 1 : rest.bytes);
	return rest;
}
