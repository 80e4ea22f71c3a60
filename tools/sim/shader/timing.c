// SPDX-License-Identifier: GPL-2.0 OR MIT
/* How long an instruction keeps its wave and its unit. Documentation/simulator.rst has sources. */
#include "xcc.h"

#define TURN		  CU_SIMDS /* cycles between two turns of a SIMD */
#define SLOW_VALU_CYCLES  16
#define SLEEP_CYCLES	  64
#define VMEM_DWORD_CYCLES 4 /* 64 lanes, at 64 bytes a cycle */
#define FETCH_BYTES	  64
#define ICACHE_BYTES	  65536

static const struct {
	u8 wave, cu;
} lds_cycles[COSTS] = {
	[COST_PLAIN] = { 8, 4 },	 [COST_LDS_WRITE_32] = { 8, 4 },
	[COST_LDS_WRITE_64] = { 12, 8 }, [COST_LDS_WRITE_128] = { 20, 10 },
	[COST_LDS_READ_32] = { 4, 2 },	 [COST_LDS_READ_64] = { 8, 4 },
	[COST_LDS_READ_128] = { 16, 8 },
};

/* When no more than @allowed of the counter's instructions are outstanding. */
static u64 drained(const struct counter *counter, u32 allowed)
{
	if (allowed >= counter->issued)
		return 0;
	return counter->done[(counter->issued - allowed - 1) % ARRAY_SIZE(counter->done)];
}

/* Returns when the counter has room for one more. */
static u64 count(struct counter *counter, u32 depth, u64 done)
{
	done = max(done, drained(counter, 0));
	counter->done[counter->issued++ % ARRAY_SIZE(counter->done)] = done;
	return drained(counter, depth - 1);
}

static u64 memory_jitter(void)
{
	return opt.memory_jitter ? random_below(opt.memory_jitter + 1) : 0;
}

/* Waits for a pipe that the CU's SIMDs share, and keeps it for @cycles. */
static u64 take_pipe(u64 *free, u64 now, u32 cycles)
{
	u64 start = max(now, *free);

	*free = start + cycles;
	return start;
}

static u32 unit_cycles(const struct insn *insn)
{
	switch (insn->cost) {
	case COST_MOV_B64:
		return opt.mov_b64_cycles;
	case COST_SLOW_VALU:
		return SLOW_VALU_CYCLES;
	case COST_GETREG:
		return opt.getreg_cycles;
	default:
		if (insn->issue != ISSUE_SMEM)
			return TURN;
		return insn->dwords == 16 ? opt.scalar_x16_cycles : insn->dwords;
	}
}

static u64 time_memory(struct slot *slot, const struct insn *insn, u64 now, u64 ready)
{
	struct cu *cu = slot->simd->cu;
	u64 done;

	if (insn->issue == ISSUE_LDS) {
		ready = take_pipe(&cu->lds_free, now, lds_cycles[insn->cost].cu) +
			lds_cycles[insn->cost].wave;
		done = ready + opt.lds_latency;
	} else if (insn->issue == ISSUE_VMEM) {
		ready = take_pipe(&cu->vmem_free, now, VMEM_DWORD_CYCLES * max(insn->dwords, 1)) +
			TURN;
		done = cu->vmem_free + opt.vector_latency + memory_jitter();
	} else {
		done = now + opt.scalar_latency + memory_jitter();
	}

	if (insn->counts & COUNTS_VM)
		ready = max(ready, count(&slot->vm, VM_COUNTER_DEPTH, done));
	if (insn->counts & COUNTS_LGKM)
		ready = max(ready, count(&slot->lgkm, LGKM_COUNTER_DEPTH, done));
	return ready;
}

u64 time_instruction(struct slot *slot, const struct insn *insn, enum step step, u64 now)
{
	u64 ready = now + max(unit_cycles(insn), TURN);

	if (slot->unit != UNIT_NONE)
		slot->simd->unit_free[slot->unit] = ready;
	if (insn->counts || slot->unit == UNIT_LDS || slot->unit == UNIT_VMEM)
		return time_memory(slot, insn, now, ready);

	switch (step) {
	case STEP_JUMP:
		return max(ready, now + opt.branch_cycles);
	case STEP_NOP:
		return ready + TURN * insn->argument;
	case STEP_SLEEP:
		return max(ready, now + SLEEP_CYCLES * insn->argument);
	case STEP_WAITCNT:
		return max(ready, max(drained(&slot->vm, insn->vmcnt),
				      drained(&slot->lgkm, insn->lgkmcnt)));
	case STEP_END: /* the registers stay taken until memory is done with them */
		return max(ready, max(drained(&slot->vm, 0), drained(&slot->lgkm, 0)));
	default:
		return ready;
	}
}

/* A kernel streams into the instruction cache from its entry, once. */
u64 time_fetch(const struct slot *slot)
{
	u64 offset = slot->wave.pc - slot->dispatch->entry;

	if (offset >= ICACHE_BYTES)
		return 0;
	return slot->dispatch->first_launch + (offset / FETCH_BYTES + 1) * opt.fetch_cycles;
}
