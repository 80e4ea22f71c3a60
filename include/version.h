/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef AMDCLEAN_VERSION_H
#define AMDCLEAN_VERSION_H

#define AMDCLEAN_VERSION "0.1.0"

#endif
