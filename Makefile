# SPDX-License-Identifier: GPL-2.0 OR MIT
# Each part keeps its rules in its own build.mk. All output goes under $(O).
O ?= build
PREFIX ?= /usr/local

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wno-unused-parameter
COMPILE = $(CC) -std=gnu11 -D_GNU_SOURCE $(WARNINGS) $(CPPFLAGS) $(CFLAGS)

all:

include $(wildcard shaders/build.mk drivers/*/build.mk tools/*/build.mk tests/build.mk)

# A part adds its own flags with a pattern rule: $(O)/DIR/%.o: PART_CFLAGS = ...
$(O)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) $(PART_CFLAGS) -MMD -MP -c -o $@ $<

-include $(shell find $(O) -name '*.d' ! -name '.*' 2> /dev/null)

clean:
	rm -rf $(O)

.PHONY: all clean
.DELETE_ON_ERROR:
