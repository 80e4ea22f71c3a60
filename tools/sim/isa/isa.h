/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The gfx942 instruction set: what one instruction does to one wave.
 *
 * The caller owns the register files, the clock and memory. An instruction
 * takes full effect in isa_step(), a memory access too; using a result before
 * the hardware would have it is fatal, as is anything that is not modelled.
 */
#ifndef SIM_ISA_H
#define SIM_ISA_H

#include <stdbool.h>
#include <stdint.h>

#define WAVE_LANES     64
#define SIMD_VGPR_ROWS 512
#define SIMD_SGPRS     800
#define CU_LDS_BYTES   65536
#define ISA_PAGE_BYTES 4096

/* The codes by which instructions name scalar registers. */
enum sreg {
	SREG_NUMBERED = 102, /* s0 to s101 */
	SREG_FLAT_SCRATCH = 102,
	SREG_XNACK_MASK = 104,
	SREG_VCC = 106,
	SREG_TTMP = 108,
	SREG_M0 = 124,
	SREG_EXEC = 126,
	SREG_CODES = 128
};

/* Bit n stands for the scalar register with code n. */
typedef unsigned __int128 sreg_set;

enum issue_class {
	ISSUE_VALU,
	ISSUE_SALU,
	ISSUE_SMEM,
	ISSUE_LDS,
	ISSUE_VMEM,
	ISSUE_BRANCH,
	ISSUE_INTERNAL, /* s_nop, s_waitcnt, s_barrier and their kin need no unit */
	ISSUE_CLASSES
};

/* Instructions that the cycle model may time apart from the rest of their class. */
enum cost {
	COST_PLAIN,
	COST_MOV_B64, /* v_mov_b64 */
	COST_SLOW_VALU, /* transcendental, f64, 32-bit multiply */
	COST_GETREG,
	COST_LDS_WRITE_32, /* by the bits that one lane moves */
	COST_LDS_WRITE_64,
	COST_LDS_WRITE_128,
	COST_LDS_READ_32,
	COST_LDS_READ_64,
	COST_LDS_READ_128,
	COSTS
};

/* The s_waitcnt counters that an instruction raises by one until it completes. */
#define COUNTS_VM   1
#define COUNTS_LGKM 2

/* What the caller must do after a step. insn->argument is the immediate. */
enum step {
	STEP_NEXT,
	STEP_JUMP, /* a taken branch */
	STEP_NOP, /* idle for argument + 1 issue slots */
	STEP_WAITCNT, /* stall until the counters are down to insn->vmcnt and insn->lgkmcnt */
	STEP_BARRIER,
	STEP_SLEEP, /* for about 64 * argument cycles */
	STEP_HALT,
	STEP_SENDMSG, /* message in argument, data in m0 */
	STEP_TRAP, /* s_trap with this id; no handler is ever entered */
	STEP_ICACHE_INV, /* forget decoded instructions */
	STEP_END,
};

#include "state.h"

/* A decoded instruction. It depends on neither wave nor address, and may be copied or dropped. */
struct insn {
	uint8_t size; /* bytes: 4 or 8 */
	uint8_t issue; /* enum issue_class */
	uint8_t cost; /* enum cost */
	uint8_t counts; /* COUNTS_* */
	uint8_t dwords; /* that a memory instruction, or one lane of it, moves */
	uint8_t vmcnt, lgkmcnt;
	uint16_t argument;
	struct decoded d; /* private */
};

/* One bit a dword. The waves of a workgroup share one, which the caller zeroes at launch. */
struct lds_usage {
	uint64_t written[CU_LDS_BYTES / 4 / 64];
	uint64_t inherited[CU_LDS_BYTES / 4 / 64]; /* read before written */
};

/* Lane masks. */
struct row_usage {
	uint64_t written;
	uint64_t inherited; /* read before written */
};

struct wave {
	/* The caller sets all of this part, then calls wave_start(). */
	uint64_t pc;
	uint64_t exec;
	uint32_t (*vgpr_file)[WAVE_LANES]; /* the SIMD's, aligned to 64 bytes */
	uint32_t vgpr_base, vgprs; /* rows; an allocation may wrap round the file */
	uint32_t accum_offset;
	uint32_t *sgpr_file; /* the SIMD's */
	uint32_t sgpr_base, sgprs; /* cells, without the trap handler's; may wrap too */
	uint32_t *flat_scratch, *xnack_mask, *vcc; /* two cells each, in sgpr_file or elsewhere */
	uint32_t *m0;
	uint32_t *ttmp; /* 16 cells, or NULL without a trap handler */
	uint8_t *lds; /* the workgroup's first byte */
	uint32_t lds_bytes;
	struct lds_usage *lds_usage; /* dword 0 is the workgroup's first */
	uint64_t scratch; /* address of this wave's private memory */
	uint32_t scratch_bytes; /* for each lane; 0 if there is none */
	uint64_t shared_aperture, private_aperture; /* flat addresses, 4 GiB each; 0 if none */
	uint32_t mode; /* MODE: RSRC1's FLOAT_MODE in 7:0, DX10_CLAMP in 8, IEEE in 9 */
	uint32_t hw_id, gpr_alloc, lds_alloc, xcc_id; /* as s_getreg shows them */
	bool privileged;
	void *owner; /* the caller's */

	/* wave_start() sets the rest. */
	bool scc;
	struct execution x; /* private */
	uint32_t *sreg[SREG_CODES]; /* the cell behind each code; NULL if out of range */

	/*
	 * For the audit. A cell with two names is marked under both. The bits of exec, and of codes
	 * without a cell, mean nothing.
	 */
	sreg_set sregs_written;
	sreg_set sregs_inherited; /* read before written */
	struct row_usage rows[SIMD_VGPR_ROWS]; /* the first `vgprs`, counted from vgpr_base */
};

/* The size in bytes of the instruction that starts with @word. */
unsigned int isa_size(uint32_t word);

/*
 * @words[1] is read only if the size is 8. Never fails, so it is safe to decode ahead: what is
 * not known is fatal once it is executed.
 */
void isa_decode(struct insn *insn, const uint32_t *words);

/* "unknown" if it is. */
const char *isa_mnemonic(const struct insn *insn);

/* Executes @insn, the instruction at w->pc, and moves w->pc on. */
enum step isa_step(struct wave *w, const struct insn *insn);

void wave_start(struct wave *w);

/* What a launch writes, after wave_start(). These count as the wave's own writes. */
void wave_set_sreg(struct wave *w, unsigned int code, uint32_t value);
void wave_set_vgpr(struct wave *w, unsigned int row, const uint32_t *values, uint64_t lanes);

/* The caller provides these three. */

/* Host memory for @address, good to the end of its ISA_PAGE_BYTES page and of this step. */
void *wave_memory(struct wave *w, uint64_t address, bool write);

/* For s_memtime and s_memrealtime. */
uint64_t wave_clock(struct wave *w, bool realtime);

void fatal(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));

#endif
