// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/slab.h>

#include "compat.h"
#include "path.h"

struct listing {
	struct dir_context context;
	const char *directory;
	struct list_head entries;
	int err;
};

struct entry {
	struct list_head link;
	char path[];
};

static __printf(2, 0) struct file *open_formatted(int flags, const char *format, va_list args)
{
	struct file *file = ERR_PTR(-ENAMETOOLONG);
	char path[128];

	if (vsnprintf(path, sizeof(path), format, args) >= sizeof(path))
		return file;
	scoped_with_init_fs()
		file = filp_open(path, flags, 0);
	return file;
}

struct file *amdclean_path_open(int flags, const char *format, ...)
{
	struct file *file;
	va_list args;

	va_start(args, format);
	file = open_formatted(flags, format, args);
	va_end(args);
	return file;
}

/* A kernel thread's fput() is deferred, and would pin amdgpu beyond our unloading. */
void amdclean_path_close(struct file *file)
{
	__fput_sync(file);
}

static __printf(3, 0) int read_formatted(char *text, size_t size, const char *format, va_list args)
{
	struct file *file = open_formatted(O_RDONLY, format, args);
	loff_t position = 0;
	ssize_t length;

	*text = '\0';
	if (IS_ERR(file))
		return PTR_ERR(file);
	length = kernel_read(file, text, size - 1, &position);
	amdclean_path_close(file);
	if (length < 0)
		return length;
	text[length] = '\0';
	return 0;
}

int amdclean_path_read(char *text, size_t size, const char *format, ...)
{
	va_list args;
	int err;

	va_start(args, format);
	err = read_formatted(text, size, format, args);
	va_end(args);
	return err;
}

int amdclean_path_read_int(int *value, const char *format, ...)
{
	char text[16];
	va_list args;
	int err;

	va_start(args, format);
	err = read_formatted(text, sizeof(text), format, args);
	va_end(args);
	return err ?: kstrtoint(text, 10, value);
}

/* The directory is locked here, so its entries are visited afterwards. */
static filldir_result_t add_entry(struct dir_context *context, const char *name, int length,
				  loff_t offset, u64 inode, unsigned int type)
{
	struct listing *listing = container_of(context, struct listing, context);
	size_t size = strlen(listing->directory) + length + sizeof("/");
	struct entry *entry;

	if ((type & S_DT_MASK) != DT_DIR || *name == '.')
		return FILLDIR_CONTINUE;
	entry = kmalloc(struct_size(entry, path, size), GFP_KERNEL);
	if (entry) {
		snprintf(entry->path, size, "%s/%.*s", listing->directory, length, name);
		list_add_tail(&entry->link, &listing->entries);
	} else {
		listing->err = -ENOMEM;
	}
	return FILLDIR_CONTINUE;
}

int amdclean_path_for_each(const char *directory, int (*visit)(const char *path, void *data),
			   void *data)
{
	struct listing listing = { .context.actor = add_entry, .directory = directory };
	struct file *file = amdclean_path_open(O_RDONLY | O_DIRECTORY, "%s", directory);
	struct entry *entry, *next;
	int err;

	if (IS_ERR(file))
		return PTR_ERR(file);
	INIT_LIST_HEAD(&listing.entries);
	err = iterate_dir(file, &listing.context) ?: listing.err;
	amdclean_path_close(file);

	list_for_each_entry_safe(entry, next, &listing.entries, link) {
		err = err ?: visit(entry->path, data);
		kfree(entry);
	}
	return err;
}
