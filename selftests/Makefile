# SPDX-License-Identifier: GPL-2.0 OR MIT
# make run_tests, or make install INSTALL_PATH=DIR. Every *.c and *.sh here is a test.
OUTPUT ?= $(abspath ../build/selftests)
INSTALL_PATH ?= $(OUTPUT)/install

# The kselftest frame comes from the source of Linux 6.12 or later: a tree, or else the distribution's archive.
FRAME := tools/testing/selftests
KERNEL_SOURCE ?= $(patsubst %/$(FRAME)/lib.mk,%,$(firstword \
	$(wildcard /usr/src/linux/$(FRAME)/lib.mk /usr/src/linux-source-*/$(FRAME)/lib.mk) \
	$(OUTPUT)/linux/$(FRAME)/lib.mk))
KERNEL_ARCHIVE ?= $(lastword $(shell ls -v /usr/src/linux-source-*.tar.* 2> /dev/null))

HELPERS := $(basename $(notdir $(wildcard helpers/*.c)))
TEST_GEN_PROGS := $(basename $(wildcard *.c))
TEST_GEN_PROGS_EXTENDED := $(HELPERS)
TEST_PROGS := $(wildcard *.sh)
TEST_FILES := $(wildcard lib)

CFLAGS += -O2 -g -Wall -Wextra -Wno-unused-parameter -pthread -D_GNU_SOURCE=
CFLAGS += -isystem $(KERNEL_SOURCE)/$(FRAME) -I. -I../include $(shell pkg-config --cflags libdrm_amdgpu)
LDLIBS += -Wl,--as-needed $(shell pkg-config --libs libdrm_amdgpu libdrm)
LOCAL_HDRS += $(wildcard *.h lib/*.h helpers/*.h ../include/*.h)
vpath %.c helpers

# AMD's packages put ROCr here; a distribution's need no flags.
ROCM_PATH ?= $(wildcard /opt/rocm)
CFLAGS += $(ROCM_PATH:%=-isystem %/include)
LDFLAGS += $(foreach rocm,$(ROCM_PATH),-L$(rocm)/lib -Wl,-rpath,$(rocm)/lib)

# A program that includes ROCr's header gets its library.
ROCR_PROGRAMS := $(basename $(notdir $(shell grep -l 'hsa\.h' /dev/null $(wildcard *.c helpers/*.c))))
$(ROCR_PROGRAMS:%=$(OUTPUT)/%): LDLIBS += -lhsa-runtime64

# Outside the kernel's tree, the runner finds no settings file by itself.
export kselftest_override_timeout := $(shell sed -n 's/^timeout=//p' settings)
building_out_of_srctree := 1
RUNNER_PATH := $(INSTALL_PATH)
override INSTALL_PATH := $(RUNNER_PATH)/amdclean

# <linux/kfd_ioctl.h> includes <drm/drm.h>, which some distributions have only under libdrm's name.
CFLAGS += -idirafter $(OUTPUT)/uapi
$(shell mkdir -p $(OUTPUT)/uapi && ln -sfn $$(pkg-config --variable=includedir libdrm)/libdrm $(OUTPUT)/uapi/drm)

include $(KERNEL_SOURCE)/$(FRAME)/lib.mk
include $(wildcard *.mk)

$(OUTPUT)/linux/$(FRAME)/lib.mk:
	$(if $(KERNEL_ARCHIVE),,$(error No kernel source: install linux-source-6.12, or set KERNEL_SOURCE))
	mkdir -p $(OUTPUT)/linux
	tar -xf $(KERNEL_ARCHIVE) -C $(OUTPUT)/linux --strip-components=1 --wildcards \
		--no-wildcards-match-slash '*/$(FRAME)/lib.mk' '*/$(FRAME)/*kselftest*'

install: install_runner
install_runner:
	mkdir -p $(RUNNER_PATH)
	cp -R $(selfdir)/run_kselftest.sh $(selfdir)/kselftest $(RUNNER_PATH)
	$(MAKE) -s emit_tests COLLECTION=amdclean > $(RUNNER_PATH)/kselftest-list.txt

.PHONY: install_runner
