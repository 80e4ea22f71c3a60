/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Results, on stdout. None can hold a register's contents: the tool never has them. */
#ifndef REPORT_H
#define REPORT_H

#include "crew.h"

/* What --clean or --verify came to. @headline is an assignment with the overall verdict. */
struct results {
	const struct options *options;
	const struct assignment *assignments;
	u32 count;
	const struct assignment *headline;
};

void text_list(const struct topology *topology);
/* Without a newline. */
void text_partition_title(const struct assignment *assignment);
void text_results(const struct results *results);

void json_list(const struct topology *topology);
void json_results(const struct results *results);
void json_failure(const struct failure *failure);

#endif
