# SPDX-License-Identifier: GPL-2.0 OR MIT
obj-m := amdclean.o

amdclean-y := $(addprefix drivers/amdclean/, \
	admission.o channel.o earlier.o gate.o holder.o hook.o jobs.o main.o \
	parameter.o partition.o path.o registry.o sysfs.o tenant.o topology.o witness.o \
	core/clean.o core/coverage.o core/gauge.o core/pm4.o core/receipt.o core/runner.o \
	core/shape.o core/walk.o)

ccflags-y := -I$(src)/include -I$(src)/drivers/amdclean

# Distributions backport freely, so ask the headers and never the version.
amdclean-probe = $(shell grep -qsw '$(2)' $(3) && echo -DHAVE_$(1))
amdclean-probes := \
	$(call amdclean-probe,FTRACE_REGS,ftrace_get_regs,$(srctree)/include/linux/ftrace.h) \
	$(call amdclean-probe,DMA_RESV_USAGE,dma_resv_usage,$(srctree)/include/linux/dma-resv.h) \
	$(call amdclean-probe,DMA_RESV_RCU,dma_resv_get_fences_rcu,$(srctree)/include/linux/dma-resv.h) \
	$(call amdclean-probe,FTRACE_FREE_FILTER,ftrace_free_filter,$(objtree)/Module.symvers) \
	$(call amdclean-probe,FPUT_SYNC,__fput_sync,$(objtree)/Module.symvers)
ccflags-y += $(amdclean-probes)
