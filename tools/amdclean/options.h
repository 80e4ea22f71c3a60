/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The command line. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include <stdio.h>

#include "outcome.h"
#include "payload/payload.h"

enum command {
	COMMAND_NONE,
	COMMAND_HELP,
	COMMAND_VERSION,
	COMMAND_STATUS,
	COMMAND_LIST,
	COMMAND_CLEAN,
	COMMAND_VERIFY,
	COMMAND_INSPECT,
	COMMAND_BENCH,
	COMMAND_REPORT,
};

/**
 * struct options - as given, and checked
 * @command: what to do
 * @devices: the names of every --device, or NULL for all
 * @cleaner: CLEANER_NONE stands for "host": amdclean adds nothing
 * @payload: the built-in one, if any
 * @payload_command: the words after "--", or NULL
 * @inspected: the file of --inspect
 * @prometheus: where to write metrics, or NULL
 * @timeout: in nanoseconds
 * @timeout_given: if not, the time that @payload_command takes does not count
 * @json: print JSON
 * @map: draw the CUs
 */
struct options {
	enum command command;
	char *devices;
	enum cleaner cleaner;
	struct payload payload;
	char **payload_command;
	const char *inspected;
	const char *prometheus;
	u64 timeout;
	bool timeout_given;
	bool json;
	bool map;
};

/* Reads on after a mistake, so that @options->json says how to report it. */
int options_parse(struct options *options, int argc, char **argv, struct failure *failure);
bool options_have_payload(const struct options *options);
void options_help(FILE *out);

#endif
