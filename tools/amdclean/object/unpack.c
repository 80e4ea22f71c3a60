// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>

#include "bundle.h"
#include "unpack.h"

#define PACKED_MAGIC "CCOB"
#define LAST_VERSION 3

enum method {
	METHOD_ZLIB,
	METHOD_ZSTD,
};

bool is_packed(struct span bytes)
{
	return span_starts_with(bytes, PACKED_MAGIC);
}

/* Version 2 added the size of the whole, which the stream tells too; version 3 widened both. */
static int take_header(struct span *rest, u64 *method, u64 *bytes, struct failure *failure)
{
	u64 version = 0, unused;
	struct span magic;

	if (!span_take(rest, strlen(PACKED_MAGIC), &magic) ||
	    !span_take_number(rest, 2, &version) || !span_take_number(rest, 2, method) ||
	    (version > 1 && !span_take_number(rest, version > 2 ? 8 : 4, &unused)) ||
	    !span_take_number(rest, version > 2 ? 8 : 4, bytes) ||
	    !span_take_number(rest, 8, &unused))
		return fail(failure, "file", "truncated: the compressed bundle has no header");
	if (!version || version > LAST_VERSION || *method > METHOD_ZSTD)
		return fail(
			failure, REASON_FOREIGN,
			"a compressed bundle of version %u and method %u, which this amdclean cannot read",
			(u32)version, (u32)*method);
	if (*bytes > MAX_UNPACKED_BYTES)
		return fail(failure, "limit", "a bundle unpacks to more than %llu MiB",
			    MAX_UNPACKED_BYTES / MIB);
	return 0;
}

/* Each returns the length of the stream, or 0 unless it unpacks to exactly @bytes. */
static size_t unpack_zlib(struct span packed, char *to, size_t bytes)
{
	uLong used = packed.bytes, made = bytes;

	if (uncompress2((Bytef *)to, &made, (const Bytef *)packed.at, &used) != Z_OK)
		return 0;
	return made == bytes ? used : 0;
}

static size_t unpack_zstd(struct span packed, char *to, size_t bytes)
{
	size_t used = ZSTD_findFrameCompressedSize(packed.at, packed.bytes);

	if (ZSTD_isError(used))
		return 0;
	return ZSTD_decompress(to, bytes, packed.at, used) == bytes ? used : 0;
}

char *unpack_bundle(struct span *rest, u64 allowance, size_t *bytes, struct failure *failure)
{
	u64 method = 0, plain_bytes = 0;
	struct span stream;
	char *plain;
	size_t used;

	if (take_header(rest, &method, &plain_bytes, failure))
		return NULL;
	if (plain_bytes > allowance) {
		fail(failure, "limit",
		     "its bundles unpack to more than %llu MiB and %d times its size",
		     MAX_UNPACKED_BYTES / MIB, MAX_UNPACKED_RATIO);
		return NULL;
	}
	plain = malloc(plain_bytes ?: 1);
	if (!plain) {
		fail(failure, "system", "out of memory");
		return NULL;
	}
	used = (method == METHOD_ZLIB ? unpack_zlib : unpack_zstd)(*rest, plain, plain_bytes);
	if (!used) {
		fail(failure, "file",
		     "truncated or damaged: the compressed bundle does not unpack");
		free(plain);
		return NULL;
	}
	span_take(rest, used, &stream);
	*bytes = plain_bytes;
	return plain;
}
