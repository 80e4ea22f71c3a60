// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The loader gives a kernel the registers that its descriptor asks for, or refuses it. */
#include <assert.h>
#include <stdlib.h>

#include "desk.h"
#include "desk_stage.h"
#include "tap.h"

static const u32 arguments[] = { 0xa0, 0xa1, 0xa2, 0xa3 };
static const struct call one_group = { { 1, 1, 1 }, { 64, 2, 1 }, arguments, sizeof(arguments) };
static struct failure failure;
static struct stage stage;
static union {
	Elf64_Ehdr header;
	char bytes[65536];
} file;

static struct span read_object(const char *name)
{
	char path[4096];
	size_t bytes;
	FILE *in;

	snprintf(path, sizeof(path), "%s/tests/objects/%s", getenv("O") ?: "build", name);
	in = fopen(path, "r");
	assert(in);
	bytes = fread(&file, 1, sizeof(file), in);
	fclose(in);
	stage_clear(&stage);
	failure = (struct failure){};
	return (struct span){ file.bytes, bytes };
}

/* Returns the SGPRs that the kernel started with. */
static const u32 *run(struct span object, const char *kernel, const struct call *call)
{
	GElf_Sym seen;

	if (stage_load(&stage, object, kernel) || stage_add(&stage, call) || stage_run(&stage) ||
	    !code_object_symbol(&stage.object, "seen", &seen)) {
		tap_ok(false, "%s runs: %s", kernel, failure.message);
		exit(tap_done());
	}
	return (const u32 *)((char *)stage.image.cpu + seen.st_value);
}

static bool points_to(const u32 *pair, const void *expected, size_t bytes)
{
	const struct block *arena = &stage.arena.whole;
	struct span there;

	return span_slice((struct span){ arena->cpu, arena->bytes },
			  (pair[0] | (u64)pair[1] << 32) - arena->va, bytes, &there) &&
	       !memcmp(there.at, expected, bytes);
}

static void test_version_5(void)
{
	const u16 packet[] = { 2, 2, 64, 2, 1, 0, 64, 0, 2, 0, 1, 0 };
	const u32 *sgprs = run(read_object("registers.hsaco"), "everything", &one_group);

	tap_ok(points_to(sgprs, packet, sizeof(packet)), "s[0:1] is the dispatch packet");
	tap_ok(points_to(sgprs + 2, arguments, sizeof(arguments)), "s[2:3] is the arguments");
	tap_ok(!(sgprs[4] | sgprs[5] | sgprs[6] | sgprs[7]), "then two ids and the scratch size");
	tap_eq(sgprs[8] & 0x3f, 2, "then the group's waves");

	sgprs = run(read_object("registers.hsaco"), "preloaded", &one_group);
	tap_ok(!sgprs[2] && !memcmp(sgprs + 3, arguments + 1, 12),
	       "preloaded arguments follow the pointer and the scratch size");
}

static void make_version_2(void)
{
	const Elf64_Shdr *section = (Elf64_Shdr *)(file.bytes + file.header.e_shoff);
	Elf64_Sym *symbols;

	while (section->sh_type != SHT_SYMTAB)
		section++;
	symbols = (Elf64_Sym *)(file.bytes + section->sh_offset);
	for (size_t i = 0; i < section->sh_size / sizeof(*symbols); i++)
		if (ELF64_ST_TYPE(symbols[i].st_info) == STT_OBJECT && !symbols[i].st_size)
			symbols[i].st_info = ELF64_ST_INFO(STB_GLOBAL, STT_LOOS);
	file.header.e_ident[EI_ABIVERSION] = 0;
}

static void test_version_2(void)
{
	const struct call call = { { 3, 4, 5 }, { 64, 1, 1 }, arguments, sizeof(arguments) };
	struct span object = read_object("registers.hsaco");
	const u32 *sgprs;

	make_version_2();
	sgprs = run(object, "old", &call);
	tap_ok(points_to(sgprs + 4, arguments, sizeof(arguments)),
	       "version 2: the arguments follow the scratch buffer");
	tap_ok(sgprs[8] == 3 && sgprs[9] == 4 && sgprs[10] == 5, "and the group counts come last");
}

static void test_compiled(void)
{
	const u32 want[] = { 48, 10, 16, 2, 3, 5, 2 };
	struct block out;
	const struct call call = { { 3, 5, 1 }, { 16, 2, 1 }, &out.va, sizeof(out.va) };

	tap_ok(!stage_load(&stage, read_object("grid.hsaco"), "grid") &&
		       !arena_take(&stage.arena, sizeof(want), &out, &failure) &&
		       !stage_add(&stage, &call) && !stage_run(&stage) &&
		       !memcmp(out.cpu, want, sizeof(want)),
	       "compiled code finds its grid %s", failure.message);
}

static void check_refusal(int err, const char *why)
{
	tap_ok(err && strstr(failure.message, why), "refused: %s", why);
	failure = (struct failure){};
}

#define REFUSED(change, why)                                                                     \
	do {                                                                                     \
		struct kernel kernel = *stage.kernel;                                            \
		struct call call = { { 1, 1, 1 }, { 256, 1, 1 }, arguments, 8 };                 \
		struct amdclean_launch launch;                                                   \
		change;                                                                          \
		check_refusal(loader_launch(&kernel, &call, &stage.image, &stage.arena, &launch, \
					    &failure),                                           \
			      why);                                                              \
	} while (0)

static void test_refused_launches(void)
{
	const struct span kinds[] = {
		SPAN_OF("dynamic_shared_pointer"),   SPAN_OF("hidden_dynamic_lds_size"),
		SPAN_OF("hidden_hostcall_buffer"),   SPAN_OF("hidden_default_queue"),
		SPAN_OF("hidden_completion_action"), SPAN_OF("hidden_multigrid_sync_arg"),
		SPAN_OF("HiddenPrintfBuffer"),
	};
	const u8 rsrc1_bits[] = { 10, 11, 20, 22, 24, 25 }, rsrc2_bits[] = { 6, 13, 14, 15, 23 };
	struct argument outside = { .offset = 4096, .bytes = 4 };

	stage_load(&stage, read_object("grid.hsaco"), "grid");
	REFUSED(call.groups[2] = 0, "grid is empty");
	REFUSED(call.threads[1] = 2, "larger than it allows");
	REFUSED(call.argument_bytes = 4096, "fewer bytes");
	REFUSED(kernel.has_descriptor = false, "no descriptor");
	REFUSED(kernel.descriptor.entry = 1 << 20, "entry point");
	REFUSED(kernel.descriptor.granted[RESOURCE_SCRATCH] = 4, "scratch memory");
	REFUSED(kernel.descriptor.granted[RESOURCE_LDS] = 65537, "does not fit");
	REFUSED((kernel.descriptor.granted[RESOURCE_VGPRS] = 264, kernel.max_threads = 0,
		 call.threads[0] = 257),
		"does not fit");
	REFUSED(kernel.descriptor.user_sgprs |= BIT(USER_QUEUE), "needs a queue");
	REFUSED(kernel.descriptor.user_sgprs |= BIT(USER_SCRATCH_BUFFER), "do not fit");
	REFUSED(kernel.descriptor.preload_first = 500, "preloads more");
	for (size_t i = 0; i < ARRAY_SIZE(rsrc1_bits); i++)
		REFUSED(kernel.descriptor.rsrc1 |= BIT(rsrc1_bits[i]), "belong to the firmware");
	for (size_t i = 0; i < ARRAY_SIZE(rsrc2_bits); i++)
		REFUSED(kernel.descriptor.rsrc2 |= BIT(rsrc2_bits[i]), "belong to the firmware");
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		struct argument argument = { .kind = kinds[i], .bytes = 4 };

		REFUSED((kernel.arguments = &argument, kernel.argument_count = 1),
			"needs a runtime");
	}
	REFUSED(kernel.arguments = &outside, "outside their block");
	check_refusal(loader_set(&stage.object, &stage.image, "grid.kd", arguments, 4, &failure),
		      "no variable grid.kd of 4 bytes");
}

static void test_refused_objects(void)
{
	struct span object = read_object("grid.hsaco");
	Elf64_Shdr *sections = (Elf64_Shdr *)(file.bytes + file.header.e_shoff);

	file.header.e_flags = 0x3f;
	check_refusal(stage_load(&stage, object, "grid"), "for gfx90a");
	check_refusal(stage_load(&stage, read_object("grid.hsaco"), "other"), "no kernel other");
	read_object("grid.hsaco");
	file.header.e_phnum = 0;
	check_refusal(stage_load(&stage, object, "grid"), "not linked");
	read_object("grid.hsaco");
	sections[1].sh_type = SHT_RELA;
	check_refusal(stage_load(&stage, object, "grid"), "relocations");
	stage.arena.whole.bytes = 4096;
	check_refusal(stage_load(&stage, read_object("grid.hsaco"), "grid"), "needs more than");
	stage_clear(&stage);
}

int main(void)
{
	stage = desk_stage(desk_new(1, DESK_MIN_CUS, "seed=1"), &failure);
	test_version_5();
	test_version_2();
	test_compiled();
	test_refused_launches();
	test_refused_objects();
	return tap_done();
}
