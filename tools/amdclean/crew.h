/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* One worker process for each partition, under one deadline. The parent opens no GPU. */
#ifndef CREW_H
#define CREW_H

#include <semaphore.h>
#include <stdatomic.h>

#include "device/topology.h"
#include "options.h"

/* A partition's share of the work. Lies in memory that all its processes share. */
struct assignment {
	const struct options *options;
	const struct partition *partition;
	struct outcome outcome;
	void *figures; /* of --bench and --report */
	int node_fd; /* in the worker; no job is submitted on it */
	bool reserved; /* with the module, by the parent */
	pid_t parent;
	pid_t worker;
	atomic_bool wants_program;
	sem_t program_ended;
};

typedef void worker_fn(struct assignment *assignment);

/* One for each of @topology's partitions, or NULL. */
struct assignment *crew_assign(const struct options *options, const struct topology *topology,
			       size_t figures_bytes, struct failure *failure);
/* Skips assignments that have failed already. Returns by the deadline, whatever the driver does. */
void crew_run(struct assignment *assignments, u32 count, worker_fn *work, u64 deadline);
/* For a worker's processes. The user's program runs once, when every worker is ready for it. */
int crew_await_program(struct assignment *assignment);

#endif
