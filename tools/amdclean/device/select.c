// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "select.h"
#include "system/sysfs.h"

#define HEX_DIGITS  "0123456789abcdef"
#define UUID_DIGITS 16
#define DRM_MAJOR   226

int fail_to_open(struct failure *failure, const struct partition *partition, int error)
{
	const char *node = partition->node;

	if (error == EACCES)
		return fail(
			failure, "permission",
			"no permission to open /dev/dri/%s: join its group (usually render), or run as root",
			node);
	if (error == EPERM)
		return fail(
			failure, "permission",
			"this process's device cgroup denies /dev/dri/%s: run where that GPU is allowed",
			node);
	if (error == ENOENT)
		return fail(
			failure, "device",
			"/dev/dri/%s does not exist here: pass it into the container, or run on the host",
			node);
	return fail(failure, "driver", "cannot open /dev/dri/%s: %s", node, strerror(error));
}

/* Returns 0 or an errno. */
static int check_access(const struct partition *partition, bool will_open)
{
	char path[sizeof("/dev/dri/") + sizeof(partition->node)];

	snprintf(path, sizeof(path), "/dev/dri/%s", partition->node);
	return access(path, will_open ? R_OK | W_OK : F_OK) ? errno : 0;
}

static bool matches_path(const struct partition *partition, const char *path)
{
	struct stat status;

	return strchr(path, '/') && !stat(path, &status) && S_ISCHR(status.st_mode) &&
	       status.st_rdev == makedev(DRM_MAJOR, partition->minor);
}

static bool matches_node(const struct partition *partition, const char *name)
{
	if (!strncmp(name, "/dev/dri/", strlen("/dev/dri/")))
		name += strlen("/dev/dri/");
	return !strcasecmp(name, partition->node);
}

/* Gives [DOMAIN:]BUS:DEVICE.FUNCTION one form. Without a domain it is 0, as lspci has it. */
static bool parse_pci(const char *name, u64 *address)
{
	u32 domain, bus, device, function;
	int end = 0;

	if (name[strspn(name, HEX_DIGITS ":.")])
		return false;
	if (sscanf(name, "%8x:%2x:%2x.%1x%n", &domain, &bus, &device, &function, &end) != 4) {
		domain = 0;
		if (sscanf(name, "%2x:%2x.%1x%n", &bus, &device, &function, &end) != 3)
			return false;
	}
	*address = (u64)domain << 32 | bus << 16 | device << 8 | function;
	return !name[end];
}

/* ROCm's tools show partitions 1 to 7 as functions of their GPU. Function 0 is the whole GPU. */
static bool matches_pci(const struct partition *partition, const char *name)
{
	u64 wanted, address;

	if (!parse_pci(name, &wanted) || !parse_pci(partition->pci, &address))
		return false;
	if (wanted == address)
		return true;
	/* Where that function does exist, the name is its own. */
	return wanted == address + partition->index &&
	       !sysfs_exists(SYSFS_PCI "/%.*s%u", (int)strlen(partition->pci) - 1, partition->pci,
			     partition->index);
}

static bool matches_uuid(const struct partition *partition, const char *name)
{
	char of_gpu[UUID_DIGITS + 2];
	size_t digits;
	u64 wanted;

	if (!strncmp(name, "gpu-", strlen("gpu-")))
		name += strlen("gpu-");
	else if (!strncmp(name, "0x", strlen("0x")))
		name += strlen("0x");
	digits = strspn(name, HEX_DIGITS);
	wanted = strtoull(name, NULL, 16);
	/* Short numbers are some tool's indices. */
	if (name[digits] || digits > UUID_DIGITS || digits < UUID_DIGITS / 2 || !wanted)
		return false;

	return wanted == partition->unique_id ||
	       (!sysfs_read(of_gpu, sizeof(of_gpu), SYSFS_PCI "/%s/unique_id", partition->pci) &&
		wanted == strtoull(of_gpu, NULL, 16));
}

static int fail_to_match(const struct topology *topology, const char *name, struct failure *failure)
{
	if (!name[strspn(name, "0123456789")])
		return fail(
			failure, "device",
			"device \"%s\" is ambiguous, since each tool numbers GPUs its own way: name a render node, PCI address or UUID from amdclean --list",
			name);
	if (topology->denied)
		return fail(
			failure, "device",
			"no MI300 partition is called \"%.200s\", or this process's device cgroup denies it: see amdclean --list",
			name);
	return fail(
		failure, "device",
		"no MI300 partition is called \"%.200s\": name a render node, PCI address or UUID from amdclean --list",
		name);
}

static int check_whole_gpu(const struct topology *topology, const struct partition *member,
			   struct failure *failure)
{
	u32 missing = topology_missing(topology, member);

	if (!missing)
		return 0;
	return fail(
		failure, "driver",
		"%s has no render node for %u of its partitions: see the kernel log, or name the others' nodes with --device",
		member->pci, missing);
}

static int choose_by_name(const struct topology *topology, const char *name, bool will_open,
			  bool *chosen, struct failure *failure)
{
	char lower[NAME_MAX + 1] = "";
	bool found = false;

	for (size_t i = 0; name[i] && i < NAME_MAX; i++)
		lower[i] = tolower((unsigned char)name[i]);

	for (u32 i = 0; i < topology->count; i++) {
		const struct partition *partition = &topology->partitions[i];
		bool by_gpu = matches_pci(partition, lower) || matches_uuid(partition, lower);
		int error;

		if (!by_gpu && !matches_node(partition, lower) && !matches_path(partition, name))
			continue;
		if (!partition_supported(partition))
			return fail(
				failure, "unsupported",
				"%s is a %s, and amdclean supports only the MI300 series (gfx942)",
				partition->node, partition->model);
		error = check_access(partition, will_open);
		if (error)
			return fail_to_open(failure, partition, error);
		if (by_gpu && !partition->index && check_whole_gpu(topology, partition, failure))
			return -1;
		chosen[i] = true;
		found = true;
	}
	return found ? 0 : fail_to_match(topology, name, failure);
}

static int choose_listed(const struct topology *topology, const char *list, bool will_open,
			 bool *chosen, struct failure *failure)
{
	char *names = strdup(list), *rest;
	int err = 0;

	if (!names)
		return fail(failure, "system", "out of memory");
	for (char *name = strtok_r(names, DEVICE_SEPARATORS, &rest); name && !err;
	     name = strtok_r(NULL, DEVICE_SEPARATORS, &rest))
		err = choose_by_name(topology, name, will_open, chosen, failure);
	free(names);
	return err;
}

/* Nodes that a container or a cgroup withholds are someone else's. */
static int choose_all(const struct topology *topology, bool will_open, bool *chosen,
		      struct failure *failure)
{
	struct failure withheld = {};
	bool found = false;

	for (u32 i = 0; i < topology->count; i++) {
		const struct partition *partition = &topology->partitions[i];
		int error;

		if (!partition_supported(partition))
			continue;
		error = check_access(partition, will_open);
		chosen[i] = error != ENOENT && error != EPERM;
		/* The driver itself has no node for this one, which must not pass unseen. */
		if (error == ENOENT && !sysfs_exists("/sys/class/drm/%s", partition->node))
			return fail(failure, "driver",
				    "partition %u of %s has no render node: see the kernel log",
				    partition->index, partition->pci);
		if (!chosen[i])
			fail_to_open(&withheld, partition, error);
		else if (!partition->index && check_whole_gpu(topology, partition, failure))
			return -1;
		found |= chosen[i];
	}

	if (found)
		return 0;
	if (*withheld.reason)
		return fail(failure, withheld.reason, "%s", withheld.message);
	if (topology->denied)
		return fail(
			failure, "permission",
			"this process's device cgroup denies every GPU: run where one is allowed");
	if (!sysfs_exists(SYSFS_KFD))
		return fail(
			failure, "no-gpu",
			"no MI300 found: the amdgpu driver is not loaded, or has no GPU (try modprobe amdgpu)");
	return fail(
		failure, "no-gpu",
		"no MI300 found: amdgpu drives no gfx942 GPU here (see lspci and the kernel log)");
}

int select_partitions(struct topology *topology, const char *list, bool will_open,
		      struct failure *failure)
{
	bool chosen[MAX_PARTITIONS] = {};
	u32 count = 0;

	if (list ? choose_listed(topology, list, will_open, chosen, failure) :
		   choose_all(topology, will_open, chosen, failure))
		return -1;

	for (u32 i = 0; i < topology->count; i++)
		if (chosen[i])
			topology->partitions[count++] = topology->partitions[i];
	topology->count = count;
	return 0;
}
