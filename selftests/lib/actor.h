/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A child process that makes calls on request, so that one test can play several tenants. */
#ifndef ACTOR_H
#define ACTOR_H

#include <sys/types.h>

#include "client.h"

/* No account has to exist for them. */
enum {
	ROOT,
	ALICE = 60001,
	BOB
};

/* Who an actor is, and how it uses which partition. Only @api is a must. */
struct role {
	const struct api *api;
	uid_t uid;
	int partition;
	const char *cgroup;
	bool own_pid_namespace;
};

struct actor {
	struct role role;
	pid_t pid;
	int socket;
};

/* Runs in the actor. */
typedef int deed_fn(const struct role *role, long argument);

/* Forks the actor, which has not opened the GPU yet. */
struct actor cast(struct role role);
void begin(const struct actor *actor, deed_fn *deed, long argument);
bool has_answered(const struct actor *actor, double within_seconds);
/* Returns the deed's result, or -EPIPE if the actor has died. */
int answer(const struct actor *actor);
int act(const struct actor *actor, deed_fn *deed, long argument);
/* Each waits for the process to end. */
void dismiss(const struct actor *actor);
void kill_actor(const struct actor *actor);

/* The steps of struct api, on the role's partition plus @argument. */
deed_fn opening, entering;
/* @argument is an enum action. */
deed_fn running;
/* Writes to the first partition's trigger whose name is in @argument. */
deed_fn triggering;
/* Takes the uid in @argument, with the groups of the GPU's nodes. */
deed_fn becoming;
/* The actor exits, and a child with all its files answers from now on. Returns the child's pid. */
deed_fn handing_down;

/* Casts an actor that has opened its partition and is ready to enter. */
struct actor at_gate(struct role role);
/* The same, and it must get in. */
struct actor inside(struct role role);
/* A whole process that only asks for the partition. Returns as entering does. */
int visit(struct role role);

#endif
