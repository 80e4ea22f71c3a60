// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What outlives a wave, whose it is, and what can erase it. */
#include <stdio.h>
#include <unistd.h>

#include "kernel.h"

/* Every wave lands on the same cells. */
#define ONE_PLACE "cu_order=fill simd_order=first "

/* A launch leaves 63 work-item ids and the top half of an address, which these zero. */
#define TIDY "v_mov_b32 v0, 0\n s_mov_b64 s[0:1], 0\n s_mov_b32 s2, 0\n"
#define WRITE(value)                                                              \
	"s_mov_b32 s9, " #value "\n v_mov_b32 v3, s9\n v_lshlrev_b32 v0, 2, v0\n" \
	"ds_write_b32 v0, v3\n s_waitcnt lgkmcnt(0)\n" TIDY
#define READ_BACK                                                                                  \
	"v_lshlrev_b32 v0, 2, v0\n ds_read_b32 v4, v0\n v_mov_b32 v5, s9\n s_waitcnt lgkmcnt(0)\n" \
	"global_store_dword v0, v3, s[0:1]\n global_store_dword v0, v5, s[0:1] offset:256\n"       \
	"global_store_dword v0, v4, s[0:1] offset:512\n"

static void run_as(uint32_t process, const char *code)
{
	sim_process(process);
	RUN(code, .lds = 512);
}

static void check_cells(const uint64_t *cells, uint64_t vgpr, uint64_t sgpr, uint64_t lds,
			const char *name)
{
	if (!tap_ok(cells[SIM_VGPR] == vgpr && cells[SIM_SGPR] == sgpr && cells[SIM_LDS] == lds,
		    "%s", name))
		tap_note("got %lu, %lu and %lu", cells[SIM_VGPR], cells[SIM_SGPR], cells[SIM_LDS]);
}

static void plant(const char *options)
{
	gpu_new(options);
	run_as(1, WRITE(7));
}

static void check_leak(void)
{
	plant(ONE_PLACE);
	check_cells(sim_audit(1).owned, 64, 1, 64, "a process owns the non-zero cells it wrote");
	check_cells(sim_audit(1).leaked, 0, 0, 0, "the first process finds nothing");
	run_as(2, READ_BACK);
	tap_ok(results[5] == 7 && results[64 + 5] == 7 && results[128 + 5] == 7,
	       "the next reads them from all three files");
	check_cells(sim_audit(2).leaked, 64, 1, 64, "they are leaked at its start");
	check_cells(sim_audit(2).read, 64, 1, 64, "and counted as read");

	plant(ONE_PLACE);
	run_as(2, WRITE(7));
	check_cells(sim_audit(1).owned, 0, 0, 0, "writing the same value changes the owner");
	check_cells(sim_audit(2).read, 0, 0, 0, "overwriting is not reading");
	run_as(3, WRITE(0));
	run_as(4, TIDY);
	check_cells(sim_audit(4).leaked, 0, 0, 0, "zeroed cells do not leak");

	plant(ONE_PLACE);
	run_as(2, TIDY "s_mov_b64 exec, 7\n v_mov_b32 v3, 1");
	run_as(3, TIDY "s_mov_b64 exec, 1\n v_mov_b32 v3, 1");
	tap_ok(sim_audit(1).owned[SIM_VGPR] == 61 && sim_audit(2).owned[SIM_VGPR] == 2 &&
		       sim_audit(3).owned[SIM_VGPR] == 1,
	       "each lane has its own owner");
}

static uint64_t leaked_to_xcc_1(const char *options)
{
	plant(options);
	sim_process(2);
	add_dispatch(&(struct kernel){ "" });
	submit(1, 0);
	sim_run(MAX_CYCLES);
	return sim_audit(2).leaked[SIM_LDS];
}

static void check_scope(void)
{
	tap_eq(leaked_to_xcc_1("xccs=2"), 64, "a leak counts over the partition");
	tap_eq(leaked_to_xcc_1("xccs=1"), 0, "and no further");

	gpu_new(ONE_PLACE);
	run_as(1, WRITE(7) "s_sethalt 1");
	check_cells(sim_audit(1).owned, 64, 1, 64, "a live wave's writes count");
	sim_kill();
	run_as(2, READ_BACK);
	tap_eq(results[0], 7, "a killed wave leaves its data");
}

static void check_launch(void)
{
	gpu_new("");
	RUN("", .threads = 3);
	check_cells(sim_audit(1).owned, 2, 1, 0, "a launch's values are the process's");

	gpu_new(ONE_PLACE);
	run_as(1, "v_mov_b32 v0, 9");
	RUN("", .threads = 1);
	tap_eq(sim_nonzero(SIM_VGPR), 63, "a launch leaves the idle lanes of v0");
	sim_set("launch_v0=all");
	RUN("", .threads = 1);
	tap_eq(sim_nonzero(SIM_VGPR), 0, "unless launch_v0=all");

	plant(ONE_PLACE "launch_sgprs=7");
	run_as(2, TIDY);
	check_cells(sim_audit(1).owned, 64, 0, 64, "launch_sgprs overwrites more SGPRs");
	plant(ONE_PLACE "launch_zeroes=registers");
	run_as(2, TIDY);
	check_cells(sim_audit(1).owned, 0, 0, 64, "launch_zeroes=registers");
	plant(ONE_PLACE "launch_zeroes=all");
	run_as(2, TIDY);
	check_cells(sim_audit(1).owned, 0, 0, 0, "launch_zeroes=all");
}

/* What stays of the special registers, once every numbered SGPR has been zeroed. */
static uint64_t specials_left(const char *options, uint32_t sgprs)
{
	gpu_new(options);
	RUN("s_mov_b32 m0, 1\n s_mov_b64 vcc, -1\n s_mov_b64 flat_scratch, -1\n"
	    "s_mov_b64 xnack_mask, -1",
	    .sgprs = sgprs);
	RUN(".set n, 0\n .rept 102\n s_mov_b32 s[n], 0\n .set n, n + 1\n .endr", .sgprs = 112);
	return sim_nonzero(SIM_SGPR);
}

static void check_specials(void)
{
	tap_eq(specials_left(ONE_PLACE, 96), 0, "special registers are the top of 96 SGPRs");
	tap_eq(specials_left(ONE_PLACE, 112), 6, "in 112 the special ones have no number");
	tap_eq(specials_left(ONE_PLACE "specials=slot", 96), 5,
	       "specials=slot keeps five in the slot");
}

static void check_wrapping(void)
{
	gpu_new(ONE_PLACE "alloc=next wrap=1");
	RUN(TIDY, .vgprs = 504);
	RUN(TIDY "v_mov_b32 v11, 7", .vgprs = 16);
	sim_set("alloc=lowest");
	run_as(2, READ_BACK);
	tap_ok(results[0] == 7 && sim_audit(2).read[SIM_VGPR] == 64,
	       "a wrapped wave's v11 is row 3 of the file");
}

/* All VGPRs, all LDS, and the first 384 SGPRs of each SIMD. */
static void fill_everything(uint32_t process, uint32_t value)
{
	char code[512];

	sprintf(code,
		"s_barrier\n v_lshlrev_b32 v0, 4, v0\n"
		".set n, 1\n .rept 127\n v_mov_b32 v[n], %u\n .set n, n + 1\n .endr\n"
		".irp at, 0, 16384, 32768, 49152\n ds_write_b128 v0, v[2:5] offset:\\at\n .endr\n"
		"v_mov_b32 v0, v1\n"
		".set n, 0\n .rept 96\n s_mov_b32 s[n], %u\n .set n, n + 1\n .endr",
		value, value);
	sim_process(process);
	RUN(code, .groups = 4, .threads = 1024, .vgprs = 128, .sgprs = 96, .lds = 65536);
}

static void check_sticky(const char *word, enum sim_file file)
{
	uint64_t want[SIM_FILES] = {};
	char options[100];

	want[file] = 1;
	for (int seed = 1; seed <= 3; seed++) {
		sprintf(options, "xccs=1 cus=4 seed=%d sticky=%s", seed, word);
		gpu_new(options);
		fill_everything(1, 7);
		fill_everything(2, 0);
		fill_everything(3, 0);
		check_cells(sim_audit(1).owned, want[0], want[1], want[2], options);
	}
	fill_everything(4, 9);
	check_cells(sim_audit(1).owned, 0, 0, 0, "a sticky cell can be overwritten");
}

static void check_power(void)
{
	plant("power_down=idle");
	check_cells(sim_audit(1).owned, 0, 0, 0, "power_down=idle erases after a job");

	gpu_new(ONE_PLACE "power_down=idle");
	add_dispatch(&(struct kernel){ WRITE(7), .lds = 512 });
	add_wait_idle();
	run_as(1, READ_BACK);
	tap_eq(results[0], 7, "but not inside one");

	plant("power_down=delay power_down_ms=3600000");
	check_cells(sim_audit(1).owned, 64, 1, 64, "power_down=delay waits");
	sim_set("power_down_ms=1");
	usleep(2000);
	check_cells(sim_audit(1).owned, 0, 0, 0, "and then erases");
}

int main(void)
{
	check_leak();
	check_scope();
	check_launch();
	check_specials();
	check_wrapping();
	check_sticky("vgpr", SIM_VGPR);
	check_sticky("sgpr sticky_cell=383", SIM_SGPR);
	check_sticky("lds", SIM_LDS);
	check_power();
	return tap_done();
}
