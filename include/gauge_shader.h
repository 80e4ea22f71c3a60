/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Generated from shaders/gauge.s by "make shaders". Do not edit. */
/* clang-format off */

static const u32 amdclean_gauge_hex[] = {
	0xbe850081, 0xbe860081, 0xc20b0181, 0x00000000, 0xbf8cc07f, 0xbf0a0406, 0xbf850002,
	0xc0430140, 0x00000000, 0xbf8e007f, 0xbf8e007f, 0xbf8e007f, 0xbf8e007f, 0xbe8600c1,
	0xc20b0181, 0x00000000, 0xbf8cc07f, 0x7e000280, 0xbe800180, 0xbe820180, 0xbe840180,
	0xbe860180, 0xbf810000,
};
