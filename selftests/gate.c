// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Every way to start waves passes the gate. */
#include <amdgpu_drm.h>
#include <linux/bpf.h>
#include <pthread.h>
#include <sched.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <xf86drm.h>

#include "lib/scene.h"

#define FENCED	 "/sys/fs/cgroup/amdclean-selftest-fenced"
#define THREADS	 8
#define ATTEMPTS 200

/* Newer than the headers may be. */
#define USER_QUEUE_COMMAND 0x16
#define USER_QUEUE_CREATE  1

PLAIN_FIXTURE(module);

/* Makes FENCED a cgroup that may use every device but the one with @minor. */
static void fence_off(unsigned int minor)
{
	const struct bpf_insn program[] = {
		{ BPF_LDX | BPF_MEM | BPF_W, 2, 1, offsetof(struct bpf_cgroup_dev_ctx, minor), 0 },
		{ BPF_ALU64 | BPF_MOV | BPF_K, 0, 0, 0, 0 },
		{ BPF_JMP | BPF_JEQ | BPF_K, 2, 0, 1, minor },
		{ BPF_ALU64 | BPF_MOV | BPF_K, 0, 0, 0, 1 },
		{ BPF_JMP | BPF_EXIT, 0, 0, 0, 0 },
	};
	union bpf_attr load = {}, attach = {};

	load.prog_type = BPF_PROG_TYPE_CGROUP_DEVICE;
	load.insns = (uintptr_t)program;
	load.insn_cnt = ARRAY_SIZE(program);
	load.license = (uintptr_t)"GPL";
	mkdir(FENCED, 0755);
	attach.attach_type = BPF_CGROUP_DEVICE;
	attach.target_fd = open(FENCED, O_RDONLY);
	attach.attach_bpf_fd = syscall(SYS_bpf, BPF_PROG_LOAD, &load, sizeof(load));
	MUST(syscall(SYS_bpf, BPF_PROG_ATTACH, &attach, sizeof(attach)));
}

/* They opened the nodes first, so the driver itself would let them through. */
SCENE(device_cgroup_denies)
{
	struct actor actors[] = { at_gate(alice(&drm_api)), at_gate(alice(&kfd_api)) };
	long long claims = counter(FIRST, "claims");
	char pid[16];

	fence_off(FIRST->minor);
	for (int i = 0; i < 2; i++) {
		sprintf(pid, "%d", actors[i].pid);
		ASSERT_EQ(0, write_text(pid, FENCED "/cgroup.procs"));
		EXPECT_EQ(-EPERM, act(&actors[i], entering, 0));
		dismiss(&actors[i]);
	}
	EXPECT_EQ(claims, counter(FIRST, "claims"));
	rmdir(FENCED);
}

static const char *primary_node(void)
{
	static char path[32];
	int card = 0;

	while (!*read_text("/sys/bus/pci/devices/%s/drm/card%d/dev", FIRST->pci, card))
		MUST(++card == 256);
	sprintf(path, "/dev/dri/card%d", card);
	return path;
}

static int opening_primary_node(const struct role *role, long unused)
{
	drm_open_as(FIRST, primary_node());
	return 0;
}

SCENE(primary_node_is_refused)
{
	struct actor root = cast((struct role){ .api = &drm_api });
	long long refusals = counter(FIRST, "refusals");

	ASSERT_EQ(0, act(&root, opening_primary_node, 0));
	EXPECT_EQ(-EACCES, act(&root, entering, 0));
	EXPECT_EQ(refusals + 1, counter(FIRST, "refusals"));
}

/* The first to open a primary node is its master, and needs no other privilege. */
static int overriding_priority(const struct role *role, long unused)
{
	union drm_amdgpu_sched args = {
		.in = { .op = AMDGPU_SCHED_OP_PROCESS_PRIORITY_OVERRIDE, .fd = drm_fd(FIRST) },
	};

	return drmCommandWrite(open(primary_node(), O_RDWR), DRM_AMDGPU_SCHED, &args, sizeof(args));
}

/* It would spread the holder's jobs over the rings of every partition. */
SCENE(priority_override_is_refused)
{
	struct actor holder = inside((struct role){ .api = &drm_api });
	long long refusals = counter(FIRST, "refusals");

	EXPECT_EQ(-EACCES, act(&holder, overriding_priority, 0));
	EXPECT_EQ(refusals + 1, counter(FIRST, "refusals"));
}

static int creating_user_queue(const struct role *role, long unused)
{
	uint32_t create[18] = { USER_QUEUE_CREATE };

	return drmCommandWriteRead(drm_fd(FIRST), USER_QUEUE_COMMAND, create, sizeof(create));
}

SCENE(user_queue_is_refused)
{
	struct actor actor = at_gate(alice(&drm_api));
	bool offered = !shell("grep -qw amdgpu_userq_ioctl /proc/kallsyms");

	EXPECT_EQ(offered ? -EACCES : -EINVAL, act(&actor, creating_user_queue, 0));
}

static struct kfd_ioctl_create_queue_args contested;

static void *changing_queue_type(void *unused)
{
	for (volatile uint32_t *type = &contested.queue_type;; sched_yield())
		*type = *type == KFD_IOC_QUEUE_TYPE_SDMA ? KFD_IOC_QUEUE_TYPE_COMPUTE :
							   KFD_IOC_QUEUE_TYPE_SDMA;
	return NULL;
}

/* Copy queues start no waves, and pass. Returns how many did, or -1 if a compute queue did. */
static int creating_ambiguous_queues(const struct role *role, long unused)
{
	pthread_t thread;
	int passed = 0;

	contested = kfd_queue_args(FIRST);
	MUST(pthread_create(&thread, NULL, changing_queue_type, NULL));
	for (int i = 0; i < ATTEMPTS / 4; i++) {
		struct kfd_ioctl_destroy_queue_args destroy = {};

		usleep(1000);
		if (kfd_call(AMDKFD_IOC_CREATE_QUEUE, &contested))
			continue;
		destroy.queue_id = contested.queue_id;
		if (strcmp("1", read_text("/sys/class/kfd/kfd/proc/%d/queues/%u/type", getpid(),
					  destroy.queue_id)))
			return -1;
		MUST(kfd_call(AMDKFD_IOC_DESTROY_QUEUE, &destroy));
		passed++;
	}
	return passed;
}

static void *submitting_often(void *admitted)
{
	for (int i = 0; i < ATTEMPTS; i++)
		if (drm_submit_nop(FIRST, true) != -EBUSY)
			*(bool *)admitted = true;
	return NULL;
}

/* As the root of a user namespace of its own. Returns whether any job got past. */
static int storming(const struct role *role, long unused)
{
	pthread_t threads[THREADS];
	bool admitted = false;

	MUST(unshare(CLONE_NEWUSER | CLONE_NEWCGROUP) && errno != EPERM);
	for (int i = 0; i < THREADS; i++)
		MUST(pthread_create(&threads[i], NULL, submitting_often, &admitted));
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	return admitted;
}

SCENE(races_neither_pass_nor_flood_the_log)
{
	struct actor by_queue = at_gate(bob(&kfd_api)), by_job = at_gate(bob(&drm_api));
	long long refusals = counter(FIRST, "refusals");
	int log = watch_log();

	inside(alice(&drm_api));
	begin(&by_queue, creating_ambiguous_queues, 0);
	EXPECT_EQ(false, act(&by_job, storming, 0));
	EXPECT_LT(0, answer(&by_queue));

	EXPECT_EQ(1, counter(FIRST, "holders"));
	EXPECT_LE(refusals + THREADS * ATTEMPTS, counter(FIRST, "refusals"));
	EXPECT_GE(20, count_log_lines(log, "amdclean"));
}

static int naming_gpu(const struct role *role, long gpu_id)
{
	struct kfd_ioctl_create_queue_args args = kfd_queue_args(FIRST);

	args.gpu_id = gpu_id;
	return kfd_call(AMDKFD_IOC_CREATE_QUEUE, &args);
}

SCENE(unknown_gpu_is_invalid)
{
	struct actor actor = at_gate(alice(&kfd_api));

	EXPECT_EQ(-EINVAL, act(&actor, naming_gpu, 0));
	EXPECT_EQ(-EINVAL, act(&actor, naming_gpu, FIRST->gpu_id | 1 << 20));
	EXPECT_STREQ("clean", state(FIRST));
}

DISRUPTIVE_SCENE(ftrace_cannot_be_switched_off)
{
	int error = write_text("0", "/proc/sys/kernel/ftrace_enabled");

	write_text("1", "/proc/sys/kernel/ftrace_enabled");
	EXPECT_NE(0, error);
}
