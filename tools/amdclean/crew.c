// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "crew.h"
#include "device/guard.h"
#include "output/progress.h"
#include "system/clock.h"
#include "system/process.h"
#include "system/program.h"

struct crew {
	struct assignment *assignments;
	u32 count;
	u64 deadline;
	pid_t program;
	u64 program_start;
	struct progress progress;
	sigset_t news;
	sigset_t first_mask;
};

struct assignment *crew_assign(const struct options *options, const struct topology *topology,
			       size_t figures_bytes, struct failure *failure)
{
	struct assignment *all =
		process_share(topology->count * (sizeof(*all) + figures_bytes), failure);

	for (u32 i = 0; all && i < topology->count; i++) {
		all[i].options = options;
		all[i].partition = &topology->partitions[i];
		all[i].figures = (char *)(all + topology->count) + i * figures_bytes;
		all[i].parent = getpid();
		outcome_init(&all[i].outcome, all[i].partition->cus);
		sem_init(&all[i].program_ended, true, 0);
	}
	return all;
}

static void start_worker(struct assignment *assignment, worker_fn *work)
{
	struct failure *failure = &assignment->outcome.failure;
	pid_t worker = *failure->reason ? -1 : process_fork(failure);

	if (worker > 0)
		assignment->worker = worker;
	if (worker)
		return;

	process_detach();
	assignment->node_fd = guard_lock(assignment->partition, failure);
	if (assignment->node_fd >= 0)
		work(assignment);
	_exit(0);
}

/* SIGCHLD stands for all news, so the parent has one thing to wait for. */
int crew_await_program(struct assignment *assignment)
{
	assignment->wants_program = true;
	kill(assignment->parent, SIGCHLD);
	while (sem_wait(&assignment->program_ended))
		;
	return *assignment->outcome.failure.reason ? -1 : 0;
}

static void release_workers(struct crew *crew, const struct failure *failure)
{
	for (u32 i = 0; i < crew->count; i++) {
		struct assignment *assignment = &crew->assignments[i];

		if (!assignment->wants_program)
			continue;
		assignment->wants_program = false;
		assignment->outcome.failure = *failure;
		sem_post(&assignment->program_ended);
	}
}

static void start_program(struct crew *crew)
{
	struct failure failure = {};

	progress_hide(&crew->progress);
	crew->program_start = clock_now();
	crew->program = program_start(crew->assignments->options->payload_command,
				      &crew->first_mask, &failure);
	if (crew->program < 0) {
		crew->program = 0;
		release_workers(crew, &failure);
	}
}

static void program_ended(struct crew *crew, int status)
{
	const struct options *options = crew->assignments->options;
	struct failure failure = {};

	crew->program = 0;
	if (!options->timeout_given)
		crew->deadline += clock_now() - crew->program_start;
	process_check_exit(status, options->payload_command[0], "payload", &failure);
	release_workers(crew, &failure);
}

/* Returns how many workers are left. */
static u32 take_news(struct crew *crew)
{
	u32 working = 0, waiting = 0;
	const char *doing = NULL;
	int status;

	if (crew->program && waitpid(crew->program, &status, WNOHANG) > 0)
		program_ended(crew, status);

	for (u32 i = 0; i < crew->count; i++) {
		struct assignment *assignment = &crew->assignments[i];

		if (assignment->worker && waitpid(assignment->worker, &status, WNOHANG) > 0) {
			assignment->worker = 0;
			process_check_exit(status, "a worker", "system",
					   &assignment->outcome.failure);
		}
		if (assignment->worker && !doing)
			doing = assignment->outcome.doing;
		working += !!assignment->worker;
		waiting += assignment->worker && assignment->wants_program;
	}
	if (working && waiting == working && !crew->program)
		start_program(crew);
	if (working && !crew->program)
		progress_show(&crew->progress, doing, crew->count - working, crew->count);
	return working;
}

/* Returns false at the deadline. */
static bool await_news(const struct crew *crew)
{
	u64 left = clock_until(crew->deadline);
	u64 nap =
		crew->progress.terminal >= 0 && left > PROGRESS_INTERVAL ? PROGRESS_INTERVAL : left;
	struct timespec limit = { nap / SECOND, nap % SECOND };
	bool unlimited = crew->program && !crew->assignments->options->timeout_given;

	if (!left && !unlimited)
		return false;
	sigtimedwait(&crew->news, NULL, unlimited ? NULL : &limit);
	return true;
}

/* Nobody is waited for: a process in the driver may not die until the GPU is reset. */
static void give_up(struct crew *crew)
{
	const struct options *options = crew->assignments->options;

	if (crew->program)
		process_kill_tree(crew->program);
	for (u32 i = 0; i < crew->count; i++) {
		struct assignment *assignment = &crew->assignments[i];

		if (!assignment->worker)
			continue;
		kill(assignment->worker, SIGKILL);
		fail(&assignment->outcome.failure, "timeout", "timed out after %g s: %s",
		     (double)options->timeout / SECOND,
		     crew->program ?
			     "the program did not end. Raise --timeout" :
			     "a job on the GPU did not end. See the kernel log, or raise --timeout");
	}
}

void crew_run(struct assignment *assignments, u32 count, worker_fn *work, u64 deadline)
{
	struct crew crew = { .assignments = assignments, .count = count, .deadline = deadline };

	/* A caller that ignores SIGCHLD passes that on, and then nothing could be waited for. */
	signal(SIGCHLD, SIG_DFL);
	sigemptyset(&crew.news);
	sigaddset(&crew.news, SIGCHLD);
	sigprocmask(SIG_BLOCK, &crew.news, &crew.first_mask);

	progress_start(&crew.progress);
	for (u32 i = 0; i < count; i++)
		start_worker(&assignments[i], work);
	while (take_news(&crew) && await_news(&crew))
		;
	progress_hide(&crew.progress);
	give_up(&crew);
	sigprocmask(SIG_SETMASK, &crew.first_mask, NULL);
}
