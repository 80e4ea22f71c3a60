# SPDX-License-Identifier: GPL-2.0 OR MIT
sim_objects = $(patsubst %.c,$(O)/%.o,$(1))
SIM_DEVICE := tools/sim/main.c tools/sim/device/page_table.c
SIM_HARNESS := tools/sim/harness.c
SIM_OBJS := $(call sim_objects,$(filter-out $(SIM_DEVICE) $(SIM_HARNESS), \
	$(wildcard tools/sim/*.c tools/sim/*/*.c)))
OBJCOPY ?= objcopy

# The instruction set's float results must not depend on the host's compiler.
$(O)/tools/sim/%.o: PART_CFLAGS = -iquote tools/sim -O3 -fno-strict-aliasing -ffp-contract=off \
	-fno-math-errno -Wno-missing-field-initializers

$(O)/mi300x: $(SIM_OBJS) $(call sim_objects,$(SIM_DEVICE))
	$(COMPILE) $(LDFLAGS) -o $@ $^ -lm

# Only harness.h's names and isa_size() are exported, so that no other can meet one of a test's.
$(O)/libmi300x.a: $(SIM_OBJS) $(call sim_objects,$(SIM_HARNESS))
	$(LD) -r -o $(@:.a=.o) $^
	$(OBJCOPY) --wildcard --keep-global-symbol='sim_*' --keep-global-symbol=isa_size $(@:.a=.o)
	$(AR) rcs $@ $(@:.a=.o)

sim: $(O)/mi300x $(O)/libmi300x.a

.PHONY: sim
