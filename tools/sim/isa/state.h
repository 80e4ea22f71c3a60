/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The private parts of struct insn and struct wave. Only isa.h includes this. */
#ifndef SIM_ISA_STATE_H
#define SIM_ISA_STATE_H

#define MAX_SOURCES 4
#define MAX_RESULTS 2

struct insn;
struct opcode;
struct wave;

enum operand_kind {
	OPERAND_NONE, /* reads as zero, and drops what is written */
	OPERAND_CONSTANT,
	OPERAND_STATUS, /* scc, vccz, execz or an aperture, by its code */
	OPERAND_SREG,
	OPERAND_VGPR,
	OPERAND_AGPR,
};

struct operand {
	uint8_t kind;
	uint8_t dwords;
	uint16_t index;
};

/* The parts of a dword, as SDWA numbers them. */
enum part {
	PART_BYTE_0,
	PART_WORD_0 = 4,
	PART_WORD_1,
	PART_DWORD,
};

/* What becomes of the rest of a dword when a result fills only a part. */
enum rest {
	REST_ZERO,
	REST_SIGN,
	REST_KEPT,
};

/* Masks have one bit a source. */
struct valu_modifiers {
	uint8_t abs, neg, sext;
	uint8_t part[3];
	uint8_t result_part, rest;
	uint8_t clamp, omod;
	uint8_t op_sel, op_sel_hi, neg_hi; /* packed instructions */
	uint8_t row_mask, bank_mask, bound_ctrl; /* DPP */
	uint16_t dpp_ctrl;
};

struct addressing {
	int32_t offset;
	bool indexed; /* a buffer's first address VGPR is an index */
};

struct decoded {
	uint64_t flags; /* the opcode's, and those that follow from the encoding */
	uint16_t vgpr_end, agpr_end; /* one past the highest that it names */
	sreg_set reads, writes;
	enum step (*run)(struct wave *w, const struct insn *insn);
	const struct opcode *op;
	struct operand src[MAX_SOURCES], dst[MAX_RESULTS];
	uint64_t constant[MAX_SOURCES];
	union {
		struct valu_modifiers mod;
		struct addressing at;
	};
	const char *flaw; /* why it cannot be executed */
	uint32_t words[2];
};

/* Rows that one instruction used, and when. */
struct row_event {
	uint64_t at;
	uint16_t first, end;
	uint64_t flags;
	const struct opcode *op;
};

/* A ring. The longest wait for a row is three instructions, and each may have two results. */
#define ROW_EVENTS 8

struct row_history {
	struct row_event events[ROW_EVENTS];
	uint32_t latest;
};

/* Accesses that complete in order, numbered from 1. */
struct memory_queue {
	uint32_t issued, completed, last_load;
};

enum queue_id {
	QUEUE_VECTOR_MEMORY,
	QUEUE_LDS,
	MEMORY_QUEUES
};

#define SPECIAL_PAIRS 3 /* flat_scratch, xnack_mask, vcc */

/* Points into no wave, so it can move with its own. Times count wait states. */
struct execution {
	sreg_set unreachable; /* out of range, or privileged */
	sreg_set aliased; /* cells that have both a name and a number */
	sreg_set loading; /* by scalar loads not yet waited for */
	sreg_set valu_written; /* at least those that may still be a hazard */
	uint64_t now;
	uint64_t valu_written_last;
	uint16_t vgpr_limit, agpr_limit;
	uint8_t number_of[SPECIAL_PAIRS]; /* 0 if the pair has none */
	struct memory_queue queue[MEMORY_QUEUES];
	struct row_history valu_results, wide_stores;
	uint64_t late_result_until; /* a VALU result may be a hazard to any vector instruction */
	uint64_t m0_written_at, vcc_named_at, vcc_numbered_at;
	uint64_t setreg_at;
	uint32_t setreg_id;

	/* wave_start() need not clear all of these. */
	uint64_t valu_written_at[SREG_CODES];
	uint32_t last_load_of[SIMD_VGPR_ROWS][MEMORY_QUEUES];
};

#endif
