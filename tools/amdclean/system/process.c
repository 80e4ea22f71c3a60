// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process.h"

void *process_share(size_t bytes, struct failure *failure)
{
	void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (memory != MAP_FAILED)
		return memory;
	fail(failure, "system", "cannot allocate memory: %m");
	return NULL;
}

pid_t process_fork(struct failure *failure)
{
	pid_t parent = getpid(), child = fork();

	if (child < 0)
		return fail(failure, "system", "cannot start a process: %m");
	if (!child && (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent))
		_exit(1);
	return child;
}

int process_run(int (*work)(void *shared), void *shared, struct failure *failure)
{
	pid_t child = process_fork(failure);
	int status;

	if (!child)
		_exit(!!work(shared));
	if (child < 0 || waitpid(child, &status, 0) < 0)
		return fail(failure, "system", "cannot wait for a step: %m");
	return process_check_exit(status, "a step", "system", failure);
}

void process_detach(void)
{
	int null;

	closefrom(STDIN_FILENO);
	null = open("/dev/null", O_RDWR);
	dup2(null, STDOUT_FILENO);
	dup2(null, STDERR_FILENO);
}

void process_kill_tree(pid_t pid)
{
	glob_t lists = {};
	char pattern[48];

	/* So that it starts no more. */
	kill(pid, SIGSTOP);
	snprintf(pattern, sizeof(pattern), "/proc/%d/task/*/children", pid);
	glob(pattern, GLOB_NOSORT, NULL, &lists);
	for (size_t i = 0; i < lists.gl_pathc; i++) {
		FILE *list = fopen(lists.gl_pathv[i], "re");
		pid_t child;

		while (list && fscanf(list, "%d", &child) == 1)
			process_kill_tree(child);
		if (list)
			fclose(list);
	}
	globfree(&lists);
	kill(pid, SIGKILL);
}

int process_check_exit(int status, const char *name, const char *reason, struct failure *failure)
{
	if (WIFSIGNALED(status))
		return fail(failure, reason, "%.200s was ended by signal %d (%s)", name,
			    WTERMSIG(status), strsignal(WTERMSIG(status)));
	if (WEXITSTATUS(status))
		return fail(failure, reason, "%.200s failed with exit status %d", name,
			    WEXITSTATUS(status));
	return 0;
}
