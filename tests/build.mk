# SPDX-License-Identifier: GPL-2.0 OR MIT
# Tests and benches are found by name; Documentation/testing.rst has the rules.
ALL_TESTS := $(sort $(wildcard tests/host/*.c tests/host/*.sh tests/rig/*.sh))
SLOW_TESTS := $(filter %.slow.c %.slow.sh,$(ALL_TESTS))
SOAK_TESTS := $(filter %.soak.c %.soak.sh,$(ALL_TESTS))
QUICK_TESTS := $(filter-out $(SLOW_TESTS) $(SOAK_TESTS),$(ALL_TESTS))
programs_of = $(patsubst %.c,$(O)/%,$(filter %.c,$(1)))
BENCH_PROGRAMS := $(call programs_of,$(wildcard bench/*.c))
HOST_PROGRAMS := $(call programs_of,$(ALL_TESTS)) $(BENCH_PROGRAMS)
TEST_DEPS += $(O)/mi300x $(O)/amdclean

include $(wildcard tests/host/*.mk tests/guest/*.mk bench/*.mk)

$(HOST_PROGRAMS:=.o): override CPPFLAGS += -Itests/lib
$(HOST_PROGRAMS): %: %.o
	$(COMPILE) $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(LDLIBS) -lm

host-packages:
	@tools/vm/install-packages tools/vm/host-packages

test-packages:
	@tools/vm/install-packages tools/vm/host-packages tests/packages

# A make of its own builds, since pkg-config knows a library only once it is installed.
BUILD = @$(MAKE) -s --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc))

test: TESTS = $(or $(T),$(QUICK_TESTS))
test-host: TESTS = $(or $(T),$(filter tests/host/%,$(QUICK_TESTS)))
test-slow: TESTS = $(or $(T),$(SLOW_TESTS))
soak: TESTS = $(or $(T),$(SOAK_TESTS))
soak: export TEST_TIMEOUT ?= 86400
test test-host test-slow soak: test-packages
	$(BUILD) $(TEST_DEPS) $(call programs_of,$(TESTS))
	@O=$(O) tests/run $(TESTS)

# A report must fail even a test that expects a failure's exit status.
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
test-sanitize: export ASAN_OPTIONS := abort_on_error=1
test-sanitize: export UBSAN_OPTIONS := abort_on_error=1:print_stacktrace=1
test-sanitize:
	@$(MAKE) --no-print-directory O=$(O)/sanitize CFLAGS='-O2 -g $(SANITIZE)' test-host

bench: test-packages
	$(BUILD) $(TEST_DEPS) $(BENCH_PROGRAMS)
	@status=0; for bench in $(or $(T),$(sort $(wildcard bench/*.sh))); do \
		echo "== $$bench"; O=$(abspath $(O)) $$bench || status=1; \
	done; exit $$status

demo: host-packages

host-programs: $(TEST_DEPS) $(HOST_PROGRAMS)

lint:
	@O=$(O) .ci/lint $(F)

html:
	sphinx-build -q -W --keep-going -b html Documentation $(O)/html

.PHONY: host-packages test-packages host-programs
.PHONY: test test-host test-sanitize test-slow soak bench demo lint html
