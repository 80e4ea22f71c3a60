// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Commands from tests in the guest, which come as lines of text through configuration space. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "device.h"

static char line[CONTROL_BYTES], *answer;
static size_t length;
static struct options at_start;

#define reply(...) snprintf(answer, CONTROL_BYTES, __VA_ARGS__)

static void mark(const char *text)
{
	note("mark %s", text);
	leak_sums = (struct leak_sums){};
}

static void set(const char *words)
{
	bool defaults = !strncmp(words, "defaults", 8) && (!words[8] || words[8] == ' ');
	const char *error = shader_set_options(defaults ? &at_start : NULL, words + 8 * defaults);

	if (error)
		reply("error: %s\n", error);
	else
		note("set %s", words);
}

static void wipe(const char *unused)
{
	note("wipe");
	shader_erase();
}

static void audit(const char *unused)
{
	char text[100];

	snprintf(text, sizeof(text), "audit vgpr=%lu sgpr=%lu lds=%lu",
		 audit_nonzero(SIM_VGPR, false), audit_nonzero(SIM_SGPR, false),
		 audit_nonzero(SIM_LDS, false));
	note("%s", text);
	reply("ok %s\n", text);
}

static void leaks(const char *unused)
{
	reply("ok starts=%lu vgpr=%lu sgpr=%lu lds=%lu\n", leak_sums.starts,
	      leak_sums.cells[SIM_VGPR], leak_sums.cells[SIM_SGPR], leak_sums.cells[SIM_LDS]);
}

static void run_line(char *rest)
{
	static const struct {
		const char *name;
		void (*run)(const char *rest);
	} commands[] = {
		{ "mark", mark },   { "set", set },	{ "wipe", wipe },
		{ "audit", audit }, { "leaks", leaks },
	};
	const char *name = strsep(&rest, " ");

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!strcmp(name, commands[i].name)) {
			commands[i].run(rest ?: "");
			return;
		}
	}
	reply("error: want mark, set, wipe, audit or leaks\n");
}

void control_put(char c)
{
	if (c != '\n') {
		if (length < sizeof(line))
			line[length++] = isprint((u8)c) ? c : '?';
		return;
	}

	strncpy(answer, "ok\n", CONTROL_BYTES);
	if (length < sizeof(line)) {
		line[length] = '\0';
		run_line(line);
	} else {
		reply("error: the line is too long\n");
	}
	length = 0;
}

void control_init(char *answer_window)
{
	answer = answer_window;
	at_start = opt;
}
