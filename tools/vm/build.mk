# SPDX-License-Identifier: GPL-2.0 OR MIT
# What goes into the guest. tools/vm/prepare asks for it, inside the Debian root.
GUEST_PROGRAMS := $(patsubst %.c,$(O)/%,$(wildcard tests/guest/*.c))
GUEST_SCRIPTS := $(filter-out %.c %.h %.mk,$(wildcard tools/vm/guest/bin/* tests/guest/*))

$(O)/tests/guest/%.o: PART_CFLAGS += -Iinclude -Itests/lib -I/usr/include/libdrm
$(GUEST_PROGRAMS): %: %.o
	$(COMPILE) $(LDFLAGS) -o $@ $^ -Wl,--as-needed $(LDLIBS) -ldrm_amdgpu -ldrm -lhsa-runtime64 -lm

guest-programs: $(O)/amdclean $(GUEST_PROGRAMS)

debug-kernel:
	@tools/vm/debug-kernel $(KERNEL_SOURCE)

.PHONY: guest-programs debug-kernel

ifdef RIG_MODULE
rig-module: $(RIG_MODULE)/amdclean.ko

# Even an idle kbuild takes seconds, so ask it only after a change.
$(RIG_MODULE)/amdclean.ko: $(MODULE_FILES) $(RIG_KDIR:%=%/Module.symvers)
	$(if $(RIG_KDIR),$(MAKE) O=$(@D) KVER=rig KDIR=$(RIG_KDIR) module \
		KBUILD_FLAGS="-s -j$$(nproc) CONFIG_DEBUG_INFO_BTF_MODULES=")
	strip --strip-debug -o $@ $(@D)/module/rig/amdclean.ko

# depmod is slow in the guest.
$(RIG_MODULE)/index: $(RIG_MODULE)/amdclean.ko
	rm -rf $@
	mkdir -p $@/lib/modules/$(RELEASE)/extra
	cp -Rs /kernel/lib/modules/$(RELEASE)/kernel $@/lib/modules/$(RELEASE)
	cp /kernel/lib/modules/$(RELEASE)/modules.* $@/lib/modules/$(RELEASE)
	cp $< $@/lib/modules/$(RELEASE)/extra
	depmod -b $@ $(RELEASE)
	rm -r $@/lib/modules/$(RELEASE)/kernel

rig-selftests:
	$(MAKE) -C selftests OUTPUT=$(O)/selftests INSTALL_PATH=/tmp/stage/opt/selftests install > /dev/null

/job/programs.tar: guest-programs $(RIG_MODULE)/index rig-selftests
	install -D -t /tmp/stage/usr/local/bin $(O)/amdclean $(GUEST_PROGRAMS) $(GUEST_SCRIPTS)
	for helper in $(basename $(notdir $(wildcard selftests/helpers/*.c))); do \
		ln -s /opt/selftests/amdclean/$$helper /tmp/stage/usr/local/bin; \
	done
	cp -R $(RIG_MODULE)/index/lib /tmp/stage/usr
	tar -cf $@ -C /tmp/stage --mode=a+rX opt usr

.PHONY: rig-module rig-selftests
endif
