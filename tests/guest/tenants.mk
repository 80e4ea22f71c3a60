# SPDX-License-Identifier: GPL-2.0 OR MIT
# disturb-handover plays its tenants with the selftests' library.
TENANT_OBJECTS := $(patsubst selftests/lib/%.c,$(O)/tests/guest/tenant-%.o,$(wildcard selftests/lib/*.c))

$(O)/tests/guest/tenant-%.o: selftests/lib/%.c
	@mkdir -p $(@D)
	$(COMPILE) $(PART_CFLAGS) -MMD -MP -c -o $@ $<

$(O)/tests/guest/disturb-handover: $(TENANT_OBJECTS)
$(O)/tests/guest/disturb-handover.o: PART_CFLAGS += -Iselftests
