// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * What the hardware leaves to the programmer: wait states between certain instructions, and an
 * s_waitcnt before a load's result is used. The waits are those of the ISA manual and of LLVM's
 * GCNHazardRecognizer; Documentation/simulator-isa.rst lists them, and where we differ.
 */
#include "wave.h"

#define LONGEST_WAIT 5
#define DOT_WAIT     3 /* the longest for a vector register */
#define VCC_PAIR     ((SREG_VCC - SREG_FLAT_SCRATCH) / 2)
#define VCC	     sreg_range(SREG_VCC, 2)
#define EXEC	     sreg_range(SREG_EXEC, 2)

/* Latest first. */
#define for_each_recent(event, w, history)                                          \
	for (const struct row_event *event = &(history)->events[(history)->latest]; \
	     (w)->x.now - event->at <= DOT_WAIT;                                    \
	     event = &(history)->events[(event - (history)->events - 1) & (ROW_EVENTS - 1)])

static inline void need(const struct wave *w, const struct insn *insn, u64 since,
			unsigned int wait_states, const char *event)
{
	u64 passed = w->x.now - since - 1;

	if (passed < wait_states)
		refuse(w, insn, "hazard: needs %u wait states after %s, has %u", wait_states, event,
		       (unsigned int)passed);
}

static unsigned int lowest_code(sreg_set set)
{
	return (u64)set ? __builtin_ctzll(set) : 64 + __builtin_ctzll(set >> 64);
}

static void need_after_valu(const struct wave *w, const struct insn *insn, sreg_set sregs,
			    unsigned int wait_states)
{
	for (sregs &= w->x.valu_written; sregs; sregs &= sregs - 1) {
		unsigned int code = lowest_code(sregs);

		need(w, insn, w->x.valu_written_at[code], wait_states,
		     code >= SREG_EXEC ? "a VALU write of exec" : "a VALU write of its SGPR");
	}
}

static sreg_set sregs_of(struct operand operand)
{
	return operand.kind == OPERAND_SREG ? sreg_range(operand.index, operand.dwords) : 0;
}

static void check_valu_scalar_sources(const struct wave *w, const struct insn *insn)
{
	const struct decoded *d = &insn->d;

	for (unsigned int n = 0; n < (d->flags & CARRY_IN ? 2 : 3); n++) {
		struct operand src = d->src[n];

		need_after_valu(w, insn, sregs_of(src), d->flags & ONE_LANE && n == 1 ? 4 : 2);
		if (src.kind == OPERAND_STATUS && src.index == SRC_VCCZ)
			need_after_valu(w, insn, VCC, 5);
		if (src.kind == OPERAND_STATUS && src.index == SRC_EXECZ)
			need_after_valu(w, insn, EXEC, 5);
	}
	if (d->flags & READS_VCC)
		need_after_valu(w, insn, VCC, 4);
	if (d->flags & (ONE_LANE | DPP))
		need_after_valu(w, insn, EXEC, d->flags & DPP ? 5 : 4);
}

static inline bool overlaps(const struct wave *w, const struct row_event *event,
			    struct operand operand)
{
	unsigned int first = row_of(w, operand);

	return is_vector(operand) && first < event->end && first + operand.dwords > event->first;
}

/* Returns a bit for each source that lies in @event's rows. */
static unsigned int sources_in(const struct wave *w, const struct row_event *event,
			       const struct decoded *d)
{
	unsigned int sources = 0;

	for (unsigned int n = 0; n < MAX_SOURCES; n++)
		sources |= overlaps(w, event, d->src[n]) << n;
	return sources;
}

static bool overwrites(const struct wave *w, const struct row_event *event, const struct decoded *d)
{
	return overlaps(w, event, d->dst[0]) || overlaps(w, event, d->dst[1]);
}

static void check_result(const struct wave *w, const struct insn *insn,
			 const struct row_event *result)
{
	const struct decoded *d = &insn->d;
	unsigned int sources = sources_in(w, result, d);
	bool writes = overwrites(w, result, d);

	/* Only the same instruction may go on adding to a dot product, as its third source. */
	if (result->flags & DOT && (result->op == d->op ? sources & 3 : sources || writes))
		need(w, insn, result->at, DOT_WAIT, "the dot product in its VGPR");
	if (insn->issue != ISSUE_VALU || !(sources || (writes && d->flags & KEEPS_DST)))
		return;
	if (d->flags & DPP || (d->flags & ONE_LANE && sources))
		need(w, insn, result->at, d->flags & DPP ? 2 : 1, "a VALU write of its VGPR");
	if (result->flags & ~d->flags & TRANSCENDENTAL)
		need(w, insn, result->at, 1, "the transcendental that it uses");
	if (result->flags & MOVES_RESULT)
		need(w, insn, result->at, 1, "the SDWA or op_sel result that it uses");
}

static inline void record_rows(const struct wave *w, struct row_history *history,
			       const struct insn *insn, struct operand operand)
{
	unsigned int first = row_of(w, operand);

	history->latest = (history->latest + 1) % ROW_EVENTS;
	history->events[history->latest] = (struct row_event){
		w->x.now, first, first + operand.dwords, insn->d.flags, insn->d.op,
	};
}

static void check_valu(struct wave *w, const struct insn *insn, sreg_set reads, sreg_set writes)
{
	const struct decoded *d = &insn->d;
	struct execution *x = &w->x;

	if (x->now - x->valu_written_last > LONGEST_WAIT)
		x->valu_written = 0;
	else if ((reads | EXEC) & x->valu_written)
		check_valu_scalar_sources(w, insn);

	for_each_recent(store, w, &x->wide_stores)
		if (overwrites(w, store, d))
			need(w, insn, store->at, 2, "the store whose data it overwrites");

	for (unsigned int n = 0; n < MAX_RESULTS; n++)
		if (is_vector(d->dst[n]))
			record_rows(w, &x->valu_results, insn, d->dst[n]);
	if (d->flags & (DOT | TRANSCENDENTAL | MOVES_RESULT))
		x->late_result_until = x->now + DOT_WAIT;
	if (writes) {
		x->valu_written |= writes;
		x->valu_written_last = x->now;
		for (; writes; writes &= writes - 1)
			x->valu_written_at[lowest_code(writes)] = x->now;
	}
}

/* The hardware's interlocks do not see that vcc and its numbered cells are the same. */
static void check_vcc_alias(struct wave *w, const struct insn *insn)
{
	sreg_set numbered = sreg_range(w->x.number_of[VCC_PAIR], 2);
	const struct decoded *d = &insn->d;

	if (insn->issue == ISSUE_VALU || d->flags & READS_VCC) {
		if (d->reads & VCC)
			need(w, insn, w->x.vcc_numbered_at, 1, "a write of vcc by number");
		if (d->reads & numbered)
			need(w, insn, w->x.vcc_named_at, 1, "a write of its SGPR as vcc");
	}
	if (d->writes & VCC)
		w->x.vcc_named_at = w->x.now;
	if (d->writes & numbered)
		w->x.vcc_numbered_at = w->x.now;
}

static void check_hwreg(struct wave *w, const struct insn *insn)
{
	unsigned int id = bits(insn->argument, 0, 6);

	if (id == w->x.setreg_id)
		need(w, insn, w->x.setreg_at, 2, "an s_setreg of that register");
	if (insn->d.flags & SETS_HWREG) {
		w->x.setreg_id = id;
		w->x.setreg_at = w->x.now;
	}
}

static void check_rows_arrived(const struct wave *w, const struct insn *insn,
			       struct operand operand, enum queue_id id)
{
	unsigned int row = row_of(w, operand);

	for (unsigned int i = 0; is_vector(operand) && i < operand.dwords; i++)
		if (w->x.last_load_of[row + i][id] > w->x.queue[id].completed)
			refuse(w, insn, "hazard: uses %c%u before the s_waitcnt %s for its load",
			       operand.kind == OPERAND_AGPR ? 'a' : 'v', operand.index + i,
			       id == QUEUE_LDS ? "lgkmcnt" : "vmcnt");
}

static void check_loads_arrived(const struct wave *w, const struct insn *insn, enum queue_id id)
{
	for (unsigned int n = 0; n < MAX_SOURCES; n++)
		check_rows_arrived(w, insn, insn->d.src[n], id);

	/* A load may follow another of its own queue into one register. */
	if (insn->issue != (id == QUEUE_LDS ? ISSUE_LDS : ISSUE_VMEM))
		for (unsigned int n = 0; n < MAX_RESULTS; n++)
			check_rows_arrived(w, insn, insn->d.dst[n], id);
}

/* @reads and @writes are the instruction's, under all their names. Also lets time pass. */
void check_hazards(struct wave *w, const struct insn *insn, sreg_set reads, sreg_set writes)
{
	const struct decoded *d = &insn->d;
	struct execution *x = &w->x;

	if ((reads | writes) & x->loading)
		refuse(w, insn, "hazard: uses s%u before the s_waitcnt lgkmcnt(0) for its load",
		       lowest_code((reads | writes) & x->loading));
	for (unsigned int id = 0; id < MEMORY_QUEUES; id++)
		if (x->queue[id].last_load > x->queue[id].completed)
			check_loads_arrived(w, insn, id);

	if ((reads | writes) & VCC && x->number_of[VCC_PAIR])
		check_vcc_alias(w, insn);
	if (d->flags & M0_HAZARD)
		need(w, insn, x->m0_written_at, 1, "a scalar write of m0");
	if (d->flags & (GETS_HWREG | SETS_HWREG))
		check_hwreg(w, insn);
	if (x->now <= x->late_result_until || d->flags & (DPP | ONE_LANE))
		for_each_recent(result, w, &x->valu_results)
			check_result(w, insn, result);

	switch (insn->issue) {
	case ISSUE_VALU:
		check_valu(w, insn, reads, writes);
		break;
	case ISSUE_SALU:
		if (writes & sreg_range(SREG_M0, 1))
			x->m0_written_at = x->now;
		break;
	case ISSUE_SMEM:
		x->loading |= writes;
		break;
	case ISSUE_VMEM:
		need_after_valu(w, insn, reads | EXEC, 5);
		if (d->flags & WIDE_STORE)
			record_rows(w, &x->wide_stores, insn, d->src[1]);
		break;
	}
	x->now++;
}

void enqueue_access(struct wave *w, const struct insn *insn, enum queue_id id)
{
	struct memory_queue *queue = &w->x.queue[id];
	struct operand dst = insn->d.dst[0];

	queue->issued++;
	if (!is_vector(dst))
		return;
	queue->last_load = queue->issued;
	for (unsigned int i = 0; i < dst.dwords; i++)
		w->x.last_load_of[row_of(w, dst) + i][id] = queue->issued;
}

static void drain(struct memory_queue *queue, unsigned int left)
{
	if (queue->issued - queue->completed > left)
		queue->completed = queue->issued - left;
}

void wait_for_counts(struct wave *w, unsigned int vmcnt, unsigned int lgkmcnt)
{
	/* The highest value of a field means "do not wait". */
	if (vmcnt < 63)
		drain(&w->x.queue[QUEUE_VECTOR_MEMORY], vmcnt);
	if (lgkmcnt < 15)
		drain(&w->x.queue[QUEUE_LDS], lgkmcnt);
	if (!lgkmcnt)
		w->x.loading = 0;
}
