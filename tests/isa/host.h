/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef TESTS_ISA_HOST_H
#define TESTS_ISA_HOST_H

#include "isa/isa.h"

#define MEMORY_BYTES 0x20000

/* From address 0. */
extern uint8_t memory[MEMORY_BYTES];

#endif
