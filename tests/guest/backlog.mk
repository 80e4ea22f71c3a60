# SPDX-License-Identifier: GPL-2.0 OR MIT
$(O)/tests/guest/leave-backlog: $(O)/libamdclean.a
$(O)/tests/guest/leave-backlog: LDLIBS += $(TOOL_LIBS)
$(O)/tests/guest/leave-backlog.o: PART_CFLAGS += $(TOOL_CFLAGS)
