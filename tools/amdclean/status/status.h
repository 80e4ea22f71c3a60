/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The answer to --status, on stdout. */
#ifndef STATUS_H
#define STATUS_H

#include "protection.h"

void text_status(const struct host_protection *host);
void json_status(const struct host_protection *host);

#endif
