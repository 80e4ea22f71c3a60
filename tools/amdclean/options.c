// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>

#include "device/select.h"
#include "options.h"
#include "system/clock.h"

#define DEFAULT_TIMEOUT_S 120
#define MAX_TIMEOUT_S	  (30 * 86400)

/* getopt_long() returns 1 for a word that is no option. */
enum {
	STRAY_WORD = 1,
	FIRST_COMMAND = 0x100,
	OPTION_CLEANER = 0x200,
	OPTION_DEVICE,
	OPTION_JSON,
	OPTION_MAP,
	OPTION_PAYLOAD,
	OPTION_PROMETHEUS,
	OPTION_TIMEOUT,
};

static const struct {
	const char *name, *argument;
	int id;
	const char *help;
} known[] = {
	{ "status", NULL, FIRST_COMMAND + COMMAND_STATUS,
	  "is each partition protected, and by what? (the default)" },
	{ "list", NULL, FIRST_COMMAND + COMMAND_LIST, "list the MI300 partitions" },
	{ "clean", NULL, FIRST_COMMAND + COMMAND_CLEAN, "wipe the registers and local memory now" },
	{ "verify", NULL, FIRST_COMMAND + COMMAND_VERIFY,
	  "can the next process read what the last one left?" },
	{ "inspect", "FILE", FIRST_COMMAND + COMMAND_INSPECT,
	  "a code object's kernels, and the state that each leaves" },
	{ "bench", NULL, FIRST_COMMAND + COMMAND_BENCH, "time a clean and a hand-over" },
	{ "report", NULL, FIRST_COMMAND + COMMAND_REPORT,
	  "measure the hardware, for a report to the maintainers" },
	{ "help", NULL, FIRST_COMMAND + COMMAND_HELP, "print this text" },
	{ "version", NULL, FIRST_COMMAND + COMMAND_VERSION, "print the version" },
	{ "cleaner", "NAME", OPTION_CLEANER,
	  "verify host (the default), direct (ours) or driver (amdgpu's)" },
	{ "payload", "NAME", OPTION_PAYLOAD,
	  "verify with a real kernel too: conv5x10, winograd or spin" },
	{ "map", NULL, OPTION_MAP, "draw each XCC's CUs after a verification" },
	{ "device", "LIST", OPTION_DEVICE, "render nodes, PCI addresses or UUIDs (default: all)" },
	{ "json", NULL, OPTION_JSON, "print JSON" },
	{ "prometheus", "FILE", OPTION_PROMETHEUS, "also write the result there, as metrics" },
	{ "timeout", "SECONDS", OPTION_TIMEOUT, "give up after this long (default: 120)" },
};

void options_help(FILE *out)
{
	fputs("Usage: amdclean [COMMAND] [OPTION]...\n"
	      "       amdclean --verify [OPTION]... -- PROGRAM [ARGUMENT]...\n"
	      "Wipes what an AMD MI300 keeps of one process for the next, and proves it.\n\n"
	      "Commands:\n",
	      out);
	for (size_t i = 0; i < ARRAY_SIZE(known); i++) {
		if (known[i].id == OPTION_CLEANER)
			fputs("\nOptions:\n", out);
		fprintf(out, "  --%s %-*s%s\n", known[i].name, 17 - (int)strlen(known[i].name),
			known[i].argument ?: "", known[i].help);
	}
	fputs("\nPROGRAM runs as the victim; its output goes to stderr.\n"
	      "Exit status: 0 clean or protected, 1 residue or not protected, 2 cannot tell.\n",
	      out);
}

static const char *option_name(int id)
{
	size_t i = 0;

	while (known[i].id != id)
		i++;
	return known[i].name;
}

static char *trim(char *word)
{
	char *end = word + strlen(word);

	while (end > word && isspace((unsigned char)end[-1]))
		*--end = '\0';
	while (isspace((unsigned char)*word))
		word++;
	return word;
}

static void set_command(struct options *options, enum command command, struct failure *failure)
{
	if (options->command == COMMAND_HELP)
		return;
	if (options->command && options->command != command && command != COMMAND_HELP)
		fail(failure, "usage", "--%s and --%s exclude each other: give one",
		     option_name(FIRST_COMMAND + options->command),
		     option_name(FIRST_COMMAND + command));
	options->command = command;
}

static void set_cleaner(struct options *options, const char *name, struct failure *failure)
{
	if (!strcasecmp(name, "host"))
		options->cleaner = CLEANER_NONE;
	else if (!strcasecmp(name, cleaner_name(CLEANER_DIRECT)))
		options->cleaner = CLEANER_DIRECT;
	else if (!strcasecmp(name, cleaner_name(CLEANER_DRIVER)))
		options->cleaner = CLEANER_DRIVER;
	else
		fail(failure, "usage", "unknown cleaner \"%.200s\": use host, direct or driver",
		     name);
}

static void add_devices(struct options *options, const char *list, struct failure *failure)
{
	char *joined;

	if (!list[strspn(list, DEVICE_SEPARATORS)]) {
		fail(failure, "usage",
		     "--device is empty: name a device, or leave the option out for all");
	} else if (asprintf(&joined, "%s,%s", options->devices ?: "", list) < 0) {
		fail(failure, "system", "out of memory");
	} else {
		free(options->devices);
		options->devices = joined;
	}
}

static void set_timeout(struct options *options, const char *text, struct failure *failure)
{
	char *unit;
	double seconds = strtod(text, &unit);

	unit += strspn(unit, " ");
	if (!(seconds > 0 && seconds <= MAX_TIMEOUT_S) || (*unit && strcasecmp(unit, "s"))) {
		fail(failure, "usage",
		     "bad time-out \"%.200s\": give seconds, above 0 and at most %d, such as 30 or 2.5",
		     text, MAX_TIMEOUT_S);
		return;
	}
	options->timeout = seconds * SECOND;
	options->timeout_given = true;
}

static void take(struct options *options, int id, const char *word, struct failure *failure)
{
	switch (id) {
	case OPTION_CLEANER:
		set_cleaner(options, trim(optarg), failure);
		break;
	case OPTION_DEVICE:
		add_devices(options, optarg, failure);
		break;
	case OPTION_JSON:
		options->json = true;
		break;
	case OPTION_MAP:
		options->map = true;
		break;
	case OPTION_PAYLOAD:
		payload_parse(&options->payload, trim(optarg), failure);
		break;
	case OPTION_PROMETHEUS:
		options->prometheus = optarg;
		if (!*optarg)
			fail(failure, "usage", "--prometheus is empty: name a file");
		break;
	case OPTION_TIMEOUT:
		set_timeout(options, trim(optarg), failure);
		break;
	case FIRST_COMMAND + COMMAND_INSPECT:
		if (options->inspected)
			fail(failure, "usage", "--inspect takes one file");
		options->inspected = optarg;
		set_command(options, COMMAND_INSPECT, failure);
		break;
	case STRAY_WORD:
		fail(failure, "usage",
		     "unexpected \"%.200s\": commands start with --, a list of devices is one word, and a program goes after --",
		     word);
		break;
	case ':':
		fail(failure, "usage", "%s needs a value: see amdclean --help", word);
		break;
	case '?':
		fail(failure, "usage", "unknown option \"%.200s\": see amdclean --help", word);
		break;
	case 'h':
		set_command(options, COMMAND_HELP, failure);
		break;
	default:
		set_command(options, id - FIRST_COMMAND, failure);
	}
}

static bool only_for_verify(int id)
{
	return id == OPTION_CLEANER || id == OPTION_MAP || id == OPTION_PAYLOAD;
}

static bool has_metrics(enum command command)
{
	return command == COMMAND_STATUS || command == COMMAND_CLEAN || command == COMMAND_VERIFY ||
	       command == COMMAND_HELP;
}

int options_parse(struct options *options, int argc, char **argv, struct failure *failure)
{
	struct option table[ARRAY_SIZE(known) + 1] = {};
	const char *verify_word = NULL;
	int id, word = 1;

	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		table[i] = (struct option){ known[i].name, !!known[i].argument, NULL, known[i].id };
	*options = (struct options){ .timeout = DEFAULT_TIMEOUT_S * SECOND };

	for (; (id = getopt_long(argc, argv, "-:h", table, NULL)) != -1; word = optind) {
		take(options, id, argv[word], failure);
		if (only_for_verify(id))
			verify_word = argv[word];
	}
	/* Only "--" ends the options early. */
	if (word < argc) {
		verify_word = "--";
		options->payload_command = argv + optind;
		if (optind == argc)
			fail(failure, "usage",
			     "no program after --: name one, or leave the -- out");
		if (payload_chosen(&options->payload))
			fail(failure, "usage",
			     "--payload and a program exclude each other: give one");
	}

	if (!options->command)
		options->command = COMMAND_STATUS;
	if (options->prometheus && !has_metrics(options->command))
		fail(failure, "usage", "--prometheus goes with --status, --clean or --verify");
	if (verify_word && options->command != COMMAND_VERIFY && options->command != COMMAND_HELP)
		fail(failure, "usage", "%s goes with --verify only", verify_word);
	return *failure->reason ? -1 : 0;
}

bool options_have_payload(const struct options *options)
{
	return options->payload_command || payload_chosen(&options->payload);
}
