// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base.h"
#include "colour.h"

static bool colour_is_wanted(void)
{
	return isatty(STDOUT_FILENO) && !*(getenv("NO_COLOR") ?: "") &&
	       strcmp(getenv("TERM") ?: "", "dumb");
}

void print_in_colour(const char *word, int width, int exit_status)
{
	static const int colours[] = { 32, 31, 33 };

	if (colour_is_wanted())
		printf("\033[1;%dm%-*s\033[0m", colours[exit_status], width, word);
	else
		printf("%-*s", width, word);
}
