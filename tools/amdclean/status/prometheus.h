/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Metrics for node_exporter's textfile collector. Each command's file can lie beside the others. */
#ifndef PROMETHEUS_H
#define PROMETHEUS_H

#include "output/report.h"
#include "protection.h"

int prometheus_status(const char *path, const struct host_protection *host,
		      struct failure *failure);
int prometheus_results(const char *path, const struct results *results, struct failure *failure);

#endif
