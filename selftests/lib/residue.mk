# SPDX-License-Identifier: GPL-2.0 OR MIT
# For the top Makefile: the selftests' kernel, as a code object for ROCr and bare code for libdrm.
RESIDUE_ARRAYS := selftests/lib/residue_arrays.h

$(O)/$(RESIDUE_ARRAYS): selftests/lib/residue.s shaders/to-array
	@mkdir -p $(@D)
	$(GFX942_AS) -o $@.o $<
	ld.lld$(LLVM_SUFFIX) -shared -o $@.so $@.o
	llvm-objcopy$(LLVM_SUFFIX) -R .comment $@.so
	llvm-objcopy$(LLVM_SUFFIX) -O binary -j .text $@.o $@.text
	shaders/to-array $< residue_object $@.so residue_code $@.text > $@

residue-arrays: $(O)/$(RESIDUE_ARRAYS)
	cp $< $(RESIDUE_ARRAYS)

check-residue-arrays: $(O)/$(RESIDUE_ARRAYS)
	@cmp $< $(RESIDUE_ARRAYS) || { echo 'run "make shaders"'; exit 1; }

shaders: residue-arrays
check-shaders: check-residue-arrays
.PHONY: residue-arrays check-residue-arrays
