// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Kernels that differ in all that a descriptor holds. They are compiled, and never run. */

kernel void empty(void)
{
}

kernel void scale(global float *data, float factor, char bias, long4 extra)
{
	data[__builtin_amdgcn_workitem_id_x()] *= factor + bias + extra.w;
}

__attribute__((reqd_work_group_size(64, 2, 1))) kernel void reverse(global int *data,
								    local int *more)
{
	local int tile[1000];
	uint id = __builtin_amdgcn_workitem_id_x();

	tile[id] = data[id];
	more[id] = data[id + 1];
	__builtin_amdgcn_s_barrier();
	data[id] = tile[999 - id] + more[63 - id];
}

kernel void spill(global int *data, int index)
{
	volatile int stack[300];

	stack[index] = data[0];
	data[1] = stack[data[2]];
}

kernel void hungry(global long *data)
{
	constant long *hidden = __builtin_amdgcn_implicitarg_ptr();

	__asm__ volatile("" ::: "v100", "s70");
#if defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__)
	__asm__ volatile("" ::: "a20");
#endif
	data[0] = hidden[data[1]];
}
