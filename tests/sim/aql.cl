// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Kernels for tests/guest/sim-aql.c. They use builtins only, so no device library is needed. */

#define LOCAL(d) __builtin_amdgcn_workitem_id_##d()
#define GLOBAL(d) (__builtin_amdgcn_workgroup_id_##d() * __builtin_amdgcn_workgroup_size_##d() + LOCAL(d))

/* Reads the sizes from its own packet, and adds, so that a work-item that runs twice shows. */
kernel void grid(global uint *out, uint salt)
{
	uint x = GLOBAL(x), y = GLOBAL(y), z = GLOBAL(z);

	out[(z * __builtin_amdgcn_grid_size_y() + y) * __builtin_amdgcn_grid_size_x() + x] +=
		salt + (x | y << 8 | z << 16);
}

kernel void scratch(global uint *out, uint salt)
{
	volatile uint table[100];

	for (uint i = 0; i < 100; i++)
		table[i] = GLOBAL(x) + i;
	out[GLOBAL(x)] = table[(salt + LOCAL(x)) % 100];
}

/*
 * Keeps state in the LDS, registers and scratch memory until flags[1] is set. Its first wave polls,
 * and the rest wait at the barrier. flags[0] counts the groups that have started.
 */
kernel void hold(global uint *out, uint salt, global uint *flags)
{
	local uint shared[256];
	uint in_register = salt * GLOBAL(x);
	volatile uint in_scratch = GLOBAL(x);

	__asm__ volatile("" : "+v"(in_register));
	shared[LOCAL(x)] = salt + GLOBAL(x);
	if (!LOCAL(x)) {
		__atomic_fetch_add(&flags[0], 1, __ATOMIC_RELAXED);
		while (!__atomic_load_n(&flags[1], __ATOMIC_RELAXED))
			__builtin_amdgcn_s_sleep(100);
	}
	__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
	__builtin_amdgcn_s_barrier();
	__builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
	out[GLOBAL(x)] = shared[255 - LOCAL(x)] + in_register + in_scratch;
}
