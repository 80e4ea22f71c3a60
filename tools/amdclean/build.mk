# SPDX-License-Identifier: GPL-2.0 OR MIT
PKG_CONFIG ?= pkg-config

# msgpack-c was called msgpack before its version 6.
TOOL_PACKAGES = libdrm libdrm_amdgpu json-c libelf libzstd zlib yaml-0.1 \
	$(shell $(PKG_CONFIG) --exists msgpack-c && echo msgpack-c || echo msgpack)
TOOL_CFLAGS = -iquote tools/amdclean -iquote drivers/amdclean/core -iquote include \
	-idirafter $(O)/uapi \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(TOOL_PACKAGES)))
TOOL_LIBS = $(shell $(PKG_CONFIG) --libs $(TOOL_PACKAGES)) -lm

TOOL_SOURCES := $(wildcard tools/amdclean/*.c tools/amdclean/*/*.c drivers/amdclean/core/*.c)
TOOL_OBJS := $(TOOL_SOURCES:%.c=$(O)/%.o)

$(TOOL_OBJS): PART_CFLAGS = $(TOOL_CFLAGS)

# <linux/kfd_ioctl.h> includes <drm/drm.h>, which some distributions have only under libdrm's name.
$(O)/tools/amdclean/device/kfd.o: | $(O)/uapi/drm/drm.h
$(O)/uapi/drm/drm.h:
	@mkdir -p $(@D)
	echo '#include <libdrm/drm.h>' > $@

# All but main(), for the tests too.
$(O)/libamdclean.a: $(filter-out %/main.o,$(TOOL_OBJS))
	rm -f $@
	$(AR) rcs $@ $^

$(O)/amdclean: $(O)/tools/amdclean/main.o $(O)/libamdclean.a
	$(COMPILE) $(LDFLAGS) -o $@ $^ $(TOOL_LIBS)

tool: $(O)/amdclean
all: tool

install-tool: tool
	install -D -m 755 $(O)/amdclean $(DESTDIR)$(PREFIX)/bin/amdclean
install: install-tool

.PHONY: tool install install-tool
