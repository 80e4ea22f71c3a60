/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What kernels.cl and the test that runs it agree on. */
#ifndef TESTS_ISA_KERNELS_H
#define TESTS_ISA_KERNELS_H

#define ITEMS  256 /* of a workgroup */
#define INPUTS 4096 /* 64-bit values */

#endif
