// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * disturb-handover drm|rocr|kfd STEP COMMAND
 *
 * Hands the first partition from Alice to Bob, holds the hand-over at STEP while the shell runs
 * COMMAND, and prints how Bob fared. COMMAND finds the two pids in $ALICE and $BOB.
 * With kfd, Alice uses libdrm, and Bob asks for a queue without buffers, which amdgpu rejects.
 */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/actor.h"

#define FIRST (&partitions[0])

/* The gate must answer. But after a reset, ROCr may wait for ever for a dispatch that is lost. */
#define GATE_SECONDS	 90
#define DISPATCH_SECONDS 15

static struct actor alice, bob;
static struct latch *latch;
static const char *command;

static void open_kfd(const struct partition *partition)
{
	struct kfd_ioctl_get_version_args version;

	MUST(kfd_call(AMDKFD_IOC_GET_VERSION, &version));
}

static int ask_for_queue(const struct partition *partition)
{
	struct kfd_ioctl_create_queue_args args = { .gpu_id = partition->gpu_id };
	int error = kfd_call(AMDKFD_IOC_CREATE_QUEUE, &args);

	return error == -ESRCH ? 0 : error;
}

static int run_nothing(const struct partition *partition, enum action action)
{
	return -EINVAL;
}

static const struct api bufferless_api = { "KFD", open_kfd, ask_for_queue, run_nothing };

/* Checks that the step is the one that it claims to be. */
static void strike(const char *expected_state)
{
	if (!reaches(FIRST, expected_state))
		errx(1, "the partition is %s, not %s", state(FIRST), expected_state);
	if (shell("ALICE=%d BOB=%d; %s", alice.pid, bob.pid, command))
		errx(1, "the command failed");
}

static int insisting(const struct role *role, long unused)
{
	double deadline = seconds() + GATE_SECONDS;
	int error;

	/* ROCr has one error for every refusal. */
	do
		error = entering(role, 0);
	while ((error == -EBUSY || (error == -ENOSPC && !strcmp(state(FIRST), "held"))) &&
	       seconds() < deadline && !usleep(100000));
	return error;
}

static void bob_knocks(void)
{
	begin(&bob, insisting, 0);
	if (has_answered(&bob, 0.3))
		errx(1, "Bob did not wait");
}

/* A fault that hangs the GPU itself holds this lock until it is over. */
static void stall_gpu(bool stall)
{
	MUST(shell("flock /tmp/hang simctl set hang=%d", stall));
}

static void while_held(void)
{
	MUST(act(&alice, running, WRITE_AND_SPIN));
	bob_knocks();
	strike("held");
	latch->released = true;
	kill_actor(&alice);
}

/* Alice has exited. Her job still runs, or her child keeps her queues in the driver. */
static void while_draining(void)
{
	MUST(act(&alice, running, WRITE_AND_SPIN));
	alice.pid = act(&alice, handing_down, 0);
	bob_knocks();
	strike("draining");
	latch->released = true;
	kill_actor(&alice);
}

static void while_cleaning(void)
{
	stall_gpu(true);
	dismiss(&alice);
	MUST(!reaches(FIRST, "cleaning"));
	bob_knocks();
	strike("cleaning");
	stall_gpu(false);
}

/* Any write to the mode makes the module open the node anew, and start from its first job. */
static void while_opening(void)
{
	dismiss(&alice);
	MUST(!reaches(FIRST, "clean"));
	stall_gpu(true);
	set_gpu("current_compute_partition", "none");
	bob_knocks();
	strike("cleaning");
	stall_gpu(false);
}

static void when_proved(void)
{
	dismiss(&alice);
	strike("clean");
	begin(&bob, insisting, 0);
}

static void when_admitted(void)
{
	dismiss(&alice);
	MUST(act(&bob, insisting, 0));
	strike(bob.role.api == &bufferless_api ? "clean" : "held");
	begin(&bob, insisting, 0);
}

static const struct {
	const char *name;
	void (*play)(void);
} steps[] = {
	{ "held", while_held },	      { "draining", while_draining },
	{ "opening", while_opening }, { "cleaning", while_cleaning },
	{ "proved", when_proved },    { "admitted", when_admitted },
};

static const char *fate_of_bob(void)
{
	int result;

	if (!has_answered(&bob, GATE_SECONDS))
		return "stuck";
	result = answer(&bob);
	if (result)
		return result == -EPIPE ? "died" : "refused";

	begin(&bob, running, READ);
	if (!has_answered(&bob, DISPATCH_SECONDS))
		return "died";
	result = answer(&bob);
	return result < 0 ? "died" : result ? "residue" : "clean";
}

int main(int argc, char **argv)
{
	const struct api *api, *bobs_api;
	size_t step = 0;

	if (argc != 4)
		errx(2, "usage: disturb-handover drm|rocr|kfd STEP COMMAND");
	api = strcmp(argv[1], "rocr") ? &drm_api : &rocr_api;
	bobs_api = strcmp(argv[1], "kfd") ? api : &bufferless_api;
	while (strcmp(argv[2], steps[step].name))
		if (++step == sizeof(steps) / sizeof(*steps))
			errx(2, "there is no step %s", argv[2]);
	command = argv[3];

	find_partitions();
	latch = drm_share_latch(FIRST);
	bob = at_gate((struct role){ .api = bobs_api, .uid = BOB });
	alice = inside((struct role){ .api = api, .uid = ALICE });
	MUST(act(&alice, running, WRITE));
	steps[step].play();
	puts(fate_of_bob());
	kill_actor(&bob);
	return 0;
}
