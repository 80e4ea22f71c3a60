/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The hooks on every path by which a process starts waves, or stops being able to. */
#ifndef AMDCLEAN_GATE_H
#define AMDCLEAN_GATE_H

int amdclean_gate_init(void);
/* Also after a failed init. */
void amdclean_gate_exit(void);

#endif
