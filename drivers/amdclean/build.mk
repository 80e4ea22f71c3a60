# SPDX-License-Identifier: GPL-2.0 OR MIT
KVER ?= $(shell uname -r)
KDIR ?= /lib/modules/$(KVER)/build
MODULE_DIR = $(abspath $(O))/module/$(KVER)
MODULE_FILES := Kbuild $(wildcard include/*.h drivers/amdclean/*.[ch] drivers/amdclean/core/*.[ch])

# Kbuild writes beside the sources, so it gets a copy. It has its own use for O and CFLAGS.
KBUILD = env -u O -u CFLAGS -u MAKEFLAGS $(MAKE) -C $(KDIR) M=$(MODULE_DIR) $(KBUILD_FLAGS)
NO_HEADERS = no kernel headers in $(KDIR). Install linux-headers-$(KVER) (Debian, Ubuntu) or \
	kernel-devel (RHEL), or set KVER or KDIR

ifneq ($(wildcard $(KDIR)/Makefile),)
module:
	@mkdir -p $(MODULE_DIR)
	@cp -u --parents $(MODULE_FILES) $(MODULE_DIR)
	$(KBUILD) modules

install-module: module
	$(KBUILD) INSTALL_MOD_PATH=$(abspath $(DESTDIR)) INSTALL_MOD_DIR=extra modules_install

all: module
install: install-module
else
module install-module:
	$(error Cannot build the module: $(NO_HEADERS))

without-module:
	@echo 'warning: the module is left out: $(NO_HEADERS).' >&2

all install: without-module
endif

.PHONY: module install-module without-module install

include $(wildcard selftests/lib/residue.mk)
