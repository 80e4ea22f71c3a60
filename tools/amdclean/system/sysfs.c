// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "sysfs.h"

#define FORMAT_PATH(path, format)                            \
	do {                                                 \
		va_list args;                                \
		va_start(args, format);                      \
		vsnprintf(path, sizeof(path), format, args); \
		va_end(args);                                \
	} while (0)

static int close_keeping_errno(int fd, ssize_t result)
{
	int cause = errno;

	close(fd);
	errno = cause;
	return result < 0 ? -1 : 0;
}

int sysfs_read(char *text, size_t size, const char *format, ...)
{
	char path[PATH_MAX];
	ssize_t length;
	int fd;

	FORMAT_PATH(path, format);
	*text = '\0';
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return -1;
	length = read(fd, text, size - 1);
	if (length > 0)
		text[length - (text[length - 1] == '\n')] = '\0';
	return close_keeping_errno(fd, length);
}

int sysfs_read_number(long long *number, const char *format, ...)
{
	char path[PATH_MAX], text[32], *end;

	FORMAT_PATH(path, format);
	if (sysfs_read(text, sizeof(text), "%s", path))
		return -1;
	*number = strtoll(text, &end, 10);
	if (end == text || *end) {
		errno = EINVAL;
		return -1;
	}
	return 0;
}

int sysfs_write(const char *text, const char *format, ...)
{
	char path[PATH_MAX];
	int fd;

	FORMAT_PATH(path, format);
	fd = open(path, O_WRONLY | O_CLOEXEC);
	if (fd < 0)
		return -1;
	return close_keeping_errno(fd, write(fd, text, strlen(text)));
}

bool sysfs_exists(const char *format, ...)
{
	char path[PATH_MAX];

	FORMAT_PATH(path, format);
	return !access(path, F_OK);
}
