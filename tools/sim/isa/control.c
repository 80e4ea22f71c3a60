// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Program control: the SOPP encoding. */
#include "wave.h"

enum condition {
	ALWAYS = 2,
	SCC0 = 4,
	SCC1,
	VCCZ,
	VCCNZ,
	EXECZ,
	EXECNZ,
};

static bool holds(const struct wave *w, enum condition condition)
{
	switch (condition) {
	case SCC0:
	case SCC1:
		return w->scc == (condition == SCC1);
	case VCCZ:
	case VCCNZ:
		return !read_sregs(w, SREG_VCC, 2) == (condition == VCCZ);
	case EXECZ:
	case EXECNZ:
		return !w->exec == (condition == EXECZ);
	default:
		return true;
	}
}

static enum step branch(struct wave *w, const struct insn *insn)
{
	if (!holds(w, bits(insn->d.words[0], 16, 7)))
		return STEP_NEXT;
	w->pc += 4 + 4 * (s16)insn->argument;
	return STEP_JUMP;
}

static enum step idle(struct wave *w, const struct insn *insn)
{
	w->x.now += insn->argument;
	return STEP_NOP;
}

static enum step wait_for_memory(struct wave *w, const struct insn *insn)
{
	wait_for_counts(w, insn->vmcnt, insn->lgkmcnt);
	return STEP_WAITCNT;
}

static enum step set_halt(struct wave *w, const struct insn *insn)
{
	return insn->argument & 1 ? STEP_HALT : STEP_NEXT;
}

static enum step stop_gpr_index(struct wave *w, const struct insn *insn)
{
	w->mode &= ~MODE_GPR_INDEX;
	return STEP_NEXT;
}

static enum step set_gpr_index_mode(struct wave *w, const struct insn *insn)
{
	*w->m0 = (*w->m0 & ~0xf000) | bits(insn->argument, 0, 4) << 12;
	return STEP_NEXT;
}

/* An instruction without a handler only tells the caller what to do. */
static const struct control {
	struct opcode op;
	enum step step;
	u8 argument_bits; /* if fewer than 16 count */
} controls[128] = {
	[0] = { { "s_nop", .run = idle }, .argument_bits = 4 },
	[1] = { { "s_endpgm" }, STEP_END },
	[ALWAYS] = { { "s_branch", .run = branch } },
	[3] = { { "s_wakeup" }, STEP_NEXT },
	[SCC0] = { { "s_cbranch_scc0", .run = branch } },
	[SCC1] = { { "s_cbranch_scc1", .run = branch } },
	[VCCZ] = { { "s_cbranch_vccz", READS_VCC, .run = branch } },
	[VCCNZ] = { { "s_cbranch_vccnz", READS_VCC, .run = branch } },
	[EXECZ] = { { "s_cbranch_execz", .run = branch } },
	[EXECNZ] = { { "s_cbranch_execnz", .run = branch } },
	[10] = { { "s_barrier" }, STEP_BARRIER },
	[12] = { { "s_waitcnt", .run = wait_for_memory } },
	[13] = { { "s_sethalt", .run = set_halt } },
	[14] = { { "s_sleep" }, STEP_SLEEP, .argument_bits = 7 },
	[15] = { { "s_setprio" }, STEP_NEXT },
	[16] = { { "s_sendmsg", READS_M0 | M0_HAZARD }, STEP_SENDMSG },
	[18] = { { "s_trap" }, STEP_TRAP, .argument_bits = 8 },
	[19] = { { "s_icache_inv" }, STEP_ICACHE_INV },
	[20] = { { "s_incperflevel" }, STEP_NEXT },
	[21] = { { "s_decperflevel" }, STEP_NEXT },
	[28] = { { "s_set_gpr_idx_off", .run = stop_gpr_index } },
	[29] = { { "s_set_gpr_idx_mode", WRITES_M0, .run = set_gpr_index_mode } },
};

static enum step tell_caller(struct wave *w, const struct insn *insn)
{
	return ((const struct control *)insn->d.op)->step;
}

void decode_sopp(struct insn *insn)
{
	u32 word = insn->d.words[0];
	const struct control *control = &controls[bits(word, 16, 7)];
	handler_fn *run = control->op.run;

	if (!set_opcode(insn, &control->op, tell_caller))
		return;
	insn->issue = ISSUE_INTERNAL;
	if (run == branch)
		insn->issue = ISSUE_BRANCH;
	if (run == stop_gpr_index || run == set_gpr_index_mode)
		insn->issue = ISSUE_SALU;
	insn->argument = bits(word, 0, control->argument_bits ?: 16);
	if (run == wait_for_memory) {
		insn->vmcnt = bits(word, 0, 4) | bits(word, 14, 2) << 4;
		insn->lgkmcnt = bits(word, 8, 4);
	}
}
