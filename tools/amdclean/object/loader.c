// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <sys/param.h>

#include "loader.h"
#include "sections.h"

/* The instruction cache fetches ahead, past the last instruction too. */
#define PREFETCH_BYTES 1024

static int refuse(struct failure *failure, const char *why)
{
	return fail(failure, "payload", "cannot load the code object: %s", why);
}

static bool has_relocations(Elf *elf)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	while ((section = sections_next(elf, section, &header)))
		if ((header.sh_type == SHT_RELA || header.sh_type == SHT_REL) &&
		    header.sh_flags & SHF_ALLOC && header.sh_size)
			return true;
	return false;
}

/* Copies the segments to @image, unless that is NULL. Returns their end, or 0 if one is damaged. */
static u64 place_segments(const struct code_object *object, char *image)
{
	struct span contents;
	GElf_Phdr segment;
	u64 end = 0;

	for (int i = 0; gelf_getphdr(object->elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD)
			continue;
		if (!span_slice(object->image, segment.p_offset, segment.p_filesz, &contents) ||
		    segment.p_filesz > segment.p_memsz || segment.p_vaddr < end ||
		    (segment.p_vaddr | segment.p_memsz) > UINT32_MAX)
			return 0;
		if (image)
			memcpy(image + segment.p_vaddr, contents.at, contents.bytes);
		end = segment.p_vaddr + segment.p_memsz;
	}
	return end;
}

int loader_load(const struct code_object *object, struct arena *arena, struct block *image,
		struct failure *failure)
{
	u64 end = place_segments(object, NULL);

	if (object->target != target_by_name("gfx942"))
		return fail(failure, "payload", "cannot load a code object for %s on gfx942",
			    object->target->name);
	if (!end)
		return refuse(failure, "it is not linked, or a segment is damaged");
	if (has_relocations(object->elf))
		return refuse(failure, "it has relocations");
	if (arena_take(arena, end + PREFETCH_BYTES, image, failure))
		return -1;
	image->bytes = place_segments(object, image->cpu);
	return 0;
}

int loader_set(const struct code_object *object, const struct block *image, const char *name,
	       const void *value, size_t bytes, struct failure *failure)
{
	struct span loaded = { image->cpu, image->bytes }, variable;
	GElf_Sym symbol;

	if (!code_object_symbol(object, name, &symbol) || symbol.st_size != bytes ||
	    !span_slice(loaded, symbol.st_value, bytes, &variable))
		return fail(failure, "payload", "the code object has no variable %s of %zu bytes",
			    name, bytes);
	memcpy((char *)variable.at, value, bytes);
	return 0;
}
