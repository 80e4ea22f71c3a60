// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "process.h"
#include "program.h"

/* What execvp() uses when there is no PATH, as in a Slurm epilog. */
#define DEFAULT_PATH	"/bin:/usr/bin"
#define EXIT_CANNOT_RUN 126

/* Returns 0 or an errno. */
static int check_file(const char *path)
{
	struct stat status;

	if (stat(path, &status) || access(path, X_OK))
		return errno;
	return S_ISDIR(status.st_mode) ? EISDIR : 0;
}

static int check_on_path(const char *name)
{
	const char *next = getenv("PATH") ?: DEFAULT_PATH;
	char path[PATH_MAX];

	do {
		int length = strcspn(next, ":");

		snprintf(path, sizeof(path), "%.*s%s%s", length, next, length ? "/" : "", name);
		if (!check_file(path))
			return 0;
		next += length;
	} while (*next++);
	return ENOENT;
}

int program_check(const char *name, struct failure *failure)
{
	int error = strchr(name, '/') ? check_file(name) : check_on_path(name);

	if (!error)
		return 0;
	return fail(failure, "payload", "cannot run \"%.200s\": %s%s", name, strerror(error),
		    strchr(name, ' ') ? ". Give the program and its arguments as separate words" :
					"");
}

pid_t program_start(char *const *argv, const sigset_t *mask, struct failure *failure)
{
	pid_t child = process_fork(failure);

	if (child)
		return child;
	sigprocmask(SIG_SETMASK, mask, NULL);
	dup2(STDERR_FILENO, STDOUT_FILENO);
	execvp(argv[0], argv);
	perror("amdclean: cannot run the program");
	_exit(EXIT_CANNOT_RUN);
}
