// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A wave's start, and the steps that every instruction goes through. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "wave.h"

#define TTMPS 16

void refuse(const struct wave *w, const struct insn *insn, const char *format, ...)
{
	char reason[160], second_word[16] = "";
	va_list args;

	va_start(args, format);
	vsnprintf(reason, sizeof(reason), format, args);
	va_end(args);
	if (insn->size == 8)
		snprintf(second_word, sizeof(second_word), " %08x", insn->d.words[1]);
	fatal("pc 0x%" PRIx64 ": %s (%08x%s): %s", w->pc, isa_mnemonic(insn), insn->d.words[0],
	      second_word, reason);
}

enum step do_nothing(struct wave *w, const struct insn *insn)
{
	return STEP_NEXT;
}

u64 read_status(const struct wave *w, unsigned int code)
{
	switch (code) {
	case SRC_SHARED_BASE:
		return w->shared_aperture;
	case SRC_SHARED_LIMIT:
		return w->shared_aperture + UINT32_MAX;
	case SRC_PRIVATE_BASE:
		return w->private_aperture;
	case SRC_PRIVATE_LIMIT:
		return w->private_aperture + UINT32_MAX;
	case SRC_VCCZ:
		return !read_sregs(w, SREG_VCC, 2);
	case SRC_EXECZ:
		return !w->exec;
	default:
		return w->scc;
	}
}

static void name_special_pair(struct wave *w, unsigned int code, u32 *cells)
{
	uintptr_t cell = ((uintptr_t)cells - (uintptr_t)w->sgpr_file) / sizeof(u32);
	unsigned int number = (cell + SIMD_SGPRS - w->sgpr_base) % SIMD_SGPRS;

	w->sreg[code] = cells;
	w->sreg[code + 1] = cells + 1;
	if (number >= SREG_NUMBERED || w->sreg[number] != cells)
		return;
	w->x.number_of[(code - SREG_FLAT_SCRATCH) / 2] = number;
	w->x.aliased |= sreg_range(code, 2) | sreg_range(number, 2);
}

static void name_sregs(struct wave *w)
{
	unsigned int numbered = w->sgprs < SREG_NUMBERED ? w->sgprs : SREG_NUMBERED;
	unsigned int cell = w->sgpr_base;

	memset(w->sreg, 0, sizeof(w->sreg));
	for (unsigned int code = 0; code < numbered; code++, cell++)
		w->sreg[code] = &w->sgpr_file[cell < SIMD_SGPRS ? cell : cell - SIMD_SGPRS];
	w->x.unreachable = ((sreg_set)1 << SREG_NUMBERED) - ((sreg_set)1 << numbered);

	name_special_pair(w, SREG_FLAT_SCRATCH, w->flat_scratch);
	name_special_pair(w, SREG_XNACK_MASK, w->xnack_mask);
	name_special_pair(w, SREG_VCC, w->vcc);
	for (unsigned int i = 0; w->ttmp && i < TTMPS; i++)
		w->sreg[SREG_TTMP + i] = &w->ttmp[i];
	w->sreg[SREG_M0] = w->m0;
	w->sreg[SREG_EXEC] = (u32 *)&w->exec;
	w->sreg[SREG_EXEC + 1] = (u32 *)&w->exec + 1;
}

void wave_start(struct wave *w)
{
	struct execution *x = &w->x;

	memset(x, 0, offsetof(struct execution, valu_written_at));
	memset(x->last_load_of, 0, w->vgprs * sizeof(x->last_load_of[0]));
	memset(w->rows, 0, w->vgprs * sizeof(w->rows[0]));
	x->now = 16; /* time 0 is then too long ago to be a hazard */
	x->vgpr_limit = w->accum_offset < w->vgprs ? w->accum_offset : w->vgprs;
	x->agpr_limit = w->vgprs - x->vgpr_limit;
	w->scc = false;
	w->sregs_written = 0;
	w->sregs_inherited = 0;
	name_sregs(w);
	if (!w->privileged || !w->ttmp)
		x->unreachable |= sreg_range(SREG_TTMP, TTMPS);
}

static sreg_set add_aliases(const struct wave *w, sreg_set set)
{
	for (unsigned int i = 0; i < SPECIAL_PAIRS; i++) {
		unsigned int name = SREG_FLAT_SCRATCH + 2 * i, number = w->x.number_of[i];
		sreg_set cells = (set >> name | set >> number) & 3;

		if (number)
			set |= cells << name | cells << number;
	}
	return set;
}

static inline sreg_set with_aliases(const struct wave *w, sreg_set set)
{
	return set & w->x.aliased ? add_aliases(w, set) : set;
}

void wave_set_sreg(struct wave *w, unsigned int code, u32 value)
{
	if (code >= SREG_CODES || !w->sreg[code])
		return;
	*w->sreg[code] = value;
	w->sregs_written |= with_aliases(w, sreg_range(code, 1));
}

void wave_set_vgpr(struct wave *w, unsigned int row, const u32 *values, u64 lanes)
{
	u32 *cells = row_to_write(w, row, lanes);

	if (lanes == ALL_LANES) {
		memcpy(cells, values, WAVE_LANES * sizeof(*cells));
		return;
	}
	for_each_lane(lane, lanes)
		cells[lane] = values[lane];
}

static inline enum step execute(struct wave *w, const struct insn *insn)
{
	sreg_set reads = with_aliases(w, insn->d.reads), writes = with_aliases(w, insn->d.writes);
	enum step step;

	check_hazards(w, insn, reads, writes);
	w->sregs_inherited |= reads & ~w->sregs_written;
	w->sregs_written |= writes;
	step = insn->d.run(w, insn);
	if (step != STEP_JUMP && step != STEP_TRAP)
		w->pc += insn->size;
	return step;
}

static bool indexes_vgprs(const struct wave *w, const struct insn *insn)
{
	return w->mode & MODE_GPR_INDEX && insn->issue == ISSUE_VALU;
}

/* m0 holds the index in bits 7:0, and in 15:12 which operands take it. */
static void index_vgprs(const struct wave *w, struct decoded *d)
{
	struct operand *operands[] = { &d->src[0], &d->src[1], &d->src[2], &d->dst[0] };

	d->flags |= READS_M0;
	for (unsigned int n = 0; n < 4; n++)
		if (is_vector(*operands[n]) && bits(*w->m0, 12 + n, 1))
			operands[n]->index += bits(*w->m0, 0, 8);
}

/* Returns false if that takes it past the numbered SGPRs. */
static bool index_sgpr(const struct wave *w, struct operand *operand)
{
	u64 index = (u64)operand->index + *w->m0;

	if (*w->m0 && index + operand->dwords > SREG_NUMBERED)
		return false;
	operand->index = index;
	return true;
}

static bool in_range(const struct wave *w, const struct insn *insn, struct operand operand)
{
	unsigned int end = row_of(w, operand) + operand.dwords;

	if (operand.kind == OPERAND_SREG)
		return !(sreg_range(operand.index, operand.dwords) & w->x.unreachable);
	if (!is_vector(operand))
		return true;
	if (end > w->vgprs)
		return false;
	if (operand.kind == OPERAND_VGPR && end > w->accum_offset)
		refuse(w, insn, "v%u is not below the accumulation offset, %u", end - 1,
		       w->accum_offset);
	return true;
}

static void bring_sources_into_range(const struct wave *w, struct insn *insn)
{
	for (unsigned int n = 0; n < MAX_SOURCES; n++) {
		struct operand *src = &insn->d.src[n];

		if (in_range(w, insn, *src))
			continue;
		if (is_vector(*src))
			*src = vector_operand(0, src->dwords, false);
		else if (src->index < SREG_NUMBERED)
			src->index = 0;
		else if (insn->issue == ISSUE_SALU || insn->issue == ISSUE_VALU)
			set_constant(insn, n, 0);
		else
			refuse(w, insn, "a memory access through ttmp needs privilege");
	}
}

/* A memory instruction that has nowhere to put its result still counts until it is waited for. */
static enum step run_nullified(struct wave *w, const struct insn *insn)
{
	if (insn->issue == ISSUE_VMEM)
		enqueue_access(w, insn, QUEUE_VECTOR_MEMORY);
	else if (insn->issue == ISSUE_LDS)
		enqueue_access(w, insn, QUEUE_LDS);
	return STEP_NEXT;
}

static void drop_results(struct insn *insn)
{
	memset(insn->d.dst, 0, sizeof(insn->d.dst));
	if (insn->issue == ISSUE_SALU || insn->issue == ISSUE_BRANCH)
		return; /* SCC, exec and the pc still change */
	insn->d.flags &= ~WRITES_EXEC;
	insn->d.run = run_nullified;
}

/* Executes a copy whose operands have been indexed and brought into range. */
static __attribute__((noinline)) enum step execute_adjusted(struct wave *w,
							    const struct insn *original)
{
	struct insn insn = *original;
	struct decoded *d = &insn.d;

	if (d->flaw)
		refuse(w, &insn, "%s", d->flaw);
	if (indexes_vgprs(w, &insn))
		index_vgprs(w, d);
	if (d->flags & RELATIVE_SRC && !index_sgpr(w, &d->src[0]))
		d->src[0].index = 0;
	if (d->flags & RELATIVE_DST && !index_sgpr(w, &d->dst[0]))
		drop_results(&insn);

	bring_sources_into_range(w, &insn);
	if (!in_range(w, &insn, d->dst[0]) || !in_range(w, &insn, d->dst[1]))
		drop_results(&insn);
	summarise_operands(&insn);
	if (d->flaw)
		refuse(w, &insn, "%s", d->flaw);
	return execute(w, &insn);
}

enum step isa_step(struct wave *w, const struct insn *insn)
{
	const struct decoded *d = &insn->d;

	if (!d->run || d->flags & (RELATIVE_SRC | RELATIVE_DST) || indexes_vgprs(w, insn) ||
	    d->vgpr_end > w->x.vgpr_limit || d->agpr_end > w->x.agpr_limit ||
	    (d->reads | d->writes) & w->x.unreachable)
		return execute_adjusted(w, insn);
	return execute(w, insn);
}
