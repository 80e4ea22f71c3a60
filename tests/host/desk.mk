# SPDX-License-Identifier: GPL-2.0 OR MIT
# The programs that run core/ and the verification on the simulator, with no VM.
DESK_PROGRAMS := $(addprefix $(O)/,$(basename $(shell grep -l '"desk.h"' tests/host/*.c)))

$(DESK_PROGRAMS): $(O)/tests/lib/desk.o $(O)/libamdclean.a $(O)/libmi300x.a
$(DESK_PROGRAMS): LDLIBS += -lm
$(DESK_PROGRAMS:=.o) $(O)/tests/lib/desk.o: PART_CFLAGS = $(TOOL_CFLAGS) -iquote tests/lib -iquote tools/sim
