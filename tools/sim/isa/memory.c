// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Moves data between registers and global memory, private memory or the LDS. */
#include <inttypes.h>
#include <string.h>

#include "integer.h"
#include "memory.h"

static inline u8 *locate_lds(struct wave *w, u32 address, unsigned int bytes, enum access access)
{
	struct lds_usage *usage = w->lds_usage;

	for (unsigned int dword = address / 4; dword <= (address + bytes - 1) / 4; dword++) {
		u64 bit = 1ULL << dword % 64;

		if (access != STORE)
			usage->inherited[dword / 64] |= bit & ~usage->written[dword / 64];
		if (access != LOAD)
			usage->written[dword / 64] |= bit;
	}
	return w->lds + address;
}

/* The lanes' private memories are interleaved, a dword at a time. */
static u64 private_address(const struct accessor *accessor, unsigned int lane, u64 offset)
{
	const struct wave *w = accessor->w;

	if (offset >= w->scratch_bytes)
		refuse(w, accessor->insn, "offset %" PRIu64 " is beyond its %u bytes of scratch",
		       offset, w->scratch_bytes);
	return w->scratch + (offset / 4 * WAVE_LANES + lane) * 4 + offset % 4;
}

/* Host memory for @place. Cuts @bytes down to as many as lie together there. */
static inline u8 *locate(struct accessor *accessor, unsigned int lane, struct place place,
			 enum access access, unsigned int *bytes)
{
	u64 address = place.address, page;

	if (place.space == SPACE_LDS)
		return locate_lds(accessor->w, address, *bytes, access);
	if (place.space == SPACE_PRIVATE) {
		*bytes = least(*bytes, 4 - address % 4);
		address = private_address(accessor, lane, address);
	}
	page = address - address % ISA_PAGE_BYTES;
	if (!accessor->host || accessor->page != page) {
		accessor->host = wave_memory(accessor->w, page, access != LOAD);
		accessor->page = page;
	}
	*bytes = least(*bytes, page + ISA_PAGE_BYTES - address);
	return accessor->host + (address - page);
}

static inline void copy_bytes(void *to, const void *from, unsigned int bytes)
{
	/* Known sizes become single moves. */
	if (bytes == 4)
		memcpy(to, from, 4);
	else if (bytes == 16)
		memcpy(to, from, 16);
	else
		memcpy(to, from, bytes);
}

static inline void transfer(struct accessor *accessor, unsigned int lane, struct place place,
			    enum access access, u8 *data, unsigned int bytes)
{
	if (place.room < bytes) {
		memset(data + (place.room & ~3), 0, bytes - (place.room & ~3));
		bytes = place.room & ~3; /* each dword is in range, or not, as a whole */
	}
	while (bytes) {
		unsigned int piece = bytes;
		u8 *host = locate(accessor, lane, place, access, &piece);

		if (access == LOAD)
			copy_bytes(data, host, piece);
		else
			copy_bytes(host, data, piece);
		place.address += piece;
		data += piece;
		bytes -= piece;
	}
}

static void modify(struct accessor *accessor, unsigned int lane, struct place place, u32 *data)
{
	const struct opcode *op = accessor->insn->d.op;
	unsigned int bytes = op->bytes;

	if (place.address % bytes || place.space == SPACE_PRIVATE)
		refuse(accessor->w, accessor->insn, "misaligned or private atomic at 0x%" PRIx64,
		       place.address);
	if (place.room < bytes)
		memset(data, 0, bytes);
	else
		apply_atomic(op, locate(accessor, lane, place, op->access, &bytes), data);
}

/* Takes what is to be written from @data, and leaves there what was read. */
inline void access_memory(struct accessor *accessor, unsigned int lane, struct place place,
			  u32 *data)
{
	const struct opcode *op = accessor->insn->d.op;

	if (is_atomic(op))
		modify(accessor, lane, place, data);
	else
		transfer(accessor, lane, place, op->access, (u8 *)data, op->bytes);
}

/* Turns a loaded byte or word into the register's new value. */
static u32 widen(const struct decoded *d, u32 loaded, u32 old)
{
	unsigned int width = 8 * d->op->bytes;
	u32 value = d->flags & SIGNED ? sign_extend(loaded, width) : bits(loaded, 0, width);

	if (d->flags & D16_LO)
		return pack_halves(value, old >> 16);
	return d->flags & D16_HI ? pack_halves(old, value) : value;
}

static void load_to_lds(struct accessor *accessor, unsigned int lane, u32 value)
{
	const struct decoded *d = &accessor->insn->d;
	struct wave *w = accessor->w;
	u32 address = bits(*w->m0, 0, 18) + d->at.offset + 4 * lane;

	value = widen(d, value, 0);
	transfer(accessor, lane, lds_place(w, address), STORE, (u8 *)&value, sizeof(value));
}

/* One lane's data for each of its places. No vector access needs more than four dwords. */
typedef u32 lane_data[WAVE_LANES][4];

static void gather(struct wave *w, struct operand src, lane_data data, unsigned int first,
		   unsigned int shift)
{
	for (unsigned int i = 0; is_vector(src) && i < src.dwords; i++) {
		const u32 *cells = row_to_read(w, row_of(w, src) + i, w->exec);

		for (unsigned int lane = 0; lane < WAVE_LANES; lane++)
			data[lane][first + i] = cells[lane] >> shift;
	}
}

static void scatter(struct wave *w, const struct decoded *d, lane_data data, unsigned int row)
{
	for (unsigned int i = 0; i < value_dwords(d->op); i++) {
		u32 *cells = row_to_write(w, row + i, w->exec);

		if (d->op->bytes < 4) {
			for_each_lane(lane, w->exec)
				cells[lane] = widen(d, data[lane][0], cells[lane]);
		} else {
			for_each_lane(lane, w->exec)
				cells[lane] = data[lane][i];
		}
	}
}

/* @places has one array, or two with TWO_PLACES. */
void access_lanes(struct wave *w, const struct insn *insn, struct place places[][WAVE_LANES])
{
	const struct decoded *d = &insn->d;
	unsigned int count = d->flags & TWO_PLACES ? 2 : 1, dwords = value_dwords(d->op);
	struct accessor accessor = { .w = w, .insn = insn };
	lane_data data[2];

	gather(w, d->src[SRC_DATA], data[0], 0, d->flags & D16_HI ? 16 : 0);
	gather(w, d->src[SRC_SECOND_DATA], data[count - 1], count == 2 ? 0 : dwords, 0);
	for (unsigned int n = 0; n < count; n++) {
		for_each_lane(lane, w->exec)
			access_memory(&accessor, lane, places[n][lane], data[n][lane]);
		if (is_vector(d->dst[0]))
			scatter(w, d, data[n], row_of(w, d->dst[0]) + n * dwords);
	}
	if (d->flags & TO_LDS)
		for_each_lane(lane, w->exec)
			load_to_lds(&accessor, lane, data[0][lane][0]);
}

struct buffer read_descriptor(const struct wave *w, const struct insn *insn)
{
	unsigned int first = insn->d.src[SRC_BASE].index;
	u64 low = read_sregs(w, first, 2), high = read_sregs(w, first + 2, 2);

	/* SWIZZLE_ENABLE and ADD_TID_ENABLE */
	if (bits(low, 63, 1) || bits(high, 55, 1))
		refuse(w, insn, "swizzled buffers are not modelled");
	return (struct buffer){ low & low_bits(48), bits(low, 48, 14), high };
}
