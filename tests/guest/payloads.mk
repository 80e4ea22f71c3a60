# SPDX-License-Identifier: GPL-2.0 OR MIT
PAYLOAD_GUESTS := $(O)/tests/guest/convolutions $(O)/tests/guest/rocr-winograd

$(O)/tests/guest/convolutions: $(O)/tests/lib/shapes.o
$(PAYLOAD_GUESTS): $(O)/libamdclean.a
$(PAYLOAD_GUESTS): LDLIBS += $(TOOL_LIBS)
$(PAYLOAD_GUESTS:=.o): PART_CFLAGS += $(TOOL_CFLAGS)

# selftests/weights.mk would otherwise build it at the same time.
rig-selftests: $(O)/libamdclean.a

# For selftests/weights.mk.
$(O)/selftests/helpers/recover-weights.o: PART_CFLAGS = $(TOOL_CFLAGS)
$(O)/selftests/helpers/recover-weights: %: %.o $(O)/libamdclean.a
	$(COMPILE) $(LDFLAGS) -o $@ $^ $(TOOL_LIBS)
