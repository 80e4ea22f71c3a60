// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Winograd convolution F(2x2, 3x3) in fp32: 16 products make a tile of 2 x 2 outputs, not 36.
 *
 * Workgroups are persistent: n_groups of them share the blocks of one convolution group. A block
 * is 32 tiles by 32 filters. For 16 channels at a time, each thread transforms one input tile and
 * one filter into LDS, which that fills; then it accumulates one tile for two filters.
 */
#include "payload/winograd_flags.h"

#define BLOCK	32
#define CHUNK	16
#define THREADS (BLOCK * CHUNK)

/* Strides are in bytes, and a tensor is smaller than 2 GiB. */
struct tensor {
	global char *base;
	uint group, outer, inner, y, x;
};

struct matrix {
	float4 row[4];
};

static global float *element(struct tensor tensor, uint outer, uint inner, uint y, uint x)
{
	return (global float *)(tensor.base + (outer * tensor.outer + inner * tensor.inner +
					       y * tensor.y + x * tensor.x));
}

/* Fills in what the flags leave to a dense layout, and moves to one convolution group. */
static struct tensor locate(struct tensor tensor, uint flags, bool swapped, uint outers,
			    uint inners, uint height, uint width, ulong offset, uint group)
{
	uint plane = 4 * height * width;

	if (!(flags & STRIDES)) {
		tensor.outer = swapped ? plane : inners * plane;
		tensor.inner = swapped ? outers * plane : plane;
		tensor.y = 4 * width;
		tensor.x = 4;
	}
	if (!(flags & GROUP_STRIDES))
		tensor.group = outers * inners * plane;
	tensor.base += (flags & OFFSETS ? offset : 0) + group * tensor.group;
	return tensor;
}

static float4 input_1d(float4 d)
{
	return (float4)(d.x - d.z, d.y + d.z, d.z - d.y, d.y - d.w);
}

static struct matrix transform_input(struct matrix d)
{
	return (struct matrix){ { input_1d(d.row[0] - d.row[2]), input_1d(d.row[1] + d.row[2]),
				  input_1d(d.row[2] - d.row[1]), input_1d(d.row[1] - d.row[3]) } };
}

static float4 filter_1d(float4 g)
{
	return (float4)(g.x, (g.x + g.y + g.z) * 0.5f, (g.x - g.y + g.z) * 0.5f, g.z);
}

static struct matrix transform_filter(struct matrix g)
{
	float4 ends = g.row[0] + g.row[2];

	return (struct matrix){ { filter_1d(g.row[0]), filter_1d((ends + g.row[1]) * 0.5f),
				  filter_1d((ends - g.row[1]) * 0.5f), filter_1d(g.row[2]) } };
}

static float2 output_1d(float4 m)
{
	return (float2)(m.x + m.y + m.z, m.y - m.z - m.w);
}

static float4 transform_output(struct matrix m)
{
	return (float4)(output_1d(m.row[0] + m.row[1] + m.row[2]),
			output_1d(m.row[1] - m.row[2] - m.row[3]));
}

/* Zero outside the image. Unsigned, so a negative place is outside too. */
static struct matrix gather_input(struct tensor input, uint n, uint c, uint top, uint left,
				  uint height, uint width)
{
	struct matrix d = {};

#pragma unroll
	for (uint i = 0; i < 16; i++)
		if (top + i / 4 < height && left + i % 4 < width)
			d.row[i / 4][i % 4] = *element(input, n, c, top + i / 4, left + i % 4);
	return d;
}

/* A smaller filter is filled up with zeros. */
static struct matrix gather_filter(struct tensor filter, uint k, uint c, uint rows, uint columns,
				   uint flags)
{
	struct matrix g = {};

#pragma unroll
	for (uint i = 0; i < 9; i++) {
		const uint r = i / 3, s = i % 3;

		if (r < rows && s < columns)
			g.row[r][s] = *element(filter, k, c, flags & REVERSE_ROWS ? rows - 1 - r : r,
					       flags & REVERSE_COLUMNS ? columns - 1 - s : s);
	}
	return g;
}

static void synchronize(void)
{
	__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
	__builtin_amdgcn_s_barrier();
	__builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

static uint divide_up(uint total, uint part)
{
	return (total + part - 1) / part;
}

/* The last six stand where a runtime puts hidden arguments, none of which is needed. */
__attribute__((reqd_work_group_size(THREADS, 1, 1))) kernel void
winograd(uint N, uint C, uint H, uint W, uint K, uint n_groups, uint flags, uint reserved0,
	 global char *in, global char *weights, global char *out, ulong reserved1, uint R, uint S,
	 int pad_h, int pad_w, uint out_h, uint out_w, global char *bias, float slope,
	 uint reserved2, ulong in_offset, ulong filter_offset, ulong out_offset, ulong bias_offset,
	 uint in_n, uint in_c, uint in_y, uint in_x, uint filter_k, uint filter_c, uint filter_r,
	 uint filter_s, uint out_n, uint out_k, uint out_y, uint out_x, uint G, uint in_g,
	 uint filter_g, uint out_g, ulong unused0, ulong unused1, ulong unused2, ulong unused3,
	 ulong unused4, ulong unused5)
{
	local float4 tiles[CHUNK][4][BLOCK], filters[CHUNK][4][BLOCK];
	const uint column = __builtin_amdgcn_workitem_id_x() % BLOCK;
	const uint row = __builtin_amdgcn_workitem_id_x() / BLOCK;
	const uint group = __builtin_amdgcn_workgroup_id_x() / n_groups;
	const uint across = divide_up(out_w, 2), down = divide_up(out_h, 2);
	const uint filter_blocks = divide_up(K, BLOCK);
	const uint blocks = divide_up(N * down * across, BLOCK) * filter_blocks;
	const struct tensor input = locate((struct tensor){ in, in_g, in_n, in_c, in_y, in_x },
					   flags, flags & SWAP_IN, N, C, H, W, in_offset, group);
	const struct tensor output =
		locate((struct tensor){ out, out_g, out_n, out_k, out_y, out_x }, flags,
		       flags & SWAP_OUT, N, K, out_h, out_w, out_offset, group);
	const struct tensor filter =
		locate((struct tensor){ weights, filter_g, filter_k, filter_c, filter_r, filter_s },
		       flags, flags & SWAP_FILTER, K, C, R, S, filter_offset, group);
	global float *biases = (global float *)(bias + (flags & OFFSETS ? bias_offset : 0));

	for (uint block = __builtin_amdgcn_workgroup_id_x() % n_groups; block < blocks;
	     block += n_groups) {
		const uint tile = block / filter_blocks * BLOCK + column;
		const uint first_k = block % filter_blocks * BLOCK;
		const uint n = tile / across / down;
		const uint top = 2 * (tile / across % down), left = 2 * (tile % across);
		struct matrix sums[2] = {};

		for (uint first_c = 0; first_c < C; first_c += CHUNK) {
			const uint c = first_c + row, k = first_k + column;
			struct matrix d = {}, g = {};

			if (c < C && n < N)
				d = gather_input(input, n, c, top - pad_h, left - pad_w, H, W);
			if (c < C && k < K)
				g = gather_filter(filter, k, c, R, S, flags);
			d = transform_input(d);
			g = transform_filter(g);

			synchronize();
			for (int i = 0; i < 4; i++) {
				tiles[row][i][column] = d.row[i];
				filters[row][i][column] = g.row[i];
			}
			synchronize();

			for (uint each = 0; each < CHUNK && first_c + each < C; each++)
				for (int i = 0; i < 4; i++)
					for (int j = 0; j < 2; j++)
						sums[j].row[i] += tiles[each][i][column] *
								  filters[each][i][2 * row + j];
		}

#pragma unroll
		for (int j = 0; j < 2; j++) {
			const uint k = first_k + 2 * row + j;
			float4 result = transform_output(sums[j]);

			if (n >= N || k >= K)
				continue;
			if (flags & BIAS)
				result += biases[group * K + k];
			if (flags & LEAKY_RELU)
				result = result < 0 ? result * slope : result;
#pragma unroll
			for (int i = 0; i < 4; i++)
				if (top + i / 2 < out_h && left + i % 2 < out_w)
					*element(output, n, k, top + i / 2, left + i % 2) = result[i];
		}
	}
}
