# SPDX-License-Identifier: GPL-2.0 OR MIT
ISA_ALONE := $(patsubst %.c,$(O)/%.o,$(wildcard tools/sim/isa/*.c) tests/isa/host.c)

$(O)/tests/isa/%.o: PART_CFLAGS = -iquote tools/sim -fno-strict-aliasing
$(O)/tests/isa/run-wave: $(O)/tests/isa/run-wave.o $(ISA_ALONE)
	$(COMPILE) $(LDFLAGS) -o $@ $^ -lm
TEST_DEPS += $(O)/tests/isa/run-wave

$(O)/tests/host/isa-decoder.o: PART_CFLAGS += -iquote tools/sim
$(O)/tests/host/isa-decoder: $(ISA_ALONE)

ISA_KERNELS := tests/isa/kernels.cl tests/isa/kernels.h tests/isa/cases.def
ISA_OPENCL = clang$(LLVM_SUFFIX) -cl-std=CL2.0 -cl-fp32-correctly-rounded-divide-sqrt -w -c

$(O)/tests/isa/kernels-%.hsaco: $(ISA_KERNELS)
	@mkdir -p $(@D)
	$(ISA_OPENCL) --target=amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -$* -o $@.o $<
	ld.lld$(LLVM_SUFFIX) -shared -o $@ $@.o

$(O)/tests/isa/kernels-host.o: $(ISA_KERNELS)
	@mkdir -p $(@D)
	$(ISA_OPENCL) -O0 -fPIC -o $@ $<

$(O)/tests/host/isa-kernels.o: PART_CFLAGS += -iquote tools/sim
$(O)/tests/host/isa-kernels: $(O)/tests/isa/kernels-host.o $(O)/libmi300x.a \
	| $(patsubst %,$(O)/tests/isa/kernels-%.hsaco,O0 O1 O2 O3 Os)
