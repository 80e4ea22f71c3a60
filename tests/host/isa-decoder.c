// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The decoder against llvm-mc. Every opcode of every encoding gets seeded random fields. Whatever
 * both accept must have the same mnemonic, size, operands and offset, and llvm-mc must accept some
 * form of every opcode that the decoder knows.
 */
#include <ctype.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "isa/float.h"
#include "isa/memory.h"
#include "tap.h"

#define FORMS	     160
#define MAX_OPERANDS 8
#define TEXT	     256

#define DISASSEMBLE \
	"llvm-mc${LLVM_SUFFIX--19} -triple=amdgcn -mcpu=gfx942 -disassemble -show-encoding"

/* Fields are listed by their lowest bits, in both words. */
static const struct encoding {
	const char *name;
	u64 fixed;
	unsigned int op_shift, opcodes;
	u8 fields[20];
} encodings[] = {
	{ "SOP2", 0x80000000, 23, 96, { 0, 8, 16, 23 } },
	{ "SOPK", 0xb0000000, 23, 29, { 0, 16, 23 } },
	{ "SOP1", 0xbe800000, 8, 256, { 0, 8, 16, 23 } },
	{ "SOPC", 0xbf000000, 16, 128, { 0, 8, 16 } },
	{ "SOPP", 0xbf800000, 16, 128, { 0, 16 } },
	{ "SMEM", 0xc0000000, 18, 256, { 0, 6, 13, 14, 15, 16, 17, 18, 26, 32, 39, 53, 57, 64 } },
	{ "VOP2", 0, 25, 62, { 0, 9, 17, 25 } },
	{ "VOP1", 0x7e000000, 9, 256, { 0, 9, 17, 25 } },
	{ "VOPC", 0x7c000000, 17, 256, { 0, 9, 17, 25 } },
	{ "VOP3", 0xd0000000, 16, 896, { 0, 8, 16, 26, 32, 41, 50, 59, 64 } },
	{ "VOP3P", 0x18000000d3804000, 16, 128, { 0, 8, 16, 23, 32, 41, 50, 59, 64 } },
	{ "DS", 0xd8000000, 17, 256, { 0, 16, 17, 25, 26, 32, 40, 48, 56, 64 } },
	{ "FLAT", 0xdc000000, 18, 128, { 0, 13, 16, 18, 26, 32, 40, 48, 55, 56, 64 } },
	{ "SCRATCH", 0xdc004000, 18, 128, { 0, 13, 14, 16, 18, 26, 32, 40, 48, 55, 56, 64 } },
	{ "GLOBAL", 0xdc008000, 18, 128, { 0, 13, 14, 16, 18, 26, 32, 40, 48, 55, 56, 64 } },
	{ "MUBUF", 0xe0000000, 18, 128, { 0, 12, 14, 16, 18, 26, 32, 40, 48, 53, 55, 56, 64 } },
};

/* A register range, or with no file a number. */
struct token {
	char file;
	u64 first, count;
};

struct tally {
	void *unconfirmed; /* a tree of the mnemonics that llvm-mc has yet to agree with */
	unsigned int agreed, differed;
};

/* Zero is what unused fields need; the rest favours codes that mean something special. */
static u64 random_field(void)
{
	static const u16 special[] = { SRC_LITERAL, SRC_SDWA, SRC_DPP, 0x7f, SREG_VCC, 242, 200 };

	switch (random() % 8) {
	case 0 ... 3:
		return 0;
	case 4:
		return special[random() % (sizeof(special) / sizeof(special[0]))];
	case 5:
		return random();
	default:
		return random() & ~3;
	}
}

static u64 random_form(const struct encoding *encoding, unsigned int opcode)
{
	const u8 *edges = encoding->fields;
	u64 form = encoding->fixed | opcode << encoding->op_shift;

	for (unsigned int i = 0; edges[i + 1]; i++)
		if (edges[i] != encoding->op_shift && (edges[i + 1] != 32 || edges[i] < 23))
			form |= (u64)bits(random_field(), 0, edges[i + 1] - edges[i]) << edges[i];
	if (bits(form, 30, 2) != 3) /* a literal, or the word of SDWA or DPP */
		form |= (u64)(random() & (random() % 2 ? ~0U : 0x8686867e)) << 32;
	return form;
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(a, b);
}

static void write_forms(FILE *file, const struct encoding *encoding, struct tally *tally)
{
	for (unsigned int n = 0; n < encoding->opcodes * FORMS; n++) {
		u64 form = random_form(encoding, n / FORMS);
		u32 words[] = { form, form >> 32 };
		struct insn insn;

		isa_decode(&insn, words);
		if (insn.d.op)
			tsearch(isa_mnemonic(&insn), &tally->unconfirmed, compare_names);
		if (insn.d.flaw)
			continue;
		for (unsigned int i = 0; i < insn.size; i++)
			fprintf(file, "%c0x%02x", i ? ',' : '[', bits(form, 8 * i, 8));
		fputs("]\n", file);
	}
}

static bool parse_named(const char *text, struct token *token)
{
	static const struct {
		const char *name;
		unsigned int code, count;
	} names[] = {
		{ "flat_scratch", SREG_FLAT_SCRATCH, 2 },
		{ "xnack_mask", SREG_XNACK_MASK, 2 },
		{ "vcc", SREG_VCC, 2 },
		{ "exec", SREG_EXEC, 2 },
		{ "m0", SREG_M0, 1 },
		{ "src_shared_base", SRC_SHARED_BASE, 1 },
		{ "src_shared_limit", SRC_SHARED_LIMIT, 1 },
		{ "src_private_base", SRC_PRIVATE_BASE, 1 },
		{ "src_private_limit", SRC_PRIVATE_LIMIT, 1 },
		{ "src_vccz", SRC_VCCZ, 1 },
		{ "src_execz", SRC_EXECZ, 1 },
		{ "src_scc", SRC_SCC, 1 },
	};

	for (unsigned int i = 0; i < sizeof(names) / sizeof(names[0]); i++) {
		size_t length = strlen(names[i].name);

		if (strncmp(text, names[i].name, length))
			continue;
		*token = (struct token){ 's', names[i].code, text[length] ? 1 : names[i].count };
		token->first += !strcmp(text + length, "_hi");
		return true;
	}
	return false;
}

static bool parse_register(const char *text, struct token *token)
{
	bool ttmp = !strncmp(text, "ttmp", 4);
	const char *number = text + (ttmp ? 4 : 1);
	unsigned int first, last;

	if (!ttmp && !strspn(text, "sva"))
		return false;
	if (sscanf(number, "[%u:%u]", &first, &last) != 2) {
		if (sscanf(number, "%u", &first) != 1)
			return false;
		last = first;
	}
	*token = (struct token){ ttmp ? 's' : text[0], first + ttmp * SREG_TTMP, last - first + 1 };
	return true;
}

/* A constant has no token, but its text is kept: its value depends on the operand's type. */
static unsigned int parse_operands(char *text, struct token *tokens, const char **texts)
{
	unsigned int count = 0;

	for (char *word; count < MAX_OPERANDS && (word = strtok_r(text, " ,|()", &text));) {
		const char *plain = word + (word[0] == '-');

		texts[count] = word;
		tokens[count] = (struct token){ 0 };
		if (parse_named(plain, &tokens[count]) || parse_register(plain, &tokens[count]) ||
		    isdigit(plain[0]))
			count++;
		else if (strchr(word, ':') || !strcmp(word, "hwreg") || !strcmp(word, "sendmsg"))
			break;
	}
	return count;
}

static bool same_constant(const char *text, u64 value, enum type type)
{
	u64 mask = is_16_bit(type) ? 0xffff : dwords_of(type) == 2 ? ~0ULL : ~0U;
	u64 theirs = strtoull(text, NULL, 0);

	if (strchr(text, '.')) {
		enum type format = dwords_of(type) == 2 ? F64 : type == F16 ? F16 : F32;

		theirs = float_bits(atof(text), format);
	} else if (strchr(text, 'x') && dwords_of(type) == 2) {
		value >>= type == F64 ? 32 : 0;
		mask = ~0U;
	}
	return !((theirs ^ value) & mask);
}

static bool same_register(struct token token, struct operand operand)
{
	char file = operand.kind == OPERAND_VGPR ? 'v' : operand.kind == OPERAND_AGPR ? 'a' : 's';

	return token.file == file && token.first == operand.index &&
	       (operand.kind == OPERAND_STATUS || token.count == operand.dwords);
}

/* In the assembler's order: digits are sources, letters are results. */
static const char *operand_order(const struct insn *insn)
{
	const struct decoded *d = &insn->d;
	bool has_data = d->src[SRC_DATA].kind;

	if (insn->issue == ISSUE_SMEM)
		return has_data ? "132" : "a32";
	if (d->words[0] >> 26 == 0x38)
		return has_data ? "1032" : "a032";
	if (insn->issue == ISSUE_VMEM || insn->issue == ISSUE_LDS)
		return "a0123";
	if (d->flags & READS_DST)
		return "a01";
	return d->flags & SETS_HWREG ? "" : d->flags & GETS_HWREG ? "a" : "ab012";
}

static bool same_operands(const struct insn *insn, char *text)
{
	const struct decoded *d = &insn->d;
	bool is_alu = !insn->counts;
	struct token tokens[MAX_OPERANDS];
	const char *texts[MAX_OPERANDS];
	unsigned int count = parse_operands(text, tokens, texts), at = 0;

	for (const char *order = operand_order(insn); *order; order++) {
		unsigned int n = *order - (isdigit(*order) ? '0' : 'a');
		struct operand operand = isdigit(*order) ? d->src[n] : d->dst[n];

		if (!operand.kind || (operand.kind == OPERAND_CONSTANT && is_alu && !d->op->src[n]))
			continue;
		if (at == count)
			return false;
		if (operand.kind != OPERAND_CONSTANT) {
			if (!same_register(tokens[at], operand))
				return false;
		} else {
			enum type type = is_alu ? d->op->src[n] : U32;

			if (d->words[0] >> 28 == 0xb && bits(d->words[0], 23, 5) < 29)
				type = U16; /* SOPK */
			if (strstr(d->op->name, "_mix"))
				type = bits(d->mod.op_sel_hi, n, 1) ? F16 : NONE;
			if (tokens[at].file ||
			    (type && !same_constant(texts[at], d->constant[n], type)))
				return false;
		}
		at++;
	}
	for (; at < count; at++)
		if (tokens[at].file && !(d->flags & SETS_HWREG))
			return false;
	return true;
}

static long number_after(const char *text, const char *label)
{
	const char *found = strstr(text, label);

	return found ? strtol(found + strlen(label), NULL, 0) : 0;
}

static bool same_offset(const struct insn *insn, const char *text)
{
	long offset = number_after(text, "offset:") + number_after(text, "offset0:") +
		      number_after(text, "offset1:") * 256;

	if (!insn->counts || strstr(text, "swizzle("))
		return true;
	if (insn->issue == ISSUE_SMEM && insn->d.op->access && !insn->d.src[SRC_OFFSET].kind)
		offset = strtol(strrchr(text, ',') + 1, NULL, 0);
	return offset == insn->d.at.offset;
}

static bool same_mnemonic(const char *ours, const char *theirs)
{
	size_t length = strlen(ours);
	char suffix[TEXT];

	if (strncmp(ours, theirs, length))
		return false;
	snprintf(suffix, sizeof(suffix), " %s ", theirs + length);
	return !theirs[length] || strstr(" _e32 _e64 _sdwa _dpp ", suffix);
}

/* "MNEMONIC OPERANDS ; encoding: [BYTES]" */
static void check_line(char *line, struct tally *tally)
{
	char *bytes = strstr(line, "; encoding: ["), *operands, *mnemonic, copy[TEXT];
	unsigned int size = 0;
	u32 words[2] = { 0 };
	struct insn insn;

	/* llvm-mc describes, rather than refuses, some registers that do not exist. */
	if (!bytes || strstr(line, "/*"))
		return;
	snprintf(copy, sizeof(copy), "%s", line);
	*bytes = '\0';
	for (bytes = strchr(bytes + 1, '['); *bytes != ']' && size < sizeof(words); size++)
		((u8 *)words)[size] = strtoul(bytes + 1, &bytes, 0);
	mnemonic = strtok_r(line, " \t", &operands);

	isa_decode(&insn, words);
	if (insn.d.op && insn.d.flaw)
		return; /* it has turned a 16-bit constant into a literal, where none fits */
	if (insn.size == size && same_mnemonic(isa_mnemonic(&insn), mnemonic) &&
	    same_offset(&insn, operands) && same_operands(&insn, operands)) {
		tally->agreed++;
		tdelete(isa_mnemonic(&insn), &tally->unconfirmed, compare_names);
	} else if (tally->differed++ < 10) {
		tap_note("%s differs from%.*s", isa_mnemonic(&insn), (int)strlen(copy) - 1, copy);
	}
}

static void note_unconfirmed(void *name)
{
	tap_note("llvm-mc agrees with no form of %s", (const char *)name);
}

static void check_encoding(const struct encoding *encoding)
{
	char command[TEXT], line[TEXT];
	FILE *forms = tmpfile(), *listing;
	struct tally tally = { 0 };

	if (!forms)
		fatal("cannot make a temporary file");
	write_forms(forms, encoding, &tally);
	fflush(forms);
	snprintf(command, sizeof(command), "%s /dev/fd/%d 2> /dev/null", DISASSEMBLE,
		 fileno(forms));
	listing = popen(command, "r");
	if (!listing)
		fatal("cannot start llvm-mc");
	while (fgets(line, sizeof(line), listing))
		check_line(line, &tally);
	pclose(listing);
	fclose(forms);

	tap_ok(tally.agreed && !tally.differed && !tally.unconfirmed, "%s: %u forms agree",
	       encoding->name, tally.agreed);
	tdestroy(tally.unconfirmed, note_unconfirmed);
}

int main(void)
{
	srandom(1);
	for (unsigned int i = 0; i < sizeof(encodings) / sizeof(encodings[0]); i++)
		check_encoding(&encodings[i]);
	return tap_done();
}
