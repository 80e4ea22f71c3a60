/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the module's selftests share: the harness, their set-up, and main(). Include it once. */
#ifndef SCENE_H
#define SCENE_H

#include <fcntl.h>
#include <sys/random.h>

#include "kselftest_harness.h"

#include "actor.h"

/* For a simulated GPU. Real ones need a second or two. */
#define TIMEOUT 300

/* Most tests play on the first partition, with these two. */
#define FIRST	   (&partitions[0])
#define alice(...) ((struct role){ .api = __VA_ARGS__, .uid = ALICE })
#define bob(...)   ((struct role){ .api = __VA_ARGS__, .uid = BOB })

#define DEFAULTS "mode=enforce tenant=user cgroup_depth=3"
#define UNLOADED ""

#define PARTITION_MODE "current_compute_partition"

/* How long a second tenant waits for the first. */
#define REFUSAL_SECONDS 2

#define ASSERT_REACHES(partition, wanted) \
	ASSERT_STREQ(wanted, reaches(partition, wanted) ? wanted : state(partition))

static inline bool may_disrupt(void)
{
	return !strcmp(getenv("AMDCLEAN_DISRUPTIVE") ?: "", "1");
}

/* In the form of DEFAULTS, or UNLOADED. */
static inline char *module_parameters(char text[static 64])
{
	static const char *const names[] = { "mode", "tenant", "cgroup_depth" };
	char *end = text;

	*text = '\0';
	for (int i = 0; i < 3 && module_loaded(); i++)
		end += sprintf(end, "%s%s=%.10s", i ? " " : "", names[i],
			       read_text("/sys/module/amdclean/parameters/%s", names[i]));
	return text;
}

static inline bool module_has(const char *parameters)
{
	char text[64];

	return !strcmp(module_parameters(text), parameters);
}

static inline void set_module(const char *parameters)
{
	if (module_has(parameters))
		return;
	unload_module();
	if (*parameters)
		MUST(load_module(parameters));
}

/* Returns once the module is as wanted and all is idle, or false if the test is skipped. */
static inline bool set_scene(struct __test_metadata *_metadata, const char *parameters,
			     bool disrupts)
{
	find_partitions();
	if (geteuid() || !partition_count)
		SKIP(return false, "needs root and an MI300");
	if ((disrupts || !module_has(parameters)) && !may_disrupt())
		SKIP(return false, "would disturb the host: set AMDCLEAN_DISRUPTIVE=1");

	MUST(getrandom(&pattern, sizeof(pattern), 0) < 0);
	pattern |= 0x40000001;
	set_module(parameters);
	for (int i = 0; *parameters && i < partition_count; i++)
		MUST(!reaches(&partitions[i], "clean"));
	return true;
}

/* A test, with the module loaded as @parameters say. Its actors end with it. */
#define SCENE_WITH(name, parameters, disrupts)                      \
	static void play_##name(struct __test_metadata *_metadata); \
	TEST_F_TIMEOUT(module, name, TIMEOUT)                       \
	{                                                           \
		if (set_scene(_metadata, parameters, disrupts))     \
			play_##name(_metadata);                     \
	}                                                           \
	static void play_##name(struct __test_metadata *_metadata)

#define SCENE(name)	       SCENE_WITH(name, DEFAULTS, false)
#define DISRUPTIVE_SCENE(name) SCENE_WITH(name, DEFAULTS, true)

/* Only a fixture's tests can have a time-out of their own. */
#define PLAIN_FIXTURE(name)    \
	FIXTURE(name){};       \
	FIXTURE_SETUP(name)    \
	{                      \
	}                      \
	FIXTURE_TEARDOWN(name) \
	{                      \
	}                      \
	struct name##_is_declared

/* The driver refuses while KFD is still freeing a process. */
static inline void switch_to(const char *mode)
{
	double deadline = seconds() + 60;

	while (strcmp(gpu_setting(PARTITION_MODE), mode)) {
		MUST(seconds() > deadline);
		if (set_gpu(PARTITION_MODE, mode))
			usleep(50000);
	}
}

/* Leaves the module and the partition mode as it found them. */
int main(int argc, char **argv)
{
	char parameters[64], mode[8];
	int status;

	find_partitions();
	module_parameters(parameters);
	snprintf(mode, sizeof(mode), "%s", gpu_setting(PARTITION_MODE));
	status = test_harness_run(argc, argv);
	switch_to(mode);
	set_module(parameters);
	return status;
}

#endif
