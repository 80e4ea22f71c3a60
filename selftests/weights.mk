# SPDX-License-Identifier: GPL-2.0 OR MIT
# recover-weights runs the tool's own payload, so the tool's Makefile builds it.
TOOL_O := $(abspath $(if $(filter /%,$(O)),$(O),$(OUTPUT)/tool))

$(OUTPUT)/recover-weights: FORCE
	$(MAKE) -C .. O=$(TOOL_O) $(TOOL_O)/selftests/helpers/recover-weights
	cp -u $(TOOL_O)/selftests/helpers/recover-weights $@

FORCE:
