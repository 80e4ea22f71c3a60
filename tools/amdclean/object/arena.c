// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <inttypes.h>
#include <sys/param.h>

#include "arena.h"
#include "runner.h"

int arena_take(struct arena *arena, u64 bytes, struct block *block, struct failure *failure)
{
	u64 start = roundup(arena->used, AMDCLEAN_CODE_ALIGNMENT);

	if (start > arena->whole.bytes || bytes > arena->whole.bytes - start)
		return fail(failure, "payload", "the payload needs more than its %" PRIu64 " bytes",
			    arena->whole.bytes);
	*block = (struct block){ (char *)arena->whole.cpu + start, arena->whole.va + start, bytes };
	memset(block->cpu, 0, bytes);
	arena->used = start + bytes;
	return 0;
}

int arena_copy(struct arena *arena, const void *from, u64 bytes, struct block *block,
	       struct failure *failure)
{
	if (arena_take(arena, bytes, block, failure))
		return -1;
	if (bytes)
		memcpy(block->cpu, from, bytes);
	return 0;
}
