// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base.h"
#include "replace.h"

/* Whatever the umask: the reader is another user's. */
#define MODE 0644

static int fail_to_write(struct failure *failure, const char *path)
{
	return fail(failure, "output", "cannot write %.300s: %m", path);
}

int replace_begin(struct replacement *replacement, const char *path, struct failure *failure)
{
	struct stat old;
	int fd;

	/* As root, a rename would replace even /dev/null. */
	if (!lstat(path, &old) && !S_ISREG(old.st_mode))
		return fail(failure, "output", "cannot write %.300s: it is %s. Name a regular file",
			    path,
			    S_ISDIR(old.st_mode) ? "a directory" :
			    S_ISLNK(old.st_mode) ? "a symbolic link" :
						   "a special file");

	/* The suffix hides the draft from readers of *.prom. */
	replacement->path = path;
	errno = ENAMETOOLONG;
	if (snprintf(replacement->draft, PATH_MAX, "%s.XXXXXX", path) >= PATH_MAX)
		return fail_to_write(failure, path);
	fd = mkostemp(replacement->draft, O_CLOEXEC);
	if (fd < 0)
		return fail_to_write(failure, path);
	replacement->out = fchmod(fd, MODE) ? NULL : fdopen(fd, "w");
	if (replacement->out)
		return 0;

	fail_to_write(failure, path);
	close(fd);
	unlink(replacement->draft);
	return -1;
}

int replace_commit(struct replacement *replacement, struct failure *failure)
{
	FILE *out = replacement->out;
	int err = 0;

	if (fflush(out) || ferror(out) || fsync(fileno(out)) ||
	    rename(replacement->draft, replacement->path)) {
		err = fail_to_write(failure, replacement->path);
		unlink(replacement->draft);
	}
	fclose(out);
	return err;
}

int replace_check(const char *path, struct failure *failure)
{
	struct replacement trial;

	if (replace_begin(&trial, path, failure))
		return -1;
	fclose(trial.out);
	unlink(trial.draft);
	return 0;
}
