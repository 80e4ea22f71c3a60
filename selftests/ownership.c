// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Who holds a partition, from when and until when. */
#include <sys/wait.h>

#include "lib/scene.h"

#define RANKS	 8
#define TRACING	 "/sys/kernel/tracing"
#define INSTANCE TRACING "/instances/amdclean-selftest"

PLAIN_FIXTURE(module);

SCENE(second_user_is_refused_then_admitted)
{
	struct actor holder = inside(alice(&kfd_api));
	struct actor others[] = { at_gate(bob(&drm_api)), at_gate(bob(&kfd_api)),
				  at_gate(bob(&rocr_api)) };
	long long cleans = counter(FIRST, "cleans"), refusals = counter(FIRST, "refusals");
	int log = watch_log();
	double start = seconds();

	EXPECT_STREQ("held", state(FIRST));
	EXPECT_EQ(holder.pid, counter(FIRST, "holder_pid"));
	EXPECT_EQ(ALICE, counter(FIRST, "holder_uid"));
	for (int i = 0; i < 3; i++)
		begin(&others[i], entering, 0);
	EXPECT_EQ(-EBUSY, answer(&others[0]));
	EXPECT_GE(seconds() - start, REFUSAL_SECONDS - 0.1);
	EXPECT_EQ(-EBUSY, answer(&others[1]));
	EXPECT_EQ(-ENOSPC, answer(&others[2]));
	EXPECT_LT(seconds() - start, 5 * REFUSAL_SECONDS);
	EXPECT_GE(counter(FIRST, "refusals"), refusals + 3);
	EXPECT_LE(1, count_log_lines(log, "process %d of uid %d holds", holder.pid, ALICE));

	/* A process waits only once. */
	begin(&others[0], entering, 0);
	EXPECT_TRUE(has_answered(&others[0], REFUSAL_SECONDS - 0.2));
	EXPECT_EQ(-EBUSY, answer(&others[0]));

	dismiss(&holder);
	for (int i = 0; i < 3; i++)
		EXPECT_EQ(0, act(&others[i], entering, 0));
	EXPECT_EQ(cleans + 1, counter(FIRST, "cleans"));
	EXPECT_EQ(BOB, counter(FIRST, "holder_uid"));
}

SCENE(ranks_run_side_by_side)
{
	long long cleans = counter(FIRST, "cleans");
	struct actor ranks[RANKS];

	for (int i = 0; i < RANKS; i++)
		ranks[i] = at_gate(alice(i % 2 ? &drm_api : &kfd_api));
	for (int i = 0; i < RANKS; i++)
		begin(&ranks[i], entering, 0);
	for (int i = 0; i < RANKS; i++)
		ASSERT_EQ(0, answer(&ranks[i]));
	EXPECT_EQ(RANKS, counter(FIRST, "holders"));

	for (int i = 0; i < RANKS; i++) {
		EXPECT_STREQ("held", state(FIRST));
		EXPECT_EQ(cleans, counter(FIRST, "cleans"));
		dismiss(&ranks[i]);
	}
	ASSERT_REACHES(FIRST, "clean");
	EXPECT_EQ(cleans + 1, counter(FIRST, "cleans"));
}

SCENE(same_user_waits_for_the_proof_too)
{
	struct actor next = at_gate(alice(&drm_api));
	long long cleans = counter(FIRST, "cleans");

	ASSERT_EQ(0, visit(alice(&kfd_api)));
	ASSERT_EQ(0, act(&next, entering, 0));
	EXPECT_EQ(cleans + 1, counter(FIRST, "cleans"));
}

SCENE(monitors_hold_nothing)
{
	long long claims = counter(FIRST, "claims");

	at_gate(bob(&drm_api));
	at_gate(bob(&kfd_api));
	EXPECT_STREQ("clean", state(FIRST));
	EXPECT_EQ(0, visit(alice(&kfd_api)));
	ASSERT_REACHES(FIRST, "clean");
	EXPECT_EQ(claims + 1, counter(FIRST, "claims"));

	/* Nor does a holder keep them from starting. */
	inside(alice(&drm_api));
	at_gate(bob(&kfd_api));
}

static int calling_badly(const struct role *role, long unused)
{
	struct kfd_ioctl_create_queue_args args = kfd_queue_args(FIRST);

	args.ring_size = 3;
	return role->api == &drm_api ? drm_submit_nop(FIRST, false) :
				       kfd_call(AMDKFD_IOC_CREATE_QUEUE, &args);
}

SCENE(failed_call_holds_nothing)
{
	struct actor clumsy[] = { at_gate(alice(&drm_api)), at_gate(alice(&kfd_api)) };

	for (int i = 0; i < 2; i++) {
		EXPECT_EQ(-EINVAL, act(&clumsy[i], calling_badly, 0));
		EXPECT_EQ(0, counter(FIRST, "holders"));
	}

	/* But a holder's failure costs it nothing. */
	ASSERT_EQ(0, act(&clumsy[1], entering, 0));
	EXPECT_EQ(-EINVAL, act(&clumsy[1], calling_badly, 0));
	EXPECT_EQ(1, counter(FIRST, "holders"));
}

static int closing(const struct role *role, long unused)
{
	drm_close(FIRST);
	return 0;
}

/* Whether a close waits for the job is up to the driver. An exit that leaves the file does not. */
SCENE(job_outlives_its_holder)
{
	struct latch *latch = drm_share_latch(FIRST);
	deed_fn *const ways_out[] = { closing, handing_down };

	for (int i = 0; i < 2; i++) {
		struct actor next = at_gate(bob(&drm_api)), holder = inside(alice(&drm_api));
		long long cleans = counter(FIRST, "cleans");

		*latch = (struct latch){};
		ASSERT_EQ(0, act(&holder, running, WRITE_AND_SPIN));
		begin(&holder, ways_out[i], 0);
		begin(&next, entering, 0);
		EXPECT_FALSE(has_answered(&next, 0.5));
		EXPECT_TRUE(!strcmp(state(FIRST), "draining") || ways_out[i] == closing);

		latch->released = true;
		ASSERT_EQ(0, answer(&next));
		EXPECT_EQ(cleans + 1, counter(FIRST, "cleans"));
		EXPECT_EQ(0, act(&next, running, READ));
		answer(&holder);
		dismiss(&holder);
		dismiss(&next);
	}
}

static int failing_a_job(const struct role *role, long unused)
{
	return drm_submit_doomed(FIRST);
}

/* The later job's fence takes the running one's place, and is signalled at once. */
SCENE(job_outlives_a_later_one)
{
	struct latch *latch = drm_share_latch(FIRST);
	struct actor next = at_gate(bob(&drm_api)), holder = inside(alice(&drm_api));

	ASSERT_EQ(0, act(&holder, running, WRITE_AND_SPIN));
	ASSERT_EQ(-EINVAL, act(&holder, failing_a_job, 0));
	ASSERT_LT(0, act(&holder, handing_down, 0));
	begin(&next, entering, 0);
	EXPECT_FALSE(has_answered(&next, 0.5));
	EXPECT_STREQ("draining", state(FIRST));

	latch->released = true;
	ASSERT_EQ(0, answer(&next));
	EXPECT_EQ(0, act(&next, running, READ));
	dismiss(&holder);
}

static int executing(const struct role *role, long unused)
{
	return execlp("sleep", "sleep", "600", NULL);
}

/* The libdrm client's file stays open across the exec. */
SCENE(exec_lets_go)
{
	const struct api *const apis[] = { &kfd_api, &drm_api };

	for (int i = 0; i < 2; i++) {
		struct actor holder = inside(alice(apis[i]));

		begin(&holder, executing, 0);
		EXPECT_EQ(0, visit(bob(&drm_api)));
		EXPECT_EQ(0, waitpid(holder.pid, NULL, WNOHANG));
	}
}

SCENE(child_keeps_kfd_process)
{
	struct actor holder = inside(alice(&kfd_api)), next = at_gate(bob(&drm_api));

	ASSERT_LT(0, act(&holder, handing_down, 0));
	waitpid(holder.pid, NULL, 0);
	begin(&next, entering, 0);
	EXPECT_FALSE(has_answered(&next, 0.5));
	EXPECT_STREQ("draining", state(FIRST));
	EXPECT_NE(NULL, strstr(reason(FIRST), "has exited"));

	dismiss(&holder);
	EXPECT_EQ(0, answer(&next));
}

/* Whoever has the descriptor is a newcomer, whether it was inherited or came through a socket. */
static int submitting_as(const struct role *role, long uid)
{
	int status;

	if (!fork()) {
		becoming(role, uid);
		_exit(-entering(role, 0));
	}
	wait(&status);
	return -WEXITSTATUS(status);
}

SCENE(descriptor_carries_no_claim)
{
	struct actor holder = inside((struct role){ .api = &drm_api });
	long long cleans = counter(FIRST, "cleans");

	EXPECT_EQ(0, act(&holder, submitting_as, ROOT));
	EXPECT_EQ(-EBUSY, act(&holder, submitting_as, BOB));

	/* Once the holder is dead, another user gets in through the same file, after a clean. */
	ASSERT_EQ(0, act(&holder, running, WRITE));
	ASSERT_LT(0, act(&holder, handing_down, 0));
	ASSERT_EQ(0, act(&holder, becoming, BOB));
	ASSERT_EQ(0, act(&holder, entering, 0));
	EXPECT_EQ(cleans + 1, counter(FIRST, "cleans"));
	EXPECT_EQ(0, act(&holder, running, READ));
	dismiss(&holder);
}

SCENE(dropping_privilege_keeps_root_out)
{
	struct actor daemon = inside((struct role){ .api = &drm_api });

	ASSERT_EQ(0, act(&daemon, becoming, BOB));
	EXPECT_EQ(0, act(&daemon, entering, 0));
	EXPECT_EQ(-EBUSY, visit((struct role){ .api = &drm_api }));
}

static int setting_euid(const struct role *role, long euid)
{
	return setresuid(ALICE, euid, euid);
}

SCENE(set_uid_program_is_not_its_caller)
{
	struct actor program = at_gate((struct role){ .api = &drm_api });

	ASSERT_EQ(0, act(&program, setting_euid, ROOT));
	ASSERT_EQ(0, act(&program, entering, 0));
	EXPECT_EQ(-EBUSY, visit(alice(&drm_api)));
}

SCENE(reservation_makes_others_wait)
{
	struct actor verifier = at_gate((struct role){ .api = &drm_api });
	struct actor job = at_gate(bob(&drm_api));

	EXPECT_EQ(-EACCES, act(&job, triggering, (long)"reserve"));
	EXPECT_EQ(-EACCES, act(&job, triggering, (long)"clean"));
	ASSERT_EQ(0, act(&verifier, triggering, (long)"reserve"));
	EXPECT_EQ(-EBUSY, trigger(FIRST, "reserve"));

	begin(&job, entering, 0);
	ASSERT_EQ(0, act(&verifier, entering, 0));
	EXPECT_EQ(0, act(&verifier, submitting_as, ALICE));
	EXPECT_FALSE(has_answered(&job, REFUSAL_SECONDS + 0.5));
	dismiss(&verifier);
	EXPECT_EQ(0, answer(&job));

	EXPECT_EQ(-EBUSY, trigger(FIRST, "reserve"));
	EXPECT_EQ(-EBUSY, trigger(FIRST, "clean"));
}

SCENE(waiter_can_be_killed)
{
	struct actor verifier = cast((struct role){}), waiter = at_gate(bob(&drm_api));
	long long refusals = counter(FIRST, "refusals");

	ASSERT_EQ(0, act(&verifier, triggering, (long)"reserve"));
	begin(&waiter, entering, 0);
	EXPECT_FALSE(has_answered(&waiter, 0.3));
	kill_actor(&waiter);
	EXPECT_EQ(refusals, counter(FIRST, "refusals"));
	dismiss(&verifier);
}

/* An instance of its own leaves the host's tracing alone. */
SCENE(tracepoints_mark_a_hand_over)
{
	struct actor holder, next = at_gate(bob(&drm_api));
	char expected[256], traced[256];

	ASSERT_EQ(0, shell("cd " TRACING " && { [ -d instances ] || mount -t tracefs none .; }"));
	ASSERT_EQ(0,
		  shell("mkdir -p " INSTANCE " && echo 1 > " INSTANCE "/events/amdclean/enable"));
	ASSERT_EQ(0, write_text("0", INSTANCE "/options/context-info"));
	holder = inside(alice(&drm_api));
	EXPECT_EQ(-EBUSY, act(&next, entering, 0));
	dismiss(&holder);
	EXPECT_TRUE(reaches(FIRST, "clean"));
	snprintf(traced, sizeof(traced), "%s", read_text(INSTANCE "/trace"));
	rmdir(INSTANCE);

	snprintf(expected, sizeof(expected),
		 "amdclean_claim: node=renderD%1$u pid=%2$d uid=%3$d\n"
		 "amdclean_refuse: node=renderD%1$u pid=%4$d uid=%5$d\n"
		 "amdclean_release: node=renderD%1$u pid=%2$d uid=%3$d\n"
		 "amdclean_clean: node=renderD%1$u error=0 us=",
		 FIRST->minor, holder.pid, ALICE, next.pid, BOB);
	EXPECT_NE(NULL, strstr(traced, expected)) TH_LOG("%s", traced);
}

SCENE(root_cleans_now)
{
	long long cleans = counter(FIRST, "cleans");

	ASSERT_EQ(0, trigger(FIRST, "clean"));
	ASSERT_REACHES(FIRST, "clean");
	EXPECT_EQ(cleans + 1, counter(FIRST, "cleans"));
	EXPECT_LT(0, counter(FIRST, "clean_us"));
	EXPECT_LE(FIRST->xccs, counter(FIRST, "clean_jobs"));
	EXPECT_EQ(-EINVAL, write_text("now", MODULE_DIR "/renderD%u/clean", FIRST->minor));
}
