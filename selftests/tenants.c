// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What each kind of tenant makes of two processes, and what audit mode does instead. */
#include <sys/stat.h>

#include "lib/scene.h"

#define BY_CGROUP  "mode=enforce tenant=cgroup cgroup_depth=2"
#define BY_PROCESS "mode=enforce tenant=process cgroup_depth=3"
#define AUDIT	   "mode=audit tenant=user cgroup_depth=3"

#define NODE "/sys/fs/cgroup/amdclean-selftest"

static const char *const cgroups[] = {
	NODE, NODE "/job1", NODE "/job2", NODE "/job1/container1", NODE "/job1/container2",
};

FIXTURE(module){};

FIXTURE_SETUP(module)
{
	for (size_t i = 0; i < ARRAY_SIZE(cgroups); i++)
		mkdir(cgroups[i], 0755);
}

/* In the parent, when the actors have been told to die. */
FIXTURE_TEARDOWN_PARENT(module)
{
	for (int i = ARRAY_SIZE(cgroups) - 1; i >= 0; i--)
		while (rmdir(cgroups[i]) && errno == EBUSY)
			usleep(10000);
}

enum {
	SAME_JOB,
	OTHER_JOB,
	SAME_POD,
	OTHER_USER_IN_POD,
	OTHER_USER,
	NEIGHBOURS
};

/* Returns a bit for each neighbour that gets in beside a process of Alice's. */
static int neighbours_admitted(void)
{
	const struct role roles[NEIGHBOURS] = {
		[SAME_JOB] = alice(&drm_api, .cgroup = NODE "/job1/container1"),
		[OTHER_JOB] = alice(&drm_api, .cgroup = NODE "/job2"),
		[SAME_POD] = alice(&drm_api, .cgroup = NODE "/job1/container2",
				   .own_pid_namespace = true),
		[OTHER_USER_IN_POD] = bob(&drm_api, .cgroup = NODE "/job1/container2"),
		[OTHER_USER] = bob(&drm_api, .cgroup = NODE "/job2"),
	};
	struct actor holder = inside(alice(&kfd_api, .cgroup = NODE "/job1/container1"));
	struct actor neighbours[NEIGHBOURS];
	int admitted = 0;

	for (int i = 0; i < NEIGHBOURS; i++) {
		neighbours[i] = at_gate(roles[i]);
		begin(&neighbours[i], entering, 0);
	}
	for (int i = 0; i < NEIGHBOURS; i++) {
		int error = answer(&neighbours[i]);

		MUST(error && error != -EBUSY);
		admitted |= !error << i;
	}
	dismiss(&holder);
	return admitted;
}

/* The last partition is another GPU's, if the host has several. */
static bool one_process_holds_first_and_last(void)
{
	struct actor wide = inside(alice(&kfd_api, .cgroup = NODE "/job2"));
	int last = partition_count - 1;
	bool holds;

	MUST(last && (act(&wide, opening, last) || act(&wide, entering, last)));
	holds = counter(FIRST, "holder_pid") == wide.pid &&
		counter(&partitions[last], "holder_pid") == wide.pid &&
		visit(bob(&drm_api, .partition = last)) == -EBUSY;
	dismiss(&wide);
	return holds && reaches(FIRST, "clean") && reaches(&partitions[last], "clean");
}

SCENE(user_is_an_account_in_a_pid_namespace)
{
	EXPECT_TRUE(one_process_holds_first_and_last());
	EXPECT_EQ(1 << SAME_JOB | 1 << OTHER_JOB, neighbours_admitted());
}

SCENE_WITH(cgroup_is_a_job_or_pod, BY_CGROUP, false)
{
	EXPECT_TRUE(one_process_holds_first_and_last());
	EXPECT_EQ(1 << SAME_JOB | 1 << SAME_POD | 1 << OTHER_USER_IN_POD, neighbours_admitted());
}

SCENE_WITH(users_above_that_depth_stay_apart, BY_CGROUP, false)
{
	inside(alice(&drm_api, .cgroup = NODE));
	EXPECT_EQ(0, visit(alice(&drm_api, .cgroup = NODE)));
	EXPECT_EQ(-EBUSY, visit(bob(&drm_api, .cgroup = NODE)));
}

static int entering_through_kfd(const struct role *role, long unused)
{
	kfd_api.open(FIRST);
	return kfd_api.enter(FIRST);
}

SCENE_WITH(process_is_alone, BY_PROCESS, false)
{
	struct actor both;

	EXPECT_TRUE(one_process_holds_first_and_last());
	EXPECT_EQ(0, neighbours_admitted());
	both = inside(bob(&drm_api));
	EXPECT_EQ(0, act(&both, entering_through_kfd, 0));
}

SCENE_WITH(audit_counts_and_admits, AUDIT, false)
{
	long long refusals = counter(FIRST, "refusals");
	int log = watch_log();

	EXPECT_EQ((1 << NEIGHBOURS) - 1, neighbours_admitted());
	EXPECT_LE(refusals + 3, counter(FIRST, "refusals"));
	EXPECT_LE(3, count_log_lines(log, "would refuse"));
}

SCENE_WITH(audit_cleans_but_makes_nobody_wait, AUDIT, false)
{
	struct actor holder = inside(alice(&kfd_api)), next = at_gate(bob(&drm_api));
	long long cleans = counter(FIRST, "cleans"), unproven = counter(FIRST, "unproven");

	/* A child keeps KFD from letting go, so there can be no clean yet. */
	ASSERT_LT(0, act(&holder, handing_down, 0));
	waitpid(holder.pid, NULL, 0);
	EXPECT_EQ(0, act(&next, entering, 0));
	EXPECT_EQ(unproven + 1, counter(FIRST, "unproven"));

	dismiss(&holder);
	dismiss(&next);
	ASSERT_REACHES(FIRST, "clean");
	EXPECT_EQ(cleans + 1, counter(FIRST, "cleans"));
}

SCENE_WITH(bad_parameters_are_refused, UNLOADED, true)
{
	EXPECT_NE(0, load_module("mode=lenient 2> /dev/null"));
	EXPECT_NE(0, load_module("tenant=group 2> /dev/null"));
	EXPECT_NE(0, load_module("cgroup_depth=0 2> /dev/null"));
	EXPECT_FALSE(module_loaded());
}
