/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Why there is no answer: one word for scripts, and a sentence with the next step for people. */
#ifndef FAILURE_H
#define FAILURE_H

struct failure {
	char reason[16];
	char message[512];
};

/* Keeps the first failure, which is the cause of any later one. Returns -1. Takes %m. */
int fail(struct failure *failure, const char *reason, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

#endif
