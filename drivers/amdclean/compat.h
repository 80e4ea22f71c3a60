/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What differs between kernels. Kbuild probes the headers for each HAVE_ name. */
#ifndef AMDCLEAN_COMPAT_H
#define AMDCLEAN_COMPAT_H

#include <linux/dma-resv.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/fs_struct.h>
#include <linux/ftrace.h>

#ifndef HAVE_FTRACE_REGS
#define ftrace_regs	      pt_regs
#define ftrace_get_regs(regs) (regs)
#endif

/* Newer kernels give a hook the arguments without the cost of saving every register. */
#ifdef ftrace_regs_get_argument
#define FTRACE_ARGUMENTS 0
#else
#define FTRACE_ARGUMENTS		  FTRACE_OPS_FL_SAVE_REGS
#define ftrace_regs_get_argument(regs, n) regs_get_kernel_argument(ftrace_get_regs(regs), n)
#define ftrace_regs_set_instruction_pointer(regs, ip) \
	instruction_pointer_set(ftrace_get_regs(regs), ip)
#endif

#ifndef HAVE_FTRACE_FREE_FILTER
#define ftrace_free_filter(ops) ftrace_set_filter(ops, NULL, 0, true)
#endif

#ifdef HAVE_DMA_RESV_RCU
#define dma_resv_get_fences dma_resv_get_fences_rcu
#endif

/* Jobs only: a wait for KFD's eviction fence, which is bookkeeping, would start an eviction. */
#ifdef HAVE_DMA_RESV_USAGE
#define JOB_FENCES DMA_RESV_USAGE_READ
#else
#define JOB_FENCES true
#endif

/* Only the shared fences, since no job's fence replaces the exclusive one. */
#ifndef dma_resv_for_each_fence
struct dma_resv_iter {
	struct dma_resv_list *list;
	u32 index;
};

static inline struct dma_fence *next_shared_fence(struct dma_resv_iter *cursor)
{
	struct dma_resv_list *list = cursor->list;

	return list && cursor->index < list->shared_count ?
		       rcu_dereference_raw(list->shared[cursor->index++]) :
		       NULL;
}

#define dma_resv_for_each_fence(cursor, resv, all, each)                               \
	for (*(cursor) = (struct dma_resv_iter){ rcu_dereference_raw((resv)->fence) }; \
	     ((each) = next_shared_fence(cursor));)
#endif

/* At first, NULL in place of a pointer for the exclusive fence asked for them all. */
typedef int get_fences_at_first(struct dma_resv *, struct dma_fence **, unsigned int *,
				struct dma_fence ***);
#define get_job_fences(resv, count, fences)                                                       \
	dma_resv_get_fences(                                                                      \
		resv,                                                                             \
		_Generic(&dma_resv_get_fences, get_fences_at_first *: NULL, default: JOB_FENCES), \
		count, fences)

#ifndef HAVE_FPUT_SYNC
#define __fput_sync fput
#endif

/* Where this is missing, kernel threads see init's root all the time. */
#ifndef scoped_with_init_fs
#define scoped_with_init_fs()
#endif

/* A directory actor returned zero to go on, before it came to return true. */
typedef typeof(((filldir_t)NULL)(NULL, NULL, 0, 0, 0, 0)) filldir_result_t;
#define FILLDIR_CONTINUE __same_type((filldir_result_t)0, (bool)0)

#endif
