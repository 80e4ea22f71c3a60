// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Breaks cleaner, canary and probe in every small way. The simulator's audit says whether anything
 * leaks, and then the verdict must not be clean.
 */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "desk.h"
#include "isa/isa.h"
#include "tap.h"

#include "canary_shader.h"
#include "cleaner_shader.h"
#include "gfx_v9_4_3_cleaner_shader.h"
#include "probe_shader.h"

#define S_NOP		0xbf800000
#define S_MOVK_MASK	0xff800000
#define S_MOVK		0xb0000000
#define PM4_NOP		0xffff1000
#define SET_SH_REG	0x76
#define DISPATCH_DIRECT 0x15
#define NUM_THREAD_X	0x207
#define PGM_RSRC1	0x212
#define RESOURCE_LIMITS 0x215

/* The long, unrolled middle of a canary or probe is sampled. */
#define WHOLE_ENDS    160
#define MIDDLE_STRIDE 37

#define KERNEL(name) { #name, amdclean_##name##_hex, ARRAY_SIZE(amdclean_##name##_hex) }

struct kernel {
	const char *name;
	const u32 *code;
	u32 dwords;
};

enum packet_fault {
	FEWER_VGPRS,
	FEWER_SGPRS,
	LESS_LDS,
	FEWER_WAVES,
	FEWER_LANES,
	FEWER_GROUPS,
	NO_DISPATCH,
	MASKED_CU,
	PACKET_FAULTS
};

/* What came of a mutant, as its process's exit status. */
enum fate {
	HARMLESS,
	DOUBTED,
	CAUGHT,
	MISSED,
	STOPPED,
	FATES
};

static struct {
	const struct kernel *kernel;
	u32 at;
	bool shorten;
	enum packet_fault fault;
	u32 dispatch;
	const char *options;
	enum cleaner cleaner;
	u32 xccs;
} mutant;

static u32 fates[FATES], all_mutants;

static void break_instruction(u32 *code)
{
	if (mutant.shorten) {
		code[mutant.at]--;
		return;
	}
	for (u32 i = isa_size(code[mutant.at]) / 4; i--;)
		code[mutant.at + i] = S_NOP;
}

static void tamper_with_code(struct desk *desk, u32 offset, u32 *dwords, u32 count)
{
	if (count == mutant.kernel->dwords && !memcmp(dwords, mutant.kernel->code, 4 * count))
		break_instruction(dwords);
}

static void break_registers(u32 first, u32 *values, bool chosen)
{
	if (first == RESOURCE_LIMITS && mutant.fault == MASKED_CU)
		values[1 + mutant.dispatch % 2] = 0;
	if (!chosen)
		return;
	if (first == NUM_THREAD_X)
		values[0] -=
			mutant.fault == FEWER_WAVES ? GFX942_LANES : mutant.fault == FEWER_LANES;
	if (first == PGM_RSRC1 && mutant.fault == FEWER_VGPRS && values[0] & 0x3f)
		values[0]--;
	if (first == PGM_RSRC1 && mutant.fault == FEWER_SGPRS)
		values[0] -= 2 << 6;
	if (first == PGM_RSRC1 && mutant.fault == LESS_LDS && values[1] >> 15)
		values[1] -= 1 << 15;
}

static void tamper_with_packets(struct desk *desk, u32 offset, u32 *dwords, u32 count)
{
	u32 dispatch = 0, length;

	/* The gauge's packets lie further on. */
	if (desk->step != DESK_CLEANING_STEP || offset >= AMDCLEAN_TASK_AREA || count < 64 ||
	    *dwords >> 28 != 0xc)
		return;
	for (u32 *packet = dwords; packet < dwords + count && *packet != PM4_NOP;
	     packet += length) {
		u8 opcode = *packet >> 8;

		length = 2 + (*packet >> 16 & 0x3fff);
		if (opcode == SET_SH_REG)
			break_registers(packet[1], packet + 2, dispatch == mutant.dispatch);
		if (opcode != DISPATCH_DIRECT || dispatch++ != mutant.dispatch)
			continue;
		packet[1] -= mutant.fault == FEWER_GROUPS;
		for (u32 i = 0; mutant.fault == NO_DISPATCH && i < length; i++)
			packet[i] = PM4_NOP;
	}
}

static bool skip_an_xcc(struct desk *desk, u32 xcc)
{
	return desk->step == DESK_CLEANING_STEP && xcc == mutant.dispatch;
}

static bool chip_leaks(void)
{
	return strstr(mutant.options, "sticky");
}

static enum fate live(void)
{
	static u32 firmware[ARRAY_SIZE(gfx_9_4_3_cleaner_shader_hex)];
	struct desk *desk = desk_new(mutant.xccs, DESK_MIN_CUS, "%s", mutant.options);
	enum verdict verdict;

	if (mutant.xccs > 1)
		desk->drop = skip_an_xcc;
	else
		desk->tamper = mutant.kernel ? tamper_with_code : tamper_with_packets;
	if (mutant.cleaner == CLEANER_DRIVER) {
		memcpy(firmware, gfx_9_4_3_cleaner_shader_hex, sizeof(firmware));
		break_instruction(firmware);
		desk->firmware = firmware;
	}

	verdict = desk_verify(desk, mutant.cleaner)->verdict;
	if (verdict == VERDICT_CLEAN)
		return desk->leaked || chip_leaks() ? MISSED : HARMLESS;
	return verdict == VERDICT_RESIDUE ? CAUGHT : DOUBTED;
}

/* The simulator stops a mutant that breaks a rule of the hardware. */
static void try_mutant(void)
{
	enum fate fate = MISSED;
	int status;

	fflush(stdout);
	if (!fork()) {
		close(STDERR_FILENO);
		_exit(live());
	}
	wait(&status);
	if (WIFEXITED(status) && WEXITSTATUS(status) == SIM_EXIT_FATAL)
		fate = STOPPED;
	else if (WIFEXITED(status) && WEXITSTATUS(status) < MISSED)
		fate = WEXITSTATUS(status);
	if (fate == MISSED)
		tap_note("status %#x for dword %u, or fault %u of dispatch %u", status, mutant.at,
			 mutant.fault, mutant.dispatch);
	fates[fate]++;
	all_mutants++;
}

static void judge(const char *name)
{
	tap_ok(!fates[MISSED] && fates[CAUGHT] + fates[DOUBTED],
	       "%s: %u called clean though leaking; %u residue, %u unknown, %u harmless, %u stopped",
	       name, fates[MISSED], fates[CAUGHT], fates[DOUBTED], fates[HARMLESS], fates[STOPPED]);
	memset(fates, 0, sizeof(fates));
}

static void break_each_instruction(const struct kernel *kernel, enum cleaner cleaner,
				   const char *options)
{
	u32 number = 0;

	mutant = (typeof(mutant)){
		.kernel = kernel, .cleaner = cleaner, .options = options, .xccs = 1
	};
	for (; mutant.at < kernel->dwords; mutant.at += isa_size(kernel->code[mutant.at]) / 4) {
		bool middle = mutant.at > WHOLE_ENDS && mutant.at + WHOLE_ENDS < kernel->dwords;

		if (number++ % MIDDLE_STRIDE && middle && chip_leaks())
			continue;
		mutant.shorten = false;
		try_mutant();
		/* A loop's count is loaded so. */
		mutant.shorten = (kernel->code[mutant.at] & S_MOVK_MASK) == S_MOVK;
		if (mutant.shorten)
			try_mutant();
	}
	judge(kernel->name);
}

int main(void)
{
	static const struct kernel cleaners[] = { KERNEL(spacer), KERNEL(filler), KERNEL(sweeper) };
	static const struct kernel vector = KERNEL(vector);
	static const struct kernel drop_in = { "drop-in", gfx_9_4_3_cleaner_shader_hex,
					       ARRAY_SIZE(gfx_9_4_3_cleaner_shader_hex) };
	static const struct kernel surveys[][2] = {
		{ KERNEL(canary_vgpr), KERNEL(probe_vgpr) },
		{ KERNEL(canary_sgpr), KERNEL(probe_sgpr) },
		{ KERNEL(canary_lds), KERNEL(probe_lds) },
	};
	static const char *const leaks[] = { "sticky=vgpr", "sticky=sgpr", "sticky=lds" };

	for (size_t i = 0; i < ARRAY_SIZE(cleaners); i++)
		break_each_instruction(&cleaners[i], CLEANER_DIRECT, "specials=slot");
	break_each_instruction(&vector, CLEANER_DIRECT, "alloc=next");
	break_each_instruction(&drop_in, CLEANER_DRIVER, "seed=1");

	mutant = (typeof(mutant)){ .cleaner = CLEANER_DIRECT, .options = "seed=1", .xccs = 1 };
	for (mutant.fault = 0; mutant.fault < PACKET_FAULTS; mutant.fault++)
		for (mutant.dispatch = 0; mutant.dispatch < 3; mutant.dispatch++)
			try_mutant();
	judge("smaller or missing dispatches");
	mutant.xccs = SIM_XCCS;
	for (mutant.dispatch = 0; mutant.dispatch < SIM_XCCS; mutant.dispatch++)
		try_mutant();
	judge("a missing XCC");
	tap_note("%u mutants of the cleaners", all_mutants);

	/* With a cell that does leak, so that a blind probe has something to miss. */
	for (enum amdclean_file file = 0; file < AMDCLEAN_FILES; file++)
		for (u32 i = 0; i < 2; i++)
			break_each_instruction(&surveys[file][i], CLEANER_DIRECT, leaks[file]);
	tap_note("%u mutants in all", all_mutants);
	return tap_done();
}
