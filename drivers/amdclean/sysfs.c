// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/cred.h>
#include <linux/sysfs.h>

#include "admission.h"
#include "sysfs.h"

/* @show runs under amdclean_lock. Only root may @trigger. */
struct partition_file {
	struct attribute attribute;
	int (*show)(struct amdclean_partition *partition, char *text);
	int (*trigger)(struct amdclean_partition *partition, bool value);
};

static struct kobject *directory;

static int show_state(struct amdclean_partition *partition, char *text)
{
	static const char *const names[] = {
		[AMDCLEAN_CLEAN] = "clean",	  [AMDCLEAN_HELD] = "held",
		[AMDCLEAN_DRAINING] = "draining", [AMDCLEAN_CLEANING] = "cleaning",
		[AMDCLEAN_SHUT] = "shut",	  [AMDCLEAN_ISOLATED] = "isolated",
	};

	return sysfs_emit(text, "%s\n", names[amdclean_partition_state(partition)]);
}

static int show_reason(struct amdclean_partition *partition, char *text)
{
	enum amdclean_state state = amdclean_partition_state(partition);

	if (state == AMDCLEAN_HELD && !partition->counters.cleans)
		return sysfs_emit(text, "it has been in use since before its first clean\n");
	if (state == AMDCLEAN_DRAINING && !list_empty(&partition->holders))
		return sysfs_emit(text, "KFD has not yet let go of a process that has exited\n");
	return sysfs_emit(text, "%s\n", partition->reason);
}

static int show_holders(struct amdclean_partition *partition, char *text)
{
	const struct list_head *link;
	unsigned int count = 0;

	amdclean_holders_sweep(partition);
	list_for_each(link, &partition->holders)
		count++;
	return sysfs_emit(text, "%u\n", count);
}

static const struct amdclean_holder *oldest_holder(struct amdclean_partition *partition)
{
	return amdclean_live_holder(partition) ?:
		       list_first_entry_or_null(&partition->holders, struct amdclean_holder, link);
}

static int show_holder_pid(struct amdclean_partition *partition, char *text)
{
	const struct amdclean_holder *holder = oldest_holder(partition);

	return sysfs_emit(text, "%d\n", holder ? pid_vnr(holder->process.pid) : 0);
}

static int show_holder_uid(struct amdclean_partition *partition, char *text)
{
	const struct amdclean_holder *holder = oldest_holder(partition);

	if (!holder)
		return sysfs_emit(text, "-1\n");
	return sysfs_emit(text, "%u\n", from_kuid_munged(current_user_ns(), holder->process.uid));
}

static int trigger_clean(struct amdclean_partition *partition, bool value)
{
	return value ? amdclean_partition_request_clean(partition) : -EINVAL;
}

#define READABLE(name) \
	static struct partition_file name##_file = { { #name, 0444 }, .show = show_##name }

#define COUNTER(name)                                                            \
	static int show_##name(struct amdclean_partition *partition, char *text) \
	{                                                                        \
		return sysfs_emit(text, "%llu\n", partition->counters.name);     \
	}                                                                        \
	READABLE(name)

READABLE(state);
READABLE(reason);
READABLE(holders);
READABLE(holder_pid);
READABLE(holder_uid);
COUNTER(claims);
COUNTER(cleans);
COUNTER(failures);
COUNTER(refusals);
COUNTER(unproven);
COUNTER(clean_us);
COUNTER(clean_jobs);
COUNTER(clean_rounds);
static struct partition_file clean_file = { { "clean", 0200 }, .trigger = trigger_clean };
static struct partition_file reserve_file = { { "reserve", 0200 }, .trigger = amdclean_reserve };

static struct attribute *partition_attrs[] = {
	&state_file.attribute,	      &reason_file.attribute,
	&holders_file.attribute,      &holder_pid_file.attribute,
	&holder_uid_file.attribute,   &claims_file.attribute,
	&cleans_file.attribute,	      &failures_file.attribute,
	&refusals_file.attribute,     &unproven_file.attribute,
	&clean_us_file.attribute,     &clean_jobs_file.attribute,
	&clean_rounds_file.attribute, &clean_file.attribute,
	&reserve_file.attribute,      NULL,
};
ATTRIBUTE_GROUPS(partition);

static ssize_t show(struct kobject *kobj, struct attribute *attribute, char *text)
{
	struct partition_file *file = container_of(attribute, struct partition_file, attribute);
	int length;

	if (!file->show)
		return -EACCES;
	spin_lock(&amdclean_lock);
	length = file->show(container_of(kobj, struct amdclean_partition, kobj), text);
	spin_unlock(&amdclean_lock);
	return length;
}

static ssize_t store(struct kobject *kobj, struct attribute *attribute, const char *text,
		     size_t length)
{
	struct partition_file *file = container_of(attribute, struct partition_file, attribute);
	bool value;
	int err;

	if (!file->trigger)
		return -EACCES;
	err = kstrtobool(text, &value);
	err = err ?: file->trigger(container_of(kobj, struct amdclean_partition, kobj), value);
	return err ?: (ssize_t)length;
}

static const struct sysfs_ops partition_ops = { .show = show, .store = store };

/* Not const: older kernels do not take that. */
static struct kobj_type partition_type = {
	.release = amdclean_partition_free,
	.sysfs_ops = &partition_ops,
	.default_groups = partition_groups,
};

int amdclean_sysfs_add(struct amdclean_partition *partition)
{
	int err = kobject_init_and_add(&partition->kobj, &partition_type, directory, "renderD%u",
				       partition->node.minor);

	if (!err)
		partition->state_file = sysfs_get_dirent(partition->kobj.sd, "state");
	return err;
}

void amdclean_sysfs_remove(struct amdclean_partition *partition)
{
	struct kernfs_node *state = partition->state_file;

	spin_lock(&amdclean_lock);
	partition->state_file = NULL;
	spin_unlock(&amdclean_lock);
	sysfs_put(state);
	kobject_del(&partition->kobj);
}

int amdclean_sysfs_init(void)
{
	directory = kobject_create_and_add(KBUILD_MODNAME, kernel_kobj);
	return directory ? 0 : -ENOMEM;
}

void amdclean_sysfs_exit(void)
{
	kobject_put(directory);
}
