# SPDX-License-Identifier: GPL-2.0 OR MIT
# The arrays in include/ are committed, so only `make shaders` and `make check-shaders` need LLVM.
# A rule makes $(O)/include/NAME; SHADER_ARRAYS lists each NAME.
LLVM_SUFFIX ?= -19
GFX942_AS = llvm-mc$(LLVM_SUFFIX) -triple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj

SHADER_ARRAYS := $(patsubst shaders/%.s,%_shader.h,$(wildcard shaders/*.s))
include $(wildcard shaders/payloads/build.mk)

# Each section .text.KERNEL becomes the array amdclean_KERNEL_hex. The drop-in has amdgpu's name.
ARRAY_PREFIX = amdclean_
$(O)/include/gfx_v9_4_3_cleaner_shader.h: ARRAY_PREFIX =

$(O)/include/%_shader.h: shaders/%.s $(wildcard shaders/*.inc) shaders/to-array
	@mkdir -p $(@D)
	$(GFX942_AS) -I shaders -o $@.o $<
	set -e; arrays=; \
	for kernel in $$(llvm-readelf$(LLVM_SUFFIX) -S $@.o | sed -n 's/.* \.text\.\(\w*\).*/\1/p'); do \
		llvm-objcopy$(LLVM_SUFFIX) -O binary -j .text.$$kernel $@.o $@.$$kernel; \
		arrays="$$arrays $(ARRAY_PREFIX)$${kernel}_hex $@.$$kernel"; \
	done; \
	shaders/to-array $< $$arrays > $@

shaders: $(SHADER_ARRAYS:%=$(O)/include/%)
	cp $(SHADER_ARRAYS:%=$(O)/include/%) include/

check-shaders: $(SHADER_ARRAYS:%=$(O)/include/%)
	@for array in $(SHADER_ARRAYS); do \
		cmp $(O)/include/$$array include/$$array || { echo 'run "make shaders"'; exit 1; }; \
	done

.PHONY: shaders check-shaders
