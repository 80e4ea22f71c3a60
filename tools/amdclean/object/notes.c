// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <stdlib.h>

#include "metadata.h"
#include "notes.h"
#include "sections.h"

/* The last has the owner "AMDGPU", the others "AMD". */
#define NOTE_VERSION	 1
#define NOTE_ISA_VERSION 3
#define NOTE_YAML	 10
#define NOTE_MSGPACK	 32

/* @converted collects all YAML notes, since linking leaves one for each source file. */
struct notes {
	struct code_object *object;
	struct failure *failure;
	u64 metadata_bytes;
	FILE *converted;
};

/* Two 16-bit lengths, then major, minor and stepping. */
static const struct target *target_of_isa(struct span note)
{
	u64 lengths, major, minor, stepping;

	if (!span_take_number(&note, 4, &lengths) || !span_take_number(&note, 4, &major) ||
	    !span_take_number(&note, 4, &minor) || !span_take_number(&note, 4, &stepping))
		return NULL;
	return target_by_isa_version(major, minor, stepping);
}

static int read_note(struct notes *notes, struct span owner, u32 type, struct span contents)
{
	struct code_object *object = notes->object;
	bool v2 = object->version == 2;
	u64 major;

	if (!span_is(owner, v2 ? "AMD" : "AMDGPU"))
		return 0;
	/* Versions 1 and 2 have the same ELF header. */
	if (v2 && type == NOTE_VERSION && span_take_number(&contents, 4, &major) && major < 2)
		return refuse_version(major, notes->failure);
	if (v2 && type == NOTE_ISA_VERSION && !object->target)
		object->target = target_of_isa(contents);
	if (type != (v2 ? NOTE_YAML : NOTE_MSGPACK))
		return 0;

	notes->metadata_bytes += contents.bytes;
	if (notes->metadata_bytes > MAX_METADATA_BYTES)
		return fail(notes->failure, "limit", "more than %llu MiB of metadata",
			    MAX_METADATA_BYTES / MIB);
	return v2 ? yaml_to_msgpack(contents, notes->converted, notes->failure) :
		    metadata_read(object, contents, notes->failure);
}

static int read_section(struct notes *notes, Elf_Scn *section, struct span raw)
{
	Elf_Data *data = elf_getdata(section, NULL);
	size_t next = 0, name, contents;
	GElf_Nhdr note;

	while (next < raw.bytes) {
		next = gelf_getnote(data, next, &note, &name, &contents);
		if (!next)
			return fail(notes->failure, "file",
				    "damaged: a note runs past the end of its section");
		if (read_note(notes,
			      (struct span){ raw.at + name, strnlen(raw.at + name, note.n_namesz) },
			      note.n_type, (struct span){ raw.at + contents, note.n_descsz }))
			return -1;
	}
	return 0;
}

int notes_read(struct code_object *object, struct failure *failure)
{
	size_t converted_bytes = 0;
	struct notes notes = {
		.object = object,
		.failure = failure,
		.converted = open_memstream(&object->converted, &converted_bytes),
	};
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	int err = 0;

	if (!notes.converted)
		return fail(failure, "system", "out of memory");
	while (!err && (section = sections_next(object->elf, section, &header)))
		if (header.sh_type == SHT_NOTE)
			err = read_section(&notes, section,
					   section_contents(object->image, &header));
	if (ferror(notes.converted) | fclose(notes.converted))
		return fail(failure, "system", "out of memory");
	if (err || !converted_bytes)
		return err;
	return metadata_read(object, (struct span){ object->converted, converted_bytes }, failure);
}
