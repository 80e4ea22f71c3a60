/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The user's own program, as a payload. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include <signal.h>

#include "failure.h"

/* Fails if there is no such program, so that a typing mistake submits no job. */
int program_check(const char *name, struct failure *failure);
/* Its output goes to stderr, and it starts with the signal mask @mask. Returns its pid, or -1. */
pid_t program_start(char *const *argv, const sigset_t *mask, struct failure *failure);

#endif
