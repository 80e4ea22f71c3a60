// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Feeds --device to the selectors, on whatever host the caller has made up. */
#include <assert.h>
#include <stdlib.h>

#include "device/select.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

static struct topology whole, chosen;

/* The survivors are supported partitions of the host, each once and in its order. */
static void check_choice(void)
{
	u32 at = 0;

	for (u32 i = 0; i < chosen.count; i++, at++) {
		while (at < whole.count && whole.partitions[at].minor != chosen.partitions[i].minor)
			at++;
		assert(at < whole.count && partition_supported(&whole.partitions[at]));
	}
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	char *list = strndup((const char *)data, size);
	struct failure failure = {};

	if (!whole.count)
		topology_scan(&whole, &failure);
	assert(whole.count);

	chosen = whole;
	if (select_partitions(&chosen, list, false, &failure)) {
		assert(*failure.reason && *failure.message);
		for (const char *at = failure.message; *at; at++)
			assert(*at >= ' ' && *at <= '~');
	} else {
		/* No names select nothing, never everything; names never select nothing. */
		assert(!chosen.count == !list[strspn(list, DEVICE_SEPARATORS)]);
		check_choice();
	}
	free(list);
	return 0;
}
