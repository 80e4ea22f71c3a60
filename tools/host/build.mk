# SPDX-License-Identifier: GPL-2.0 OR MIT
VERSION := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' dkms.conf)
INSTALLED = $(DESTDIR)$(PREFIX)
SHARED = $(INSTALLED)/share/amdclean
DKMS_TREE = $(DESTDIR)/usr/src/amdclean-$(VERSION)

# Usage: $(call install_with_prefix,DIRECTORY,FILES under tools/host)
install_with_prefix = for file in $(wildcard $(addprefix tools/host/,$2)); do \
		install -D -m 644 -t "$1" $$file && \
		sed -Ei 's:/usr/(bin|libexec):$(PREFIX)/\1:' "$1/$${file\#\#*/}" || exit; \
	done

# Installs files only: nothing is loaded or enabled.
install-host:
	install -D -m 755 -t "$(INSTALLED)/sbin" tools/host/amdclean-setup
	install -D -m 755 -t "$(INSTALLED)/libexec/amdclean" tools/host/slurm/slurm-hook
	install -D -m 644 tools/host/amdclean.bash "$(INSTALLED)/share/bash-completion/completions/amdclean"
	install -D -m 644 -t "$(INSTALLED)/share/man/man1" Documentation/amdclean.1
	install -D -m 644 -t "$(INSTALLED)/share/man/man8" Documentation/amdclean-setup.8
	install -D -m 644 -t "$(SHARED)/kubernetes" tools/host/kubernetes/amdclean.yaml
	install -D -m 644 -t "$(SHARED)/prometheus" tools/host/prometheus/alerts.yml
	$(call install_with_prefix,$(INSTALLED)/lib/systemd/system,systemd/*)
	$(call install_with_prefix,$(SHARED)/kubernetes,kubernetes/*.json)
	$(call install_with_prefix,$(SHARED)/nhc,nhc/*)
	$(call install_with_prefix,$(SHARED)/slurm,slurm/*.conf)
install: install-host

# The module's source, where DKMS looks for it.
install-dkms:
	for file in dkms.conf Kbuild $$(find drivers/amdclean include -type f ! -name build.mk \
			! -name '.*' ! -name '*.o' ! -name '*.ko' ! -name '*.mod' ! -name '*.mod.c'); do \
		if [ -x $$file ]; then mode=755; else mode=644; fi; \
		install -D -m $$mode $$file "$(DKMS_TREE)/$$file" || exit; \
	done

.PHONY: install-host install-dkms
