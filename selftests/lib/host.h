/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The host's partitions and the module's files. Whatever cannot fail in a sound test exits. */
#ifndef HOST_H
#define HOST_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#define MAX_PARTITIONS 64
#define MODULE_DIR     "/sys/kernel/amdclean"
#define PRINTF(n)      __attribute__((format(printf, n, n + 1)))

struct partition {
	unsigned int minor;
	unsigned int gpu_id;
	unsigned int xccs;
	unsigned int cus;
	unsigned int save_area_bytes;
	unsigned int control_stack_bytes;
	char node[32];
	char pci[16];
};

/* The gfx942 partitions, as of the last find_partitions(). */
extern struct partition partitions[MAX_PARTITIONS];
extern int partition_count;
void find_partitions(void);

double seconds(void);
/* Without its newline, or "" if it is unreadable. Valid until the next call. */
PRINTF(1) const char *read_text(const char *format, ...);
/* Returns 0 or a negative errno. */
PRINTF(2) int write_text(const char *text, const char *format, ...);
/* Returns the command's exit status. */
PRINTF(1) int shell(const char *format, ...);

const char *state(const struct partition *partition);
const char *reason(const struct partition *partition);
long long counter(const struct partition *partition, const char *name);
int trigger(const struct partition *partition, const char *name);
/* Waits for the module to announce @wanted. */
bool reaches(const struct partition *partition, const char *wanted);

/* Of the first partition's GPU. Setting finds the partitions anew. */
const char *gpu_setting(const char *name);
int set_gpu(const char *name, const char *value);

bool module_loaded(void);
/* Returns modprobe's exit status. */
int load_module(const char *parameters);
void unload_module(void);
/* Until KFD has freed a process that has exited. */
void await_kfd_exit(pid_t pid);

/* Returns a cursor at the end of the kernel's log, for count_log_lines(). */
int watch_log(void);
PRINTF(2) int count_log_lines(int cursor, const char *format, ...);

#endif
