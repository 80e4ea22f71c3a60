// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/rcupdate.h>
#include <linux/wait_bit.h>

#include "compat.h"
#include "hook.h"
#include "main.h"

#if !defined(CONFIG_X86_64) || !defined(CONFIG_DYNAMIC_FTRACE_WITH_REGS) || !defined(CONFIG_KPROBES)
#error "amdclean needs x86-64, CONFIG_DYNAMIC_FTRACE_WITH_REGS and CONFIG_KPROBES"
#endif

/* With indirect branch tracking, an ENDBR precedes the ftrace site, and calls must land on it. */
#define LANDING_PAD_BYTES (IS_ENABLED(CONFIG_X86_KERNEL_IBT) ? 4 : 0)

#define STALL_NOTICE (2 * HZ)

static atomic_t tasks_in_wrappers;

static void notrace on_entry(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			     struct ftrace_regs *regs)
{
	struct amdclean_hook *hook = container_of(ops, struct amdclean_hook, ops);

	if (hook->observe && hook->observe((void *)ftrace_regs_get_argument(regs, hook->argument)))
		return;
	if (!hook->wrapper || within_module(parent_ip, THIS_MODULE))
		return;
	atomic_inc(&tasks_in_wrappers);
	ftrace_regs_set_instruction_pointer(regs, (unsigned long)hook->wrapper);
}

/* Coming last, this also keeps the call to the original from becoming a jump. */
long amdclean_hook_return(long result)
{
	if (atomic_dec_and_test(&tasks_in_wrappers))
		wake_up_var(&tasks_in_wrappers);
	return result;
}

/*
 * A kprobe that is never armed looks up one name in one module. ftrace's own search by name
 * resolves every function of the kernel, and would accept another module's.
 */
static int find_site(const char *name, unsigned long *site)
{
	char symbol[64];
	struct kprobe probe = { .symbol_name = symbol, .flags = KPROBE_FLAG_DISABLED };
	int err;

	snprintf(symbol, sizeof(symbol), "amdgpu:%s", name);
	err = register_kprobe(&probe);
	if (err)
		return err;
	*site = (unsigned long)probe.addr;
	unregister_kprobe(&probe);
	return 0;
}

static int install(struct amdclean_hook *hook)
{
	unsigned long site;
	int err = find_site(hook->name, &site);

	if (err)
		return err == -ENOENT && hook->optional ? 0 : err;

	hook->original = (void *)(site - LANDING_PAD_BYTES);
	hook->ops.func = on_entry;
	/* Without PERMANENT, kernel.ftrace_enabled=0 would open the gate. */
	hook->ops.flags = FTRACE_ARGUMENTS | FTRACE_OPS_FL_PERMANENT |
			  (hook->wrapper ? FTRACE_OPS_FL_IPMODIFY : 0);
	err = ftrace_set_filter_ip(&hook->ops, site, 0, 0) ?: register_ftrace_function(&hook->ops);
	if (err) {
		ftrace_free_filter(&hook->ops);
		hook->original = NULL;
	}
	return err;
}

int amdclean_hooks_install(struct amdclean_hook *hooks, size_t count)
{
	struct amdclean_hook *hook;

	for (hook = hooks; hook < hooks + count; hook++) {
		int err = install(hook);

		if (err) {
			pr_err("cannot hook amdgpu's %s: error %d%s\n", hook->name, err,
			       err == -EBUSY ? ". Is it live-patched, or ftrace disabled?" : "");
			return err;
		}
	}
	return 0;
}

void amdclean_hooks_remove(struct amdclean_hook *hooks, size_t count)
{
	struct amdclean_hook *hook;

	for (hook = hooks; hook < hooks + count; hook++) {
		if (!hook->original)
			continue;
		unregister_ftrace_function(&hook->ops);
		ftrace_free_filter(&hook->ops);
	}
	/* A job can stall in the driver at will, and a hung task can be set to panic the host. */
	while (!wait_var_event_timeout(&tasks_in_wrappers, !atomic_read(&tasks_in_wrappers),
				       STALL_NOTICE))
		pr_notice_once("unloading waits for a job whose call has stalled in amdgpu\n");
	/* The last task still has a few of our instructions to run. */
	synchronize_rcu_tasks();
}
