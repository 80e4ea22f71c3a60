// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A checkpoint's restore, which names its GPUs as it likes. */
#include "lib/scene.h"

/* KFD's own ids have 16 bits. */
#define RENAMED (1 << 20)

PLAIN_FIXTURE(module);

/* An empty checkpoint, which the driver rejects once the gate has let it by. */
static int restoring(const struct role *role, long operation)
{
	struct kfd_ioctl_criu_args args = { .op = operation };

	return kfd_call(AMDKFD_IOC_CRIU_OP, &args);
}

SCENE(restore_takes_every_partition)
{
	struct partition *last = &partitions[partition_count - 1];
	struct actor holder = inside(alice(&drm_api, .partition = partition_count - 1));
	struct actor criu = cast((struct role){});

	EXPECT_EQ(-EBUSY, act(&criu, restoring, KFD_CRIU_OP_RESTORE));
	EXPECT_EQ(last == FIRST, counter(FIRST, "holders"));
	EXPECT_NE(-EBUSY, act(&criu, restoring, KFD_CRIU_OP_UNPAUSE));

	dismiss(&holder);
	EXPECT_EQ(-EINVAL, act(&criu, restoring, KFD_CRIU_OP_RESTORE));
	for (int i = 0; i < partition_count; i++)
		EXPECT_EQ(criu.pid, counter(&partitions[i], "holder_pid"));
}

/* A whole checkpoint, of a process that knew each GPU by another id. It has no buffers. */
static int restoring_renamed(const struct role *role, long unused)
{
	struct kfd_criu_device_bucket devices[MAX_PARTITIONS];
	const uint64_t private[1 + MAX_PARTITIONS] = { 1 /* KFD's version of the format */ };
	struct kfd_ioctl_criu_args args = {
		.devices = (uintptr_t)devices,
		.priv_data = (uintptr_t)private,
		.priv_data_size = (1 + partition_count) * sizeof(*private),
		.num_devices = partition_count,
		.op = KFD_CRIU_OP_RESTORE,
	};

	for (int i = 0; i < partition_count; i++) {
		devices[i] = (struct kfd_criu_device_bucket){
			.user_gpu_id = partitions[i].gpu_id | RENAMED,
			.actual_gpu_id = partitions[i].gpu_id,
			.drm_fd = open(partitions[i].node, O_RDWR),
		};
		partitions[i].gpu_id |= RENAMED;
	}
	return kfd_call(AMDKFD_IOC_CRIU_OP, &args);
}

SCENE(restored_process_keeps_its_names)
{
	struct actor criu = cast((struct role){ .api = &kfd_api });
	long long cleans = counter(FIRST, "cleans");

	ASSERT_EQ(0, act(&criu, restoring_renamed, 0));
	ASSERT_EQ(0, act(&criu, becoming, ALICE));
	ASSERT_EQ(0, act(&criu, opening, 0));
	EXPECT_EQ(0, act(&criu, entering, 0));
	EXPECT_EQ(-EBUSY, visit(bob(&drm_api)));
	dismiss(&criu);
	ASSERT_REACHES(FIRST, "clean");
	EXPECT_EQ(cleans + 1, counter(FIRST, "cleans"));
}

/* Both are root until CRIU has finished, and may then be two users. */
SCENE(restore_shares_with_nobody)
{
	struct actor first = cast((struct role){}), second = cast((struct role){});
	struct actor root = inside((struct role){ .api = &drm_api });

	EXPECT_EQ(-EBUSY, act(&first, restoring, KFD_CRIU_OP_RESTORE));
	dismiss(&root);
	ASSERT_EQ(0, act(&first, restoring_renamed, 0));
	EXPECT_EQ(-EBUSY, act(&second, restoring_renamed, 0));
}

/* A restore that was refused half way leaves the process no wider rights. */
DISRUPTIVE_SCENE(refused_restore_gains_nothing)
{
	struct actor criu;

	switch_to("CPX");
	inside(alice(&drm_api, .partition = 1));
	criu = inside((struct role){ .api = &kfd_api });
	ASSERT_EQ(0, act(&criu, opening, 1));
	EXPECT_EQ(-EBUSY, act(&criu, restoring, KFD_CRIU_OP_RESTORE));
	EXPECT_EQ(-EBUSY, act(&criu, entering, 1));
}
