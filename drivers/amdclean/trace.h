/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM amdclean

#if !defined(AMDCLEAN_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define AMDCLEAN_TRACE_H

#include <linux/tracepoint.h>

/* clang-format off */
DECLARE_EVENT_CLASS(amdclean_process,
	TP_PROTO(u32 minor, pid_t pid, uid_t uid),
	TP_ARGS(minor, pid, uid),
	TP_STRUCT__entry(__field(u32, minor)
			 __field(pid_t, pid)
			 __field(uid_t, uid)),
	TP_fast_assign(__entry->minor = minor;
		       __entry->pid = pid;
		       __entry->uid = uid;),
	TP_printk("node=renderD%u pid=%d uid=%u", __entry->minor, __entry->pid, __entry->uid)
);

DEFINE_EVENT(amdclean_process, amdclean_claim,
	TP_PROTO(u32 minor, pid_t pid, uid_t uid),
	TP_ARGS(minor, pid, uid)
);

DEFINE_EVENT(amdclean_process, amdclean_release,
	TP_PROTO(u32 minor, pid_t pid, uid_t uid),
	TP_ARGS(minor, pid, uid)
);

DEFINE_EVENT(amdclean_process, amdclean_refuse,
	TP_PROTO(u32 minor, pid_t pid, uid_t uid),
	TP_ARGS(minor, pid, uid)
);

TRACE_EVENT(amdclean_clean,
	TP_PROTO(u32 minor, int error, u64 us, u32 jobs, u32 rounds),
	TP_ARGS(minor, error, us, jobs, rounds),
	TP_STRUCT__entry(__field(u32, minor)
			 __field(int, error)
			 __field(u64, us)
			 __field(u32, jobs)
			 __field(u32, rounds)),
	TP_fast_assign(__entry->minor = minor;
		       __entry->error = error;
		       __entry->us = us;
		       __entry->jobs = jobs;
		       __entry->rounds = rounds;),
	TP_printk("node=renderD%u error=%d us=%llu jobs=%u rounds=%u", __entry->minor,
		  __entry->error, __entry->us, __entry->jobs, __entry->rounds)
);
/* clang-format on */

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
