// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <stdlib.h>

#include "notes.h"
#include "sections.h"

#define OSABI_AMDGPU_HSA  64
#define FIRST_VERSION	  2
#define LAST_VERSION	  6
#define SYMBOL_V2_KERNEL  10
#define DESCRIPTOR_SUFFIX ".kd"

struct symbols {
	Elf_Data *data;
	size_t count;
	size_t names;
};

/* The full table, or the dynamic one of a stripped object. */
static struct symbols find_symbols(Elf *elf)
{
	struct symbols symbols = {};
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	while ((section = sections_next(elf, section, &header)))
		if (header.sh_type == SHT_SYMTAB || (header.sh_type == SHT_DYNSYM && !symbols.data))
			symbols = (struct symbols){ elf_getdata(section, NULL),
						    header.sh_size / sizeof(Elf64_Sym),
						    header.sh_link };
	return symbols;
}

int check_name(struct span name, struct failure *failure)
{
	if (name.bytes > MAX_NAME_BYTES)
		return fail(failure, "limit", "a name is longer than %d bytes", MAX_NAME_BYTES);
	return 0;
}

struct kernel *code_object_add_kernel(struct code_object *object, struct failure *failure)
{
	struct kernel *kernels = object->kernels;
	u32 count = object->kernel_count;

	if (count == MAX_KERNELS) {
		fail(failure, "limit", "more than %d kernels", MAX_KERNELS);
		return NULL;
	}
	/* The array is full at each power of two. */
	if (!(count & (count - 1)))
		kernels = reallocarray(kernels, 2 * count ?: 1, sizeof(*kernels));
	if (!kernels) {
		fail(failure, "system", "out of memory");
		return NULL;
	}
	object->kernels = kernels;
	object->kernel_count++;
	return memset(&kernels[count], 0, sizeof(*kernels));
}

/* Finds the metadata's kernels by symbol. */
struct index_entry {
	struct span symbol;
	u32 kernel;
};

struct index {
	struct index_entry *entries;
	u32 count;
};

static int compare_entries(const void *one, const void *other)
{
	return span_compare(((const struct index_entry *)one)->symbol,
			    ((const struct index_entry *)other)->symbol);
}

static int make_index(const struct code_object *object, struct index *index,
		      struct failure *failure)
{
	index->count = object->kernel_count;
	index->entries = calloc(index->count + 1, sizeof(*index->entries));
	if (!index->entries)
		return fail(failure, "system", "out of memory");
	for (u32 i = 0; i < index->count; i++)
		index->entries[i] = (struct index_entry){ object->kernels[i].symbol, i };
	qsort(index->entries, index->count, sizeof(*index->entries), compare_entries);
	return 0;
}

/* Returns the name of the kernel that @symbol is the descriptor of, or an empty one. */
static struct span kernel_name(const struct code_object *object, const GElf_Sym *symbol,
			       struct span name)
{
	const size_t suffix_bytes = strlen(DESCRIPTOR_SUFFIX);
	struct span suffix;

	if (object->version == 2)
		return GELF_ST_TYPE(symbol->st_info) == SYMBOL_V2_KERNEL ? name : SPAN_OF("");
	if (!span_slice(name, name.bytes - suffix_bytes, suffix_bytes, &suffix) ||
	    !span_is(suffix, DESCRIPTOR_SUFFIX))
		return SPAN_OF("");
	return (struct span){ name.at, name.bytes - suffix_bytes };
}

static int add_descriptor(struct code_object *object, const struct index *index,
			  const GElf_Sym *symbol, struct span symbol_name, struct failure *failure)
{
	struct index_entry key = { .symbol = symbol_name }, *entry;
	struct span name = kernel_name(object, symbol, symbol_name), raw;
	struct kernel *kernel;
	GElf_Shdr section;

	if (!name.bytes)
		return 0;
	if (!gelf_getshdr(elf_getscn(object->elf, symbol->st_shndx), &section) ||
	    !span_slice(section_contents(object->image, &section),
			symbol->st_value - section.sh_addr, descriptor_bytes(object->version),
			&raw))
		return fail(failure, "file",
			    "damaged: the descriptor of %.200s is not in its section",
			    span_text(name));

	entry = bsearch(&key, index->entries, index->count, sizeof(key), compare_entries);
	if (entry && !object->kernels[entry->kernel].has_descriptor) {
		kernel = &object->kernels[entry->kernel];
	} else {
		kernel = code_object_add_kernel(object, failure);
		if (!kernel)
			return -1;
		kernel->name = name;
		kernel->symbol = symbol_name;
	}
	kernel->has_descriptor = true;
	kernel->descriptor =
		descriptor_decode(raw, symbol->st_value, object->version, object->target->family);
	return 0;
}

static bool may_be_descriptor(const GElf_Sym *symbol)
{
	int type = GELF_ST_TYPE(symbol->st_info);

	return symbol->st_shndx != SHN_UNDEF && symbol->st_shndx != SHN_ABS &&
	       (type == STT_OBJECT || type == STT_NOTYPE || type == SYMBOL_V2_KERNEL);
}

static int add_descriptors(struct code_object *object, const struct index *index,
			   struct failure *failure)
{
	struct symbols symbols = find_symbols(object->elf);
	u64 name_bytes = 0;
	struct span name;
	GElf_Sym symbol;

	for (size_t i = 0; i < symbols.count; i++) {
		if (!gelf_getsym(symbols.data, i, &symbol))
			return fail(failure, "file", "damaged symbol table");
		if (!may_be_descriptor(&symbol))
			continue;
		name = sections_string(object->elf, symbols.names, symbol.st_name);
		if (check_name(name, failure))
			return -1;
		/* Linkers let names share a tail, but never on this scale. */
		name_bytes += name.bytes;
		if (name_bytes > 4 * (u64)object->image.bytes)
			return fail(failure, "file", "damaged: the symbols' names overlap");
		if (add_descriptor(object, index, &symbol, name, failure))
			return -1;
	}
	return 0;
}

int refuse_version(u32 version, struct failure *failure)
{
	return fail(failure, REASON_FOREIGN,
		    "code object version %u; this amdclean reads versions %d to %d", version,
		    FIRST_VERSION, LAST_VERSION);
}

static int read_contents(struct code_object *object, const GElf_Ehdr *header,
			 struct failure *failure)
{
	u8 machine = header->e_flags;
	struct index index;
	int err;

	if (header->e_machine != EM_AMDGPU)
		return fail(failure, REASON_FOREIGN, "an ELF file, but not for an AMD GPU");
	if (header->e_ident[EI_OSABI] != OSABI_AMDGPU_HSA)
		return fail(failure, REASON_FOREIGN,
			    "built for a graphics driver or for no runtime, not for amdhsa");
	object->version = FIRST_VERSION + header->e_ident[EI_ABIVERSION];
	if (object->version > LAST_VERSION)
		return refuse_version(object->version, failure);

	object->target = target_by_machine(machine);
	if (notes_read(object, failure))
		return -1;
	if (!object->target)
		return fail(failure, REASON_FOREIGN,
			    "its target, number %#x, is not known to this amdclean", machine);
	if (make_index(object, &index, failure))
		return -1;
	err = add_descriptors(object, &index, failure);
	free(index.entries);
	return err;
}

int code_object_read(struct code_object *object, struct span image, struct failure *failure)
{
	GElf_Ehdr header;

	*object = (struct code_object){ .image = image };
	if (!is_elf(image))
		return fail(failure, REASON_FOREIGN, "not an ELF file");
	object->elf = sections_open(image, &header, failure);
	if (object->elf && !read_contents(object, &header, failure))
		return 0;
	code_object_free(object);
	return -1;
}

void code_object_free(struct code_object *object)
{
	for (u32 i = 0; i < object->kernel_count; i++)
		free(object->kernels[i].arguments);
	free(object->kernels);
	free(object->converted);
	elf_end(object->elf);
	*object = (struct code_object){};
}

const struct kernel *code_object_kernel(const struct code_object *object, const char *name)
{
	for (u32 i = 0; i < object->kernel_count; i++)
		if (span_is(object->kernels[i].name, name))
			return &object->kernels[i];
	return NULL;
}

bool code_object_symbol(const struct code_object *object, const char *name, GElf_Sym *symbol)
{
	struct symbols symbols = find_symbols(object->elf);

	for (size_t i = 0; gelf_getsym(symbols.data, i, symbol); i++)
		if (symbol->st_shndx != SHN_UNDEF &&
		    span_is(sections_string(object->elf, symbols.names, symbol->st_name), name))
			return true;
	return false;
}

u32 kernel_disagreements(const struct code_object *object, const struct kernel *kernel)
{
	u32 claims = kernel->has_descriptor ? kernel->claims : 0, differing = 0;

	/* Zero stands for "not specified", and is what the assembler writes unless it is told. */
	if (object->version > 2 && !kernel->descriptor.granted[RESOURCE_KERNARG])
		claims &= ~BIT(RESOURCE_KERNARG);
	for (enum resource each = 0; each < RESOURCES; each++)
		if (claims & BIT(each) &&
		    !descriptor_agrees(&kernel->descriptor, object->target->family, each,
				       kernel->claimed[each]))
			differing |= BIT(each);
	return differing;
}
