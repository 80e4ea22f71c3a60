/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Memory by GPU address. */
#ifndef SIM_VM_H
#define SIM_VM_H

#include "base.h"
#include "regs.h"

struct vm {
	u32 hub; /* GFXHUB_VM() or MMHUB_VM() */
	u32 vmid;
	u64 root; /* of the page tables; 0 to ask the hub */
};

#define SYSTEM_VM ((struct vm){ .hub = MMHUB_VM(0) })

/* The device has these two in page_table.c; the harness has its own. */

/* The host address of @va, good to the end of its page, or NULL. */
void *vm_translate(struct vm vm, u64 va, bool write);
/* A number for the address space that no other one gets, and never 0. */
u32 vm_process(struct vm vm);

/* The same address space, whatever the VMID is later given to. */
struct vm vm_pin(struct vm vm);

/* A page fault is fatal. */
void vm_read(struct vm vm, u64 va, void *data, size_t len);
void vm_write(struct vm vm, u64 va, const void *data, size_t len);
u32 vm_read32(struct vm vm, u64 va);
u64 vm_read64(struct vm vm, u64 va);
void vm_write32(struct vm vm, u64 va, u32 value);
void vm_write64(struct vm vm, u64 va, u64 value);
void vm_add64(struct vm vm, u64 va, u64 value);
void vm_copy(struct vm vm, u64 to, u64 from, size_t len);

#endif
