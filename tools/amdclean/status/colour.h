/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef COLOUR_H
#define COLOUR_H

/* Prints @word, padded to @width: on a terminal green, red or yellow for exit status 0, 1 or 2. */
void print_in_colour(const char *word, int width, int exit_status);

#endif
