// SPDX-License-Identifier: GPL-2.0 OR MIT
/* For tests/host/loader.c: the grid, as compiled code finds it in the packet and the hidden arguments. */
kernel void grid(global uint *out)
{
	constant uint *block_counts = __builtin_amdgcn_implicitarg_ptr();

	out[0] = __builtin_amdgcn_grid_size_x();
	out[1] = __builtin_amdgcn_grid_size_y();
	out[2] = __builtin_amdgcn_workgroup_size_x();
	out[3] = __builtin_amdgcn_workgroup_size_y();
	out[4] = block_counts[0];
	out[5] = block_counts[1];
	out[6] = ((constant ushort *)block_counts)[32];
}
