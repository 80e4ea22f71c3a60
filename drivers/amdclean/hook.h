/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Watching amdgpu's functions, and diverting calls to them, through ftrace. */
#ifndef AMDCLEAN_HOOK_H
#define AMDCLEAN_HOOK_H

#include <linux/ftrace.h>

/**
 * struct amdclean_hook - one function of amdgpu
 * @name: its name
 * @optional: some drivers do not have it
 * @argument: which argument @observe gets, from 0
 * @observe: called at entry and cannot sleep; returns true to skip @wrapper. May be NULL.
 *	     It runs again when @wrapper calls @original.
 * @wrapper: runs in the function's place and may sleep. It must end in amdclean_hook_return().
 * @original: for @wrapper to call; NULL if the hook is not installed
 * @ops: ftrace's
 */
struct amdclean_hook {
	const char *name;
	bool optional;
	unsigned int argument;
	bool (*observe)(const void *argument);
	void *wrapper;
	void *original;
	struct ftrace_ops ops;
};

int amdclean_hooks_install(struct amdclean_hook *hooks, size_t count);
/* Also after a failed install. Waits until every task has left the wrappers. */
void amdclean_hooks_remove(struct amdclean_hook *hooks, size_t count);
long amdclean_hook_return(long result);

#endif
