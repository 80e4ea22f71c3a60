# SPDX-License-Identifier: GPL-2.0 OR MIT
# The programs that play tenants share lib/*.c.
TENANT_PROGRAMS := $(addprefix $(OUTPUT)/,$(basename $(notdir \
	$(shell grep -l '"lib/\(scene\|actor\).h"' /dev/null $(wildcard *.c helpers/*.c)))))
TENANT_OBJECTS := $(patsubst lib/%.c,$(OUTPUT)/lib-%.o,$(wildcard lib/*.c))

$(TENANT_OBJECTS): $(OUTPUT)/lib-%.o: lib/%.c $(wildcard lib/*.h)
	$(CC) $(CFLAGS) -c -o $@ $<

$(TENANT_PROGRAMS): $(TENANT_OBJECTS)
$(TENANT_PROGRAMS): LDLIBS += -lhsa-runtime64
