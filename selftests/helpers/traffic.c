// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * traffic USERS JOBS PARTITIONS ROCR_PERCENT KILL_PERCENT SEED
 *
 * Each user runs JOBS jobs in turn (with 0, until SIGTERM) on the first PARTITIONS, and asks again
 * whenever it is refused. A job looks for the pattern that all jobs leave, and then leaves it.
 * Prints the totals, and exits 1 if a job was lost.
 */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/actor.h"

#define LATEST_KILL_US	 100000
#define LONGEST_PAUSE_US 300000

static struct totals {
	_Atomic int finished, killed, refusals, leaks, lost, longest_wait;
	_Atomic bool stopping;
} *totals;

static int rocr_percent, kill_percent;

static bool chance(int percent)
{
	return random() % 100 < percent;
}

static int working(const struct role *role, long unused)
{
	double start = seconds();
	int error, waited;

	while ((error = entering(role, 0)) == -EBUSY || error == -ENOSPC) {
		totals->refusals++;
		usleep(100000);
	}
	if (error)
		return error;
	waited = seconds() - start;
	if (waited > totals->longest_wait)
		totals->longest_wait = waited;

	totals->leaks += !!running(role, READ);
	return running(role, WRITE);
}

static void run_job(uid_t uid)
{
	struct actor job = at_gate((struct role){
		.api = chance(rocr_percent) ? &rocr_api : &drm_api,
		.uid = uid,
		.partition = random() % partition_count,
	});
	int error;

	begin(&job, working, 0);
	if (chance(kill_percent)) {
		usleep(random() % LATEST_KILL_US);
		kill_actor(&job);
		totals->killed++;
		return;
	}
	error = answer(&job);
	dismiss(&job);
	if (error)
		warnx("a job of uid %u failed with error %d", uid, error);
	*(error ? &totals->lost : &totals->finished) += 1;
}

static void stop(int signal)
{
	totals->stopping = true;
}

int main(int argc, char **argv)
{
	int jobs, status;

	if (argc != 7)
		errx(2, "usage: traffic USERS JOBS PARTITIONS ROCR_PERCENT KILL_PERCENT SEED");
	jobs = atoi(argv[2]);
	rocr_percent = atoi(argv[4]);
	kill_percent = atoi(argv[5]);
	find_partitions();
	if (atoi(argv[3]) < 1 || atoi(argv[3]) > partition_count)
		errx(2, "this host has %d MI300 partitions", partition_count);
	partition_count = atoi(argv[3]);
	totals = mmap(NULL, sizeof(*totals), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
	MUST(totals == MAP_FAILED);
	signal(SIGTERM, stop);

	for (int user = 0; user < atoi(argv[1]); user++) {
		if (fork())
			continue;
		srandom(1000 * atoi(argv[6]) + user);
		for (int done = 0; (!jobs || done < jobs) && !totals->stopping; done++) {
			run_job(ALICE + user);
			usleep(random() % LONGEST_PAUSE_US);
		}
		exit(0);
	}
	while (wait(&status) > 0)
		totals->lost += !!status;

	printf("finished=%d killed=%d refusals=%d leaks=%d lost=%d longest_wait=%d\n",
	       totals->finished, totals->killed, totals->refusals, totals->leaks, totals->lost,
	       totals->longest_wait);
	return !!totals->lost;
}
