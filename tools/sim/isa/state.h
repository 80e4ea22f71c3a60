/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The private parts of struct insn and struct wave. Only isa.h includes this. */
#ifndef SIM_ISA_STATE_H
#define SIM_ISA_STATE_H

struct decoded {
	uint32_t words[2];
};

struct execution {
	uint32_t now;
};

#endif
