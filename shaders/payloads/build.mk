# SPDX-License-Identifier: GPL-2.0 OR MIT
# A payload is a whole code object, with its descriptor and metadata, in the array NAME_object.
PAYLOAD_FLAGS := -target amdgcn-amd-amdhsa -mcpu=gfx942:xnack- -mcode-object-version=5
PAYLOAD_SOURCES := $(wildcard shaders/payloads/*.s shaders/payloads/*.cl)
SHADER_ARRAYS += $(addsuffix _object.h,$(basename $(notdir $(PAYLOAD_SOURCES))))

$(O)/%.gfx942.o: %.s
	@mkdir -p $(@D)
	clang$(LLVM_SUFFIX) $(PAYLOAD_FLAGS) -c -o $@ $<

$(O)/%.gfx942.o: %.cl $(wildcard tools/amdclean/payload/*_flags.h)
	@mkdir -p $(@D)
	clang$(LLVM_SUFFIX) $(PAYLOAD_FLAGS) -nogpulib -O2 -cl-kernel-arg-info -Wall -Werror \
		-I tools/amdclean -c -o $@ $<

# The comment section names the tools' builds, and would keep the arrays from reproducing.
$(O)/%.hsaco: $(O)/%.gfx942.o shaders/payloads/build.mk
	ld.lld$(LLVM_SUFFIX) -shared --no-undefined -o $@ $<
	llvm-objcopy$(LLVM_SUFFIX) --discard-all --remove-section=.comment $@

$(O)/include/%_object.h: $(O)/shaders/payloads/%.hsaco shaders/to-array
	@mkdir -p $(@D)
	shaders/to-array $(filter shaders/payloads/$*.%,$(PAYLOAD_SOURCES)) $*_object $< > $@

# The selftest's kernel stays out of include/, which is installed with the module's source.
WEIGHTS_ARRAY := selftests/helpers/recover-weights_object.h

$(O)/$(WEIGHTS_ARRAY): $(O)/selftests/helpers/recover-weights.hsaco shaders/to-array
	shaders/to-array selftests/helpers/recover-weights.s collect_object $< > $@

weights-array: $(O)/$(WEIGHTS_ARRAY)
	cp $< $(WEIGHTS_ARRAY)

check-weights-array: $(O)/$(WEIGHTS_ARRAY)
	@cmp $< $(WEIGHTS_ARRAY) || { echo 'run "make shaders"'; exit 1; }

shaders: weights-array
check-shaders: check-weights-array
.PHONY: weights-array check-weights-array
