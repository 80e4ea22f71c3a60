/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* libelf, with the bounds checks that an untrusted file needs. */
#ifndef OBJECT_SECTIONS_H
#define OBJECT_SECTIONS_H

#include <gelf.h>

#include "span.h"
#include "system/failure.h"

#define MAX_SECTIONS 1000000

bool is_elf(struct span image);
/* Returns NULL unless every section lies within @image. elf_end() closes it. */
Elf *sections_open(struct span image, GElf_Ehdr *header, struct failure *failure);
/* The section after @section, or the first after NULL, with its header; NULL at the end. */
Elf_Scn *sections_next(Elf *elf, Elf_Scn *section, GElf_Shdr *header);
struct span section_contents(struct span image, const GElf_Shdr *header);
/* Never fails: a name that is not there is empty, and one that is too long is cut just past that. */
struct span sections_string(Elf *elf, size_t table, size_t offset);

#endif
