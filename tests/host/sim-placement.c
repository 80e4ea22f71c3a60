// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Where waves land under each rule, as their own hardware registers tell it. */
#include <stdio.h>

#include "kernel.h"

/* Each wave takes the next record, fills it, and stays long enough for the rest to launch. */
#define REPORT                                                \
	"s_mov_b32 s3, 16\n s_atomic_add s3, s[0:1], 0 glc\n" \
	"s_getreg_b32 s4, hwreg(HW_REG_HW_ID)\n"              \
	"s_getreg_b32 s5, hwreg(HW_REG_GPR_ALLOC)\n"          \
	"s_getreg_b32 s6, hwreg(HW_REG_LDS_ALLOC)\n"          \
	"s_getreg_b32 s7, hwreg(HW_REG_XCC_ID)\n"             \
	"s_waitcnt lgkmcnt(0)\n s_add_u32 s3, s3, 16\n"       \
	"s_store_dwordx4 s[4:7], s[0:1], s3 glc\n s_sleep 8\n"

struct record {
	uint32_t hw_id, gpr_alloc, lds_alloc, xcc_id;
};

#define records	     ((const struct record *)results + 1)
#define num_records  (results[0] / 16)
#define SIMD(r)	     ((r)->hw_id >> 4 & 3)
#define SE(r)	     ((r)->hw_id >> 13 & 7)
#define CU(r)	     (SE(r) * 16 + ((r)->hw_id >> 8 & 15))
#define VGPR_BASE(r) ((r)->gpr_alloc & 63)
#define SGPR_BASE(r) ((r)->gpr_alloc >> 18 & 63)
#define LDS_BASE(r)  ((r)->lds_alloc & 255)

/* A bit for each value that occurs. */
#define SET_OF(what)                                       \
	({                                                 \
		uint64_t set = 0;                          \
		for (uint32_t i = 0; i < num_records; i++) \
			set |= 1ULL << what(&records[i]);  \
		set;                                       \
	})
#define COUNT_OF(what) __builtin_popcountll(SET_OF(what))
#define BIT(n)	       (1ULL << (n))

static void place(const char *options, struct kernel kernel)
{
	gpu_new(options);
	kernel.code = REPORT;
	run_kernel(&kernel);
}

#define PLACE(options, ...) place(options, (struct kernel){ __VA_ARGS__ })

static uint32_t ses_with(uint32_t cus)
{
	uint64_t set = SET_OF(CU);
	uint32_t ses = 0;

	for (int se = 0; se < 4; se++)
		ses += __builtin_popcount(set >> 16 * se & 0xffff) == (int)cus;
	return ses;
}

static void check_topology(void)
{
	uint64_t first_seed;

	PLACE("", .groups = 38);
	first_seed = SET_OF(CU);
	tap_ok(ses_with(10) == 2 && ses_with(9) == 2, "38 CUs are 10, 10, 9 and 9");
	PLACE("seed=2", .groups = 38);
	tap_ok(SET_OF(CU) != first_seed, "the seed moves the holes");
	PLACE("harvest=ses", .groups = 38);
	tap_ok(ses_with(10) == 3 && ses_with(8) == 1, "harvest=ses gives 10, 10, 10 and 8");
	PLACE("harvest=xccs", .groups = 40);
	tap_eq(COUNT_OF(CU), 39, "harvest=xccs gives XCC 0 one more");
	PLACE("cus=20", .groups = 38);
	tap_eq(ses_with(5), 4, "20 CUs are five an SE");
	PLACE("skip_cu=3", .groups = 38);
	tap_eq(COUNT_OF(CU), 37, "skip_cu leaves one out");
	PLACE("", .groups = 38, .se_mask = 0xd);
	tap_eq(SET_OF(SE), BIT(1), "CU masks shut SEs out");
}

static uint32_t xcc_id_of_5(const char *options)
{
	gpu_new(options);
	add_dispatch(&(struct kernel){ REPORT });
	submit(5, 0);
	sim_run(MAX_CYCLES);
	return num_records ? records->xcc_id : ~0U;
}

static void check_fields(void)
{
	const struct kernel three = { .groups = 3, .vgprs = 40, .sgprs = 48, .lds = 1024 };

	place("cu_order=fill simd_order=first", three);
	tap_eq(records[2].gpr_alloc, 10 | 4 << 6 | 9 << 12 | 6 << 18 | 2 << 24, "GPR_ALLOC");
	tap_eq(records[2].lds_alloc, 8 | 4 << 12, "LDS_ALLOC");
	tap_eq(records[2].hw_id & 0x3f, 2, "HW_ID's wave slot");
	place("cu_order=fill simd_order=first base_units=halved", three);
	tap_eq(SET_OF(VGPR_BASE), BIT(0) | BIT(10) | BIT(20), "base_units=halved");
	place("cu_order=fill simd_order=first base_units=doubled", three);
	tap_eq(SET_OF(LDS_BASE), BIT(0) | BIT(2) | BIT(4), "base_units=doubled");
	place("cu_order=fill simd_order=first vgpr_granule=32 sgpr_granule=32 lds_granule=2048",
	      three);
	tap_ok(VGPR_BASE(records + 1) == 8 && SGPR_BASE(records + 1) == 4 &&
		       LDS_BASE(records + 1) == 8,
	       "other granules");
	place("moved_fields=gpr_alloc", three);
	tap_eq(records->gpr_alloc, 4 << 8 | 2 << 24, "moved_fields=gpr_alloc");
	PLACE("moved_fields=hw_id", .threads = 256);
	tap_eq(SET_OF(SIMD), BIT(0), "moved_fields=hw_id");

	tap_eq(xcc_id_of_5("xccs=2"), 5, "XCC_ID is physical");
	tap_eq(xcc_id_of_5("xccs=2 xcc_id=partition"), 1, "or counts in the partition");
	tap_eq(xcc_id_of_5("skip_xcc=5"), ~0U, "skip_xcc runs nothing there");
}

static void check_allocation(void)
{
	const struct kernel quarter = { REPORT, .vgprs = 128 };
	uint64_t scattered = 0, at_holes = 0;
	char options[64];

	PLACE("simd_order=first", .threads = 128, .vgprs = 128);
	tap_eq(SET_OF(VGPR_BASE), BIT(0) | BIT(16), "alloc=lowest");
	PLACE("simd_order=first alloc=highest", .threads = 128, .vgprs = 128);
	tap_eq(SET_OF(VGPR_BASE), BIT(48) | BIT(32), "alloc=highest");
	PLACE("cu_order=fill simd_order=first alloc=next", .vgprs = 128);
	run_kernel(&quarter);
	tap_eq(SET_OF(VGPR_BASE), BIT(0) | BIT(16), "alloc=next goes on after the last");

	for (int wrap = 0; wrap < 2; wrap++) {
		sprintf(options, "cu_order=fill simd_order=first alloc=next wrap=%d", wrap);
		PLACE(options, .vgprs = 448);
		run_kernel(&quarter);
		tap_eq(VGPR_BASE(records + 1), wrap ? 56 : 0, "%s, near the end", options);
	}

	for (int seed = 1; seed <= 8; seed++) {
		sprintf(options, "cus=4 seed=%d alloc=random", seed);
		place(options, quarter);
		at_holes |= SET_OF(VGPR_BASE);
		sprintf(options, "cus=4 seed=%d alloc=scatter", seed);
		place(options, quarter);
		scattered |= SET_OF(VGPR_BASE);
		PLACE(options, .threads = 1024, .vgprs = 128, .sgprs = 112, .lds = 65536);
		tap_eq(num_records, 16, "a group that fills a CU launches [%s]", options);
	}
	tap_eq(at_holes, BIT(0), "alloc=random takes the start of a hole");
	tap_ok(__builtin_popcountll(scattered) > 4, "alloc=scatter takes any place");
}

/* How many waves of a large grid are resident at once. */
static void check_occupancy(const char *options, struct kernel kernel, uint32_t want,
			    const char *name)
{
	gpu_new(options);
	kernel.code = REPORT "s_sethalt 1";
	kernel.groups = 1000;
	run_kernel(&kernel);
	tap_eq(num_records, want, "%s", name);
}

#define OCCUPANCY(options, want, name, ...) \
	check_occupancy("cus=4 " options, (struct kernel){ __VA_ARGS__ }, want, name)

static void check_limits(void)
{
	OCCUPANCY("", 16 * 8, "a SIMD has 8 slots");
	OCCUPANCY("", 16 * 3, "512 rows hold 3 of 136", .vgprs = 136);
	OCCUPANCY("", 16 * 7, "800 SGPRs hold 7 of 112", .sgprs = 112);
	OCCUPANCY("", 16 * 6, "or 6 with a trap handler", .sgprs = 112, .trap = true);
	OCCUPANCY("force_trap=1", 16 * 6, "which force_trap gives unasked", .sgprs = 112);
	OCCUPANCY("", 4 * 2, "64 KiB of LDS hold 2 of 24 KiB", .lds = 24576);
	OCCUPANCY("wave_slots=10", 16 * 10, "wave_slots");
	OCCUPANCY("vgpr_rows=1024", 16 * 7, "vgpr_rows", .vgprs = 136);
	OCCUPANCY("sgpr_cells=512", 16 * 4, "sgpr_cells", .sgprs = 112);
	OCCUPANCY("lds_bytes=163840 lds_granule=1280", 4 * 6, "lds_bytes", .lds = 24576);
	OCCUPANCY("resident_groups=1", 1, "resident_groups");
	OCCUPANCY("", 0, "a group that fits no CU never starts", .threads = 1024, .vgprs = 136);
	OCCUPANCY("cus=34 harvest=ses", 34, "any SE with room gets a group", .lds = 65536);
}

/* SEs of 10, 10, 10 and 4: the fifth round of groups stalls at the short one. */
static void check_strict_ses(void)
{
	gpu_new("cus=34 harvest=ses se_order=strict");
	RUN(REPORT "s_sethalt 1", .groups = 34, .lds = 65536);
	tap_ok(num_records >= 16 && num_records < 20, "se_order=strict stalls on a full SE");
}

static void check_choices(void)
{
	PLACE("cu_order=fill", .groups = 32);
	tap_eq(COUNT_OF(CU), 1, "cu_order=fill");
	PLACE("cu_order=random", .groups = 38);
	tap_ok(COUNT_OF(CU) > 10 && COUNT_OF(CU) < 38, "cu_order=random");
	PLACE("", .threads = 192);
	tap_eq(SET_OF(SIMD), 7, "simd_order=rotate");
	PLACE("simd_order=first", .threads = 192);
	tap_eq(SET_OF(SIMD), 1, "simd_order=first");
	PLACE("simd_order=random", .groups = 38);
	tap_eq(SET_OF(SIMD), 15, "simd_order=random");
	PLACE("", .threads = 512);
	tap_eq(COUNT_OF(VGPR_BASE), 2, "a group's waves get their registers together");
	PLACE("wave_launch=staggered stagger_cycles=1000", .threads = 512);
	tap_eq(COUNT_OF(VGPR_BASE), 1, "staggered ones get those of an early finisher");
}

/* Of two dispatches that each fill the XCC, how many of the second's waves start at once. */
static uint32_t early_starters(const char *options)
{
	gpu_new(options);
	add_dispatch(&(struct kernel){ "s_sethalt 1", .groups = 4, .lds = 65536 });
	RUN(REPORT "s_sethalt 1", .groups = 4, .lds = 65536);
	return num_records;
}

int main(void)
{
	check_topology();
	check_fields();
	check_allocation();
	check_limits();
	check_strict_ses();
	check_choices();
	tap_eq(early_starters("cus=4"), 0, "dispatches of one queue start in order");
	tap_eq(early_starters("cus=4 overlap=interleaved"), 2, "or interleaved");
	return tap_done();
}
