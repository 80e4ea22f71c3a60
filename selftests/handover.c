// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Does the next user's program read what the last one's left? Not with the module. */
#include "lib/scene.h"

PLAIN_FIXTURE(handover);

FIXTURE_VARIANT(handover)
{
	const struct api *writer;
	const struct api *reader;
	bool killed;
	bool guarded;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(handover, unguarded_rocr_rocr) { &rocr_api, &rocr_api, false, false };
FIXTURE_VARIANT_ADD(handover, unguarded_rocr_drm) { &rocr_api, &drm_api, false, false };
FIXTURE_VARIANT_ADD(handover, unguarded_drm_rocr) { &drm_api, &rocr_api, false, false };
FIXTURE_VARIANT_ADD(handover, unguarded_drm_drm) { &drm_api, &drm_api, false, false };
FIXTURE_VARIANT_ADD(handover, unguarded_rocr_killed) { &rocr_api, &rocr_api, true, false };
FIXTURE_VARIANT_ADD(handover, unguarded_drm_killed) { &drm_api, &drm_api, true, false };
FIXTURE_VARIANT_ADD(handover, guarded_rocr_rocr) { &rocr_api, &rocr_api, false, true };
FIXTURE_VARIANT_ADD(handover, guarded_rocr_drm) { &rocr_api, &drm_api, false, true };
FIXTURE_VARIANT_ADD(handover, guarded_drm_rocr) { &drm_api, &rocr_api, false, true };
FIXTURE_VARIANT_ADD(handover, guarded_drm_drm) { &drm_api, &drm_api, false, true };
FIXTURE_VARIANT_ADD(handover, guarded_rocr_killed) { &rocr_api, &rocr_api, true, true };
FIXTURE_VARIANT_ADD(handover, guarded_drm_killed) { &drm_api, &drm_api, true, true };
/* clang-format on */

/* The last partition, so that in CPX this is not the PCI device's own node. */
TEST_F_TIMEOUT(handover, next_user, TIMEOUT)
{
	struct actor writer, reader;
	struct latch *latch;
	int last;

	if (!set_scene(_metadata, variant->guarded ? DEFAULTS : UNLOADED, false))
		return;
	last = partition_count - 1;
	latch = drm_share_latch(&partitions[last]);
	reader = cast(bob(variant->reader, .partition = last));
	begin(&reader, opening, 0);
	writer = inside(alice(variant->writer, .partition = last));
	ASSERT_EQ(0, answer(&reader));

	ASSERT_EQ(0, act(&writer, running, variant->killed ? WRITE_AND_SPIN : WRITE));
	if (variant->killed) {
		/* KFD ends a dead process's waves, but a libdrm job runs on. */
		kill(writer.pid, SIGKILL);
		has_answered(&writer, 0.2);
		latch->released = true;
	}
	dismiss(&writer);
	/* With the module, the reader must be held back without our help. */
	if (!variant->guarded)
		await_kfd_exit(writer.pid);

	ASSERT_EQ(0, act(&reader, entering, 0));
	EXPECT_EQ(variant->guarded ? 0 : IN_ALL, act(&reader, running, READ));
	dismiss(&reader);
}
