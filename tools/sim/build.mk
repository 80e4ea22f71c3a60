# SPDX-License-Identifier: GPL-2.0 OR MIT
SIM_OBJS := $(patsubst %.c,$(O)/%.o,$(wildcard tools/sim/*.c))

$(O)/mi300x: $(SIM_OBJS)
	$(COMPILE) $(LDFLAGS) -o $@ $^
