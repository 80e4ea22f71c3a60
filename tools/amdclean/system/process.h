/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Child processes that cannot outlive or hold up their parent. */
#ifndef PROCESS_H
#define PROCESS_H

#include <sys/types.h>

#include "base.h"
#include "failure.h"

/* Zeroed memory that children share. Returns NULL, with @failure set, if there is none. */
void *process_share(size_t bytes, struct failure *failure);

/* Like fork(), but the child is killed when its parent ends. */
pid_t process_fork(struct failure *failure);

/* Runs @work in a new process, and waits for it. Both return 0, or else have set @failure. */
int process_run(int (*work)(void *shared), void *shared, struct failure *failure);

/*
 * For a child that may get stuck in the driver: it lets go of every descriptor, so that whoever
 * reads this program's output still sees its end.
 */
void process_detach(void);

/* Kills @pid and its descendants, as far as they have not left it. */
void process_kill_tree(pid_t pid);

/* Fails unless @status, of the process called @name, is an exit with 0. */
int process_check_exit(int status, const char *name, const char *reason, struct failure *failure);

#endif
