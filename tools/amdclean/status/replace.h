/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Replaces a file in one step: readers see all of the old one, or all of the new one. */
#ifndef REPLACE_H
#define REPLACE_H

#include <limits.h>
#include <stdio.h>

#include "system/failure.h"

struct replacement {
	const char *path;
	char draft[PATH_MAX];
	FILE *out;
};

/* Whether @path could be replaced now. Leaves it as it is. */
int replace_check(const char *path, struct failure *failure);
/* Opens @replacement->out. */
int replace_begin(struct replacement *replacement, const char *path, struct failure *failure);
/* Closes it. If this fails, the old file is still there. */
int replace_commit(struct replacement *replacement, struct failure *failure);

#endif
