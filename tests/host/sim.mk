# SPDX-License-Identifier: GPL-2.0 OR MIT
SIM_TESTS := $(patsubst %.c,$(O)/%,$(wildcard tests/host/sim-*.c))

$(SIM_TESTS): $(O)/tests/sim/kernel.o $(O)/libmi300x.a
$(SIM_TESTS): LDLIBS += -lm
$(SIM_TESTS:=.o) $(O)/tests/sim/kernel.o: PART_CFLAGS = -iquote tools/sim -iquote tests/sim \
	-iquote tests/lib -Wno-missing-field-initializers \
	-DASSEMBLER='"$(GFX942_AS) | llvm-objcopy$(LLVM_SUFFIX) -O binary -j .text - -"'
