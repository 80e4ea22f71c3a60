// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <stdio.h>

#include "target.h"

#define KIB 1024

/* Each is named after the first generation that had it. */
/* clang-format off */
static const struct family
	gcn1	    = { 10,  64 * KIB, 4,  4, 512,   8,  64 * KIB,  256, AGPRS_NONE, false },
	gcn2	    = { 10,  64 * KIB, 4,  4, 512,   8,  64 * KIB,  512, AGPRS_NONE, false },
	gcn3	    = { 10,  64 * KIB, 4,  4, 800,  16,  64 * KIB,  512, AGPRS_NONE, false },
	cdna1	    = { 10,  64 * KIB, 4,  4, 800,  16,  64 * KIB,  512, AGPRS_OWN_FILE, false },
	cdna2	    = {  8, 128 * KIB, 8,  8, 800,  16,  64 * KIB,  512, AGPRS_AFTER_VGPRS, false },
	cdna4	    = {  8, 128 * KIB, 8,  8, 800,  16, 160 * KIB, 1280, AGPRS_AFTER_VGPRS, false },
	rdna1	    = { 20, 128 * KIB, 4,  4,   0, 128, 128 * KIB,  512, AGPRS_NONE, true },
	rdna2	    = { 16, 128 * KIB, 4,  8,   0, 128, 128 * KIB,  512, AGPRS_NONE, true },
	rdna3_large = { 16, 192 * KIB, 4, 12,   0, 128, 128 * KIB,  512, AGPRS_NONE, true };
/* clang-format on */

static const struct target targets[] = {
	{ 0x20, "gfx600", &gcn1 },
	{ 0x21, "gfx601", &gcn1 },
	{ 0x3a, "gfx602", &gcn1 },
	{ 0x22, "gfx700", &gcn2 },
	{ 0x23, "gfx701", &gcn2 },
	{ 0x24, "gfx702", &gcn2 },
	{ 0x25, "gfx703", &gcn2 },
	{ 0x26, "gfx704", &gcn2 },
	{ 0x3b, "gfx705", &gcn2 },
	{ 0x28, "gfx801", &gcn3 },
	{ 0x29, "gfx802", &gcn3 },
	{ 0x2a, "gfx803", &gcn3 },
	{ 0x3c, "gfx805", &gcn3 },
	{ 0x2b, "gfx810", &gcn3 },
	{ 0x2c, "gfx900", &gcn3 },
	{ 0x2d, "gfx902", &gcn3 },
	{ 0x2e, "gfx904", &gcn3 },
	{ 0x2f, "gfx906", &gcn3 },
	{ 0x31, "gfx909", &gcn3 },
	{ 0x32, "gfx90c", &gcn3 },
	{ 0x51, "gfx9-generic", &gcn3 },
	{ 0x30, "gfx908", &cdna1 },
	{ 0x3f, "gfx90a", &cdna2 },
	{ 0x40, "gfx940", &cdna2 },
	{ 0x4b, "gfx941", &cdna2 },
	{ 0x4c, "gfx942", &cdna2 },
	{ 0x5f, "gfx9-4-generic", &cdna2 },
	{ 0x4f, "gfx950", &cdna4 },
	{ 0x33, "gfx1010", &rdna1 },
	{ 0x34, "gfx1011", &rdna1 },
	{ 0x35, "gfx1012", &rdna1 },
	{ 0x42, "gfx1013", &rdna1 },
	{ 0x52, "gfx10-1-generic", &rdna1 },
	{ 0x36, "gfx1030", &rdna2 },
	{ 0x37, "gfx1031", &rdna2 },
	{ 0x38, "gfx1032", &rdna2 },
	{ 0x39, "gfx1033", &rdna2 },
	{ 0x3e, "gfx1034", &rdna2 },
	{ 0x3d, "gfx1035", &rdna2 },
	{ 0x45, "gfx1036", &rdna2 },
	{ 0x53, "gfx10-3-generic", &rdna2 },
	{ 0x41, "gfx1100", &rdna3_large },
	{ 0x46, "gfx1101", &rdna3_large },
	{ 0x47, "gfx1102", &rdna2 },
	{ 0x44, "gfx1103", &rdna2 },
	{ 0x43, "gfx1150", &rdna2 },
	{ 0x4a, "gfx1151", &rdna3_large },
	{ 0x55, "gfx1152", &rdna2 },
	{ 0x58, "gfx1153", &rdna2 },
	{ 0x54, "gfx11-generic", &rdna2 },
	{ 0x48, "gfx1200", &rdna3_large },
	{ 0x4e, "gfx1201", &rdna3_large },
	{ 0x59, "gfx12-generic", &rdna3_large },
};

const struct target *target_by_machine(u8 machine)
{
	for (size_t i = 0; i < ARRAY_SIZE(targets); i++)
		if (targets[i].machine == machine)
			return &targets[i];
	return NULL;
}

const struct target *target_by_name(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(targets); i++)
		if (!strcmp(targets[i].name, name))
			return &targets[i];
	return NULL;
}

const struct target *target_by_isa_version(u32 major, u32 minor, u32 stepping)
{
	char name[32];

	/* Two early names of gfx8 chips; and in gfx9, the next stepping stood for XNACK. */
	if (major == 8 && !minor && (stepping == 0 || stepping == 4))
		stepping = stepping ? 3 : 2;
	if (major == 9 && !minor && stepping < 8)
		stepping &= ~1;
	snprintf(name, sizeof(name), "gfx%u%u%x", major, minor, stepping);
	return target_by_name(name);
}
