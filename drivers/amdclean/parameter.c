// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/string.h>
#include <linux/sysfs.h>

#include "parameter.h"

static int set_choice(const char *word, const struct kernel_param *parameter)
{
	struct amdclean_choice *choice = parameter->arg;
	int index = __sysfs_match_string(choice->words, -1, word);

	if (index < 0)
		return index;
	choice->chosen = index;
	return 0;
}

static int get_choice(char *text, const struct kernel_param *parameter)
{
	const struct amdclean_choice *choice = parameter->arg;

	return sysfs_emit(text, "%s\n", choice->words[choice->chosen]);
}

const struct kernel_param_ops amdclean_choice_ops = { .set = set_choice, .get = get_choice };
