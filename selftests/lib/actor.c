// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <errno.h>
#include <grp.h>
#include <poll.h>
#include <linux/sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "actor.h"

struct request {
	deed_fn *deed;
	long argument;
};

static gid_t group_of(const char *path)
{
	struct stat status;

	MUST(stat(path, &status));
	return status.st_gid;
}

int becoming(const struct role *role, long uid)
{
	const gid_t groups[] = { group_of("/dev/kfd"), group_of(partitions[role->partition].node) };

	MUST(setgroups(2, groups) || setresgid(uid, uid, uid) || setresuid(uid, uid, uid));
	/* ROCr reads /proc/self. */
	return prctl(PR_SET_DUMPABLE, 1);
}

static void __attribute__((noreturn)) serve(const struct role *role, int socket)
{
	struct request request;

	if (role->cgroup)
		MUST(write_text("0", "%s/cgroup.procs", role->cgroup));
	if (role->uid)
		becoming(role, role->uid);
	prctl(PR_SET_PDEATHSIG, SIGKILL);

	while (read(socket, &request, sizeof(request)) > 0 && request.deed) {
		int result = request.deed(role, request.argument);

		MUST(write(socket, &result, sizeof(result)) < 0);
	}
	_exit(0);
}

struct actor cast(struct role role)
{
	struct actor actor = { .role = role };
	int sockets[2];

	MUST(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, sockets));
	fflush(NULL);
	actor.pid = role.own_pid_namespace ? syscall(SYS_clone, CLONE_NEWPID | SIGCHLD, 0) : fork();
	MUST(actor.pid < 0);
	close(sockets[!!actor.pid]);
	if (!actor.pid)
		serve(&role, sockets[1]);
	actor.socket = sockets[0];
	return actor;
}

void begin(const struct actor *actor, deed_fn *deed, long argument)
{
	const struct request request = { deed, argument };

	send(actor->socket, &request, sizeof(request), MSG_NOSIGNAL);
}

bool has_answered(const struct actor *actor, double within_seconds)
{
	struct pollfd reply = { .fd = actor->socket, .events = POLLIN };

	return poll(&reply, 1, within_seconds * 1000) > 0;
}

int answer(const struct actor *actor)
{
	int result;

	return read(actor->socket, &result, sizeof(result)) > 0 ? result : -EPIPE;
}

int act(const struct actor *actor, deed_fn *deed, long argument)
{
	begin(actor, deed, argument);
	return answer(actor);
}

static void reap(const struct actor *actor)
{
	waitpid(actor->pid, NULL, 0);
	close(actor->socket);
}

void dismiss(const struct actor *actor)
{
	act(actor, NULL, 0);
	reap(actor);
}

void kill_actor(const struct actor *actor)
{
	kill(actor->pid, SIGKILL);
	reap(actor);
}

int opening(const struct role *role, long offset)
{
	role->api->open(&partitions[role->partition + offset]);
	return 0;
}

int entering(const struct role *role, long offset)
{
	return role->api->enter(&partitions[role->partition + offset]);
}

int running(const struct role *role, long action)
{
	return role->api->run(&partitions[role->partition], action);
}

int triggering(const struct role *role, long name)
{
	return trigger(partitions, (const char *)name);
}

int handing_down(const struct role *role, long unused)
{
	if (fork())
		_exit(0);
	return getpid();
}

struct actor at_gate(struct role role)
{
	struct actor actor = cast(role);

	MUST(act(&actor, opening, 0));
	return actor;
}

struct actor inside(struct role role)
{
	struct actor actor = at_gate(role);

	MUST(act(&actor, entering, 0));
	return actor;
}

int visit(struct role role)
{
	struct actor actor = at_gate(role);
	int result = act(&actor, entering, 0);

	dismiss(&actor);
	return result;
}
