/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The few kernel names that core/ uses, for user space too. */
#ifndef AMDCLEAN_BASE_H
#define AMDCLEAN_BASE_H

#ifdef __KERNEL__
#include <linux/bitops.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/types.h>
#else
#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;

#define ARRAY_SIZE(a)			    (sizeof(a) / sizeof(*(a)))
#define BIT(n)				    (1UL << (n))
#define BIT_ULL(n)			    (1ULL << (n))
#define container_of(pointer, type, member) ((type *)((char *)(pointer) - offsetof(type, member)))
#define hweight32(x)			    __builtin_popcount(x)
#define hweight64(x)			    __builtin_popcountll(x)
#define lower_32_bits(x)		    ((u32)(x))
#define upper_32_bits(x)		    ((u32)((u64)(x) >> 32))
#endif

#endif
