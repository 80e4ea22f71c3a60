# SPDX-License-Identifier: GPL-2.0 OR MIT
$(O)/tests/host/payloads: $(O)/tests/lib/shapes.o
$(O)/tests/host/payloads $(O)/tests/host/loader: LDLIBS += $(TOOL_LIBS)
$(O)/tests/lib/shapes.o: PART_CFLAGS = $(TOOL_CFLAGS)
$(O)/tests/host/loader: $(O)/tests/objects/registers.hsaco $(O)/tests/objects/grid.hsaco
