// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "inspect.h"

static int map_descriptor(int fd, struct span *file, struct failure *failure)
{
	struct stat status;

	if (fstat(fd, &status))
		return fail(failure, "file", "%m");
	if (S_ISDIR(status.st_mode))
		return fail(failure, "file", "it is a directory: name a file in it");
	if (!S_ISREG(status.st_mode))
		return fail(failure, "file", "not a regular file: save its contents to one");
	if ((u64)status.st_size > MAX_FILE_BYTES)
		return fail(failure, "limit", "larger than %llu MiB", MAX_FILE_BYTES / MIB);
	if (!status.st_size)
		return 0;

	file->at = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (file->at == MAP_FAILED)
		return fail(failure, "system", "cannot map it: %m");
	file->bytes = status.st_size;
	return 0;
}

static int map_file(const char *path, struct span *file, struct failure *failure)
{
	/* A FIFO would block the open. */
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY), err;

	if (fd < 0)
		return fail(failure, "file", "%m");
	err = map_descriptor(fd, file, failure);
	close(fd);
	return err;
}

static void ignore_object(struct visitor *visitor, struct span id, const struct code_object *object)
{
}

static void ignore_skipped(struct visitor *visitor, struct span id, const char *why)
{
}

/* Reading twice keeps one object in memory at a time, and half a result off the output. */
int inspect(const char *path, bool json, struct failure *failure)
{
	struct visitor rehearsal = { ignore_object, ignore_skipped };
	struct failure cause = {};
	struct span file = {};
	int err;

	err = map_file(path, &file, &cause) ?: visit_code_objects(file, &rehearsal, &cause);
	if (!err)
		err = (json ? inspect_json : inspect_text)(file, &cause);
	if (file.bytes)
		munmap((void *)file.at, file.bytes);
	return err ? fail(failure, cause.reason, "cannot inspect \"%.200s\": %s", path,
			  cause.message) :
		     0;
}
