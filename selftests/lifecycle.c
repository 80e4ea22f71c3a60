// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Loading and unloading beside jobs, and a GPU that changes under the module. */
#include <linux/userfaultfd.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "lib/scene.h"

PLAIN_FIXTURE(module);

/* The mark of a working gate and cleaner. */
static bool hands_over_clean(int partition)
{
	struct actor writer = inside(alice(&drm_api, .partition = partition)), reader;
	int found;

	MUST(act(&writer, running, WRITE));
	dismiss(&writer);
	reader = inside(bob(&drm_api, .partition = partition));
	found = act(&reader, running, READ);
	dismiss(&reader);
	return !found && reaches(&partitions[partition], "clean");
}

SCENE_WITH(load_adopts_running_queues, UNLOADED, true)
{
	struct actor earlier = inside(alice(&kfd_api));

	ASSERT_EQ(0, load_module(DEFAULTS));
	EXPECT_STREQ("held", state(FIRST));
	EXPECT_EQ(earlier.pid, counter(FIRST, "holder_pid"));
	EXPECT_EQ(0, counter(FIRST, "cleans"));
	EXPECT_NE(NULL, strstr(reason(FIRST), "before its first clean"));
	EXPECT_EQ(0, visit(alice(&drm_api)));
	EXPECT_EQ(-EBUSY, visit(bob(&drm_api)));

	dismiss(&earlier);
	ASSERT_REACHES(FIRST, "clean");
	EXPECT_EQ(1, counter(FIRST, "cleans"));
}

static int creating_copy_queue(const struct role *role, long unused)
{
	struct kfd_ioctl_create_queue_args args = kfd_queue_args(FIRST);

	args.queue_type = KFD_IOC_QUEUE_TYPE_SDMA;
	return kfd_call(AMDKFD_IOC_CREATE_QUEUE, &args);
}

SCENE_WITH(load_adopts_no_copy_queue, UNLOADED, true)
{
	struct actor copier = at_gate(alice(&kfd_api));

	ASSERT_EQ(0, act(&copier, creating_copy_queue, 0));
	ASSERT_EQ(0, load_module(DEFAULTS));
	EXPECT_STREQ("clean", state(FIRST));
}

static int loading(const struct role *role, long unused)
{
	return load_module(DEFAULTS);
}

SCENE_WITH(load_waits_for_running_jobs, UNLOADED, true)
{
	struct latch *latch = drm_share_latch(FIRST);
	struct actor earlier = inside(alice(&drm_api)), root = cast((struct role){}), next;

	ASSERT_EQ(0, act(&earlier, running, WRITE_AND_SPIN));
	begin(&root, loading, 0);
	while (!*state(FIRST) && !has_answered(&root, 0.02))
		continue;
	EXPECT_FALSE(has_answered(&root, 0.3));
	EXPECT_STREQ("draining", state(FIRST));
	latch->released = true;
	ASSERT_EQ(0, answer(&root));

	/* The file is still open, and no longer gives any right. */
	next = inside(bob(&drm_api));
	EXPECT_EQ(0, act(&next, running, READ));
	EXPECT_EQ(-EBUSY, act(&earlier, entering, 0));
}

DISRUPTIVE_SCENE(unload_loses_no_job)
{
	struct actor verifier = at_gate((struct role){ .api = &drm_api });
	struct actor waiter = at_gate(bob(&kfd_api));

	ASSERT_EQ(0, act(&verifier, triggering, (long)"reserve"));
	ASSERT_EQ(0, act(&verifier, entering, 0));
	begin(&waiter, entering, 0);
	EXPECT_FALSE(has_answered(&waiter, 0.2));
	EXPECT_NE(0, shell("rmmod amdgpu 2> /dev/null"));

	unload_module();
	EXPECT_EQ(0, answer(&waiter));
	EXPECT_EQ(0, act(&verifier, entering, 0));
}

static int unloading(const struct role *role, long unused)
{
	unload_module();
	return 0;
}

/* The driver reads a job's chunks from a page that never comes. */
static int stalling(const struct role *role, long unused)
{
	long bytes = getpagesize();
	void *page = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE | MAP_ANON, -1, 0);
	struct uffdio_register range = { .range = { (uintptr_t)page, bytes },
					 .mode = UFFDIO_REGISTER_MODE_MISSING };
	struct uffdio_api api = { .api = UFFD_API };
	int faults = syscall(SYS_userfaultfd, 0);

	MUST(ioctl(faults, UFFDIO_API, &api) || ioctl(faults, UFFDIO_REGISTER, &range));
	return drm_submit_chunks(FIRST, page);
}

DISRUPTIVE_SCENE(unload_waits_for_a_stalled_call)
{
	struct actor job = at_gate((struct role){ .api = &drm_api }), root = cast((struct role){});
	int log = watch_log();

	begin(&job, stalling, 0);
	ASSERT_REACHES(FIRST, "held");
	begin(&root, unloading, 0);
	while (!count_log_lines(log, "unloading waits"))
		ASSERT_FALSE(has_answered(&root, 0.1));
	kill_actor(&job);
	EXPECT_EQ(0, answer(&root));
}

static void hide_node(const struct partition *partition, bool hide)
{
	char hidden[48];

	sprintf(hidden, "%s.hidden", partition->node);
	MUST(hide ? rename(partition->node, hidden) : rename(hidden, partition->node));
}

/* Any write to the mode makes the module open the node anew, and that is made to fail. */
DISRUPTIVE_SCENE(no_proof_keeps_it_shut)
{
	struct actor jobs[] = { at_gate(alice(&drm_api)), at_gate(alice(&kfd_api)) };
	long long failures = counter(FIRST, "failures");
	int log = watch_log();
	bool shut;

	hide_node(FIRST, true);
	set_gpu(PARTITION_MODE, "none");
	shut = reaches(FIRST, "shut");
	hide_node(FIRST, false);

	ASSERT_TRUE(shut);
	EXPECT_NE(NULL, strstr(reason(FIRST), "render node is missing"));
	EXPECT_EQ(1, count_log_lines(log, "renderD%u is shut: the render node", FIRST->minor));
	EXPECT_EQ(failures + 1, counter(FIRST, "failures"));
	EXPECT_EQ(-EIO, act(&jobs[0], entering, 0));
	EXPECT_EQ(-EIO, act(&jobs[1], entering, 0));

	ASSERT_EQ(0, trigger(FIRST, "clean"));
	EXPECT_EQ(0, act(&jobs[0], entering, 0));
	EXPECT_STREQ("", reason(FIRST));
}

DISRUPTIVE_SCENE(reset_needs_no_help)
{
	ASSERT_EQ(0,
		  shell("cat /sys/kernel/debug/dri/%s/amdgpu_gpu_recover > /dev/null", FIRST->pci));
	EXPECT_TRUE(hands_over_clean(0));
}

DISRUPTIVE_SCENE(switch_waits_for_the_holder)
{
	const char *other = FIRST->xccs > 1 ? "CPX" : "SPX";
	struct actor holder = inside(alice(&drm_api)), idle = at_gate(bob(&drm_api));

	EXPECT_EQ(-EBUSY, set_gpu(PARTITION_MODE, other));
	EXPECT_EQ(0, act(&holder, entering, 0));
	dismiss(&holder);
	ASSERT_EQ(0, set_gpu(PARTITION_MODE, other));

	for (int i = 0; i < partition_count; i++)
		ASSERT_REACHES(&partitions[i], "clean");
	EXPECT_EQ(0, shell("test $(ls " MODULE_DIR " | wc -l) = %d", partition_count));
	EXPECT_EQ(-EACCES, act(&idle, entering, 0));
	EXPECT_TRUE(hands_over_clean(partition_count - 1));
}

DISRUPTIVE_SCENE(partitions_are_independent)
{
	struct actor wide, stuck, waiter;

	switch_to("CPX");
	wide = inside(alice(&kfd_api));
	ASSERT_EQ(0, act(&wide, opening, 1));
	ASSERT_EQ(0, act(&wide, entering, 1));
	EXPECT_EQ(wide.pid, counter(&partitions[0], "holder_pid"));
	EXPECT_EQ(wide.pid, counter(&partitions[1], "holder_pid"));

	/* One partition drains for as long as we like, with a job waiting for it. */
	stuck = inside(alice(&kfd_api, .partition = 2));
	ASSERT_LT(0, act(&stuck, handing_down, 0));
	waiter = at_gate(bob(&drm_api, .partition = 2));
	begin(&waiter, entering, 0);
	EXPECT_TRUE(hands_over_clean(3));
	EXPECT_EQ(0, visit(bob(&rocr_api, .partition = 3)));

	dismiss(&wide);
	ASSERT_REACHES(&partitions[0], "clean");
	ASSERT_REACHES(&partitions[1], "clean");
	EXPECT_FALSE(has_answered(&waiter, 0));
	dismiss(&stuck);
	EXPECT_EQ(0, answer(&waiter));
}

/* The first partition's value, then the others'. */
static int isolate(char first, char others)
{
	char values[32];

	snprintf(values, sizeof(values), "%s", gpu_setting("enforce_isolation"));
	for (size_t i = 0; i < strlen(values); i += 2)
		values[i] = i ? others : first;
	return set_gpu("enforce_isolation", values);
}

DISRUPTIVE_SCENE(isolation_takes_over)
{
	struct actor tenants[2];

	if (!*gpu_setting("enforce_isolation"))
		SKIP(return, "amdgpu has no enforce_isolation");
	ASSERT_EQ(0, isolate('1', '1'));
	EXPECT_STREQ("isolated", state(FIRST));
	tenants[0] = inside(alice(&kfd_api));
	tenants[1] = inside(bob(&kfd_api));
	EXPECT_EQ(-EACCES, visit(alice(&drm_api)));
	EXPECT_EQ(-EBUSY, isolate('0', '0'));
	dismiss(&tenants[0]);
	dismiss(&tenants[1]);
	EXPECT_EQ(-EOPNOTSUPP, trigger(FIRST, "clean"));
	EXPECT_EQ(0, counter(FIRST, "cleans"));

	/* Newer drivers have modes that do not clean. Older ones cannot isolate only a part. */
	if (!isolate('2', '2') || (partition_count > 1 && !isolate('0', '1'))) {
		EXPECT_STREQ("shut", state(FIRST));
		EXPECT_EQ(-EIO, visit(alice(&kfd_api)));
	}
	ASSERT_EQ(0, isolate('0', '0'));
	EXPECT_TRUE(hands_over_clean(0));
}
