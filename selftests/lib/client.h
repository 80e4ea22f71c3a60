/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A GPU program that knows nothing of amdclean, through each of the driver's interfaces. */
#ifndef CLIENT_H
#define CLIENT_H

#include <err.h>
#include <linux/kfd_ioctl.h>
#include <stddef.h>

#include "host.h"

typedef uint32_t u32;

#define GROUP_THREADS 256
#define LDS_BYTES     65536

#define MUST(call)                                                    \
	do {                                                          \
		long must_be_zero = (call);                           \
                                                                      \
		if (must_be_zero)                                     \
			errx(1, "%s: %ld (%m)", #call, must_be_zero); \
	} while (0)

enum action {
	WRITE,
	READ,
	WRITE_AND_SPIN
};

/* What READ finds the pattern in, as bits. Each thread counts them in this order. */
enum {
	IN_LDS = 1,
	IN_VGPRS = 2,
	IN_AGPRS = 4,
	IN_SGPRS = 8,
	IN_ALL = 15,
	FILES = 4
};

struct latch {
	volatile uint32_t spinning;
	volatile uint32_t released;
};

struct kernel_args {
	uint64_t counts;
	uint64_t latch;
	uint32_t action;
	uint32_t pattern;
};

/* Memory that the CPU and the GPU share. */
struct workspace {
	uint32_t packets[256];
	uint32_t code[1024];
	struct kernel_args args;
	struct latch latch;
	uint32_t counts[][GROUP_THREADS][FILES] __attribute__((aligned(16)));
};

/**
 * struct api - one way onto a partition. A process may use each, on several partitions.
 * @name: for people
 * @open: does all that comes before the gate
 * @enter: passes the gate, and returns 0 or the driver's negative errno
 * @run: after @enter, the kernel of residue.s. WRITE_AND_SPIN returns once it spins; READ returns
 *	 the files that have the pattern. NULL if the interface only makes a queue.
 */
struct api {
	const char *name;
	void (*open)(const struct partition *partition);
	int (*enter)(const struct partition *partition);
	int (*run)(const struct partition *partition, enum action action);
};

/* ROCr reports each refusal as "out of resources", which becomes -ENOSPC here. */
extern const struct api rocr_api, drm_api, kfd_api;

/* Choose it before the clients are forked. */
extern uint32_t pattern;
size_t workspace_bytes(const struct partition *partition);
int files_found(const struct workspace *workspace, const struct partition *partition);
void await_spinning(const struct latch *latch);

/* A latch that outlives the libdrm clients forked after this call, so that their jobs can too. */
struct latch *drm_share_latch(const struct partition *partition);
/* Makes libdrm open @path in place of the partition's render node. */
void drm_open_as(const struct partition *partition, const char *path);
int drm_fd(const struct partition *partition);
/* Queues one job of NOPs on the kept context, or one that the driver rejects. */
int drm_submit_nop(const struct partition *partition, bool valid);
/* Runs a job that the driver accepts, and fails when its turn comes. Returns its error. */
int drm_submit_doomed(const struct partition *partition);
/* Submits a job whose list of one chunk is at @list. */
int drm_submit_chunks(const struct partition *partition, const void *list);
void drm_finish(const struct partition *partition);
void drm_close(const struct partition *partition);

/* What kfd_api would create its queue with, once it has opened @partition. */
struct kfd_ioctl_create_queue_args kfd_queue_args(const struct partition *partition);
/* Opens /dev/kfd if need be. Returns 0 or a negative errno. */
int kfd_call(unsigned long request, void *args);

#endif
