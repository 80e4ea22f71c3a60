/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A read-only module parameter that takes one of a few words. The first is the default. */
#ifndef AMDCLEAN_PARAMETER_H
#define AMDCLEAN_PARAMETER_H

#include <linux/moduleparam.h>

struct amdclean_choice {
	const char *const *words;
	int chosen;
};

extern const struct kernel_param_ops amdclean_choice_ops;

#define AMDCLEAN_CHOICE(name, ...)                                       \
	static const char *const name##_words[] = { __VA_ARGS__, NULL }; \
	static struct amdclean_choice name = { .words = name##_words };  \
	module_param_cb(name, &amdclean_choice_ops, &name, 0444)

#endif
