// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "host.h"

#define KFD	     "/sys/class/kfd/kfd"
#define GFX942	     90402
#define PATIENCE     60
#define FORMAT_BYTES 256

#define FORMAT(text, format)                                 \
	do {                                                 \
		va_list args;                                \
                                                             \
		va_start(args, format);                      \
		vsnprintf(text, FORMAT_BYTES, format, args); \
		va_end(args);                                \
	} while (0)

struct partition partitions[MAX_PARTITIONS];
int partition_count;

double seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

static const char *read_from(int fd)
{
	static char text[4096];
	ssize_t length = pread(fd, text, sizeof(text) - 1, 0);

	text[length > 0 ? length - (text[length - 1] == '\n') : 0] = '\0';
	return text;
}

const char *read_text(const char *format, ...)
{
	char path[FORMAT_BYTES];
	const char *text;
	int fd;

	FORMAT(path, format);
	fd = open(path, O_RDONLY);
	text = read_from(fd);
	close(fd);
	return text;
}

int write_text(const char *text, const char *format, ...)
{
	char path[FORMAT_BYTES];
	int fd, result;

	FORMAT(path, format);
	fd = open(path, O_WRONLY);
	result = fd < 0 || write(fd, text, strlen(text)) < 0 ? -errno : 0;
	close(fd);
	return result;
}

int shell(const char *format, ...)
{
	char command[FORMAT_BYTES];
	int status;

	FORMAT(command, format);
	status = system(command);
	return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static unsigned int property(const char *properties, const char *name)
{
	char label[40];
	const char *line;

	snprintf(label, sizeof(label), "\n%s ", name);
	line = strstr(properties, label);
	return line ? strtoul(line + strlen(label), NULL, 10) : 0;
}

void find_partitions(void)
{
	const char *text;

	partition_count = 0;
	for (int node = 0; *(text = read_text(KFD "/topology/nodes/%d/properties", node)); node++) {
		struct partition *partition = &partitions[partition_count];
		unsigned int location = property(text, "location_id");

		if (property(text, "gfx_target_version") != GFX942 ||
		    partition_count == MAX_PARTITIONS)
			continue;
		*partition = (struct partition){
			.minor = property(text, "drm_render_minor"),
			.xccs = property(text, "num_xcc"),
			.cus = property(text, "simd_count") / property(text, "simd_per_cu"),
			.save_area_bytes = property(text, "cwsr_size"),
			.control_stack_bytes = property(text, "ctl_stack_size"),
		};
		sprintf(partition->node, "/dev/dri/renderD%u", partition->minor);
		sprintf(partition->pci, "%04x:%02x:%02x.0", property(text, "domain") & 0xffff,
			location >> 8 & 0xff, location >> 3 & 0x1f);
		partition->gpu_id = atoi(read_text(KFD "/topology/nodes/%d/gpu_id", node));
		partition_count++;
	}
}

const char *state(const struct partition *partition)
{
	return read_text(MODULE_DIR "/renderD%u/state", partition->minor);
}

const char *reason(const struct partition *partition)
{
	return read_text(MODULE_DIR "/renderD%u/reason", partition->minor);
}

long long counter(const struct partition *partition, const char *name)
{
	const char *text = read_text(MODULE_DIR "/renderD%u/%s", partition->minor, name);

	if (!*text)
		errx(1, "renderD%u has no counter %s", partition->minor, name);
	return atoll(text);
}

int trigger(const struct partition *partition, const char *name)
{
	return write_text("1", MODULE_DIR "/renderD%u/%s", partition->minor, name);
}

bool reaches(const struct partition *partition, const char *wanted)
{
	struct pollfd change = { .events = POLLPRI };
	double deadline = seconds() + PATIENCE;
	char path[64];
	bool reached;

	sprintf(path, MODULE_DIR "/renderD%u/state", partition->minor);
	change.fd = open(path, O_RDONLY);
	do
		reached = !strcmp(read_from(change.fd), wanted);
	while (!reached && change.fd >= 0 && seconds() < deadline &&
	       poll(&change, 1, PATIENCE * 1000) > 0);
	close(change.fd);
	return reached;
}

const char *gpu_setting(const char *name)
{
	return read_text("/sys/bus/pci/devices/%s/%s", partitions->pci, name);
}

int set_gpu(const char *name, const char *value)
{
	int result = write_text(value, "/sys/bus/pci/devices/%s/%s", partitions->pci, name);

	find_partitions();
	return result;
}

bool module_loaded(void)
{
	return !access(MODULE_DIR, F_OK);
}

int load_module(const char *parameters)
{
	return shell("exec modprobe amdclean %s", parameters);
}

void unload_module(void)
{
	if (module_loaded() && shell("exec rmmod amdclean"))
		errx(1, "cannot unload amdclean");
}

void await_kfd_exit(pid_t pid)
{
	double deadline = seconds() + PATIENCE;
	char path[64];

	sprintf(path, KFD "/proc/%d", pid);
	while (!access(path, F_OK)) {
		if (seconds() > deadline)
			errx(1, "KFD keeps process %d", pid);
		usleep(10000);
	}
}

int watch_log(void)
{
	int cursor = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	if (cursor < 0 || lseek(cursor, 0, SEEK_END) < 0)
		err(1, "/dev/kmsg");
	return cursor;
}

int count_log_lines(int cursor, const char *format, ...)
{
	char wanted[FORMAT_BYTES], line[8192];
	ssize_t length;
	int count = 0;

	FORMAT(wanted, format);
	while ((length = read(cursor, line, sizeof(line))) > 0)
		count += !!memmem(line, length, wanted, strlen(wanted));
	return count;
}
