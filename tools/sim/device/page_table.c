// SPDX-License-Identifier: GPL-2.0 OR MIT
/* GPU addresses: the VRAM aperture, the GART and per-process page tables. */
#include "device.h"

#define PTE_VALID    BIT(0)
#define PTE_SYSTEM   BIT(1)
#define PTE_READABLE BIT(5)
#define PTE_WRITABLE BIT(6)
#define PDE_IS_PTE   BIT(54)
#define PTE_FURTHER  BIT(56)
#define PDE_ADDRESS  0xffffffffffc0ULL
#define PTE_ADDRESS  0xfffffffff000ULL

/* An entry of the root directory for addresses that nobody uses, and what we leave in it. */
#define TAG_ENTRY 384
#define TAG_MAGIC 0x5130

static void *physical(u64 entry, u64 addr)
{
	if (entry & PTE_SYSTEM)
		return guest_ram(addr, 1);
	return addr < VRAM_SIZE ? vram + addr : NULL;
}

static u64 table_entry(u64 pde, u64 index)
{
	u64 *entry = physical(pde, (pde & PDE_ADDRESS) + 8 * index);

	return pde & PTE_VALID && entry ? *entry : 0;
}

/* Returns the leaf, and in @shift the log2 of the bytes that it maps. */
static u64 walk(struct vm vm, u64 offset, u32 *shift)
{
	const u32 *hub = &regs[vm.hub];
	u32 depth = field(hub[VM_CNTL(vm.vmid)], 1, 2);
	u32 block = field(hub[VM_CNTL(vm.vmid)], 3, 4);
	u64 entry = vm_pin(vm).root;

	for (; depth; depth--) {
		*shift = 12 + block + 9 * depth;
		entry = table_entry(entry, offset >> *shift);
		offset %= BIT(*shift);
		if (entry & PDE_IS_PTE)
			return entry;
	}

	/*
	 * The last directory sets the page size of its table, 2 MiB with this
	 * driver. An entry there may point on to a table of 4 KiB pages.
	 */
	*shift = 12 + field(entry, 59, 5);
	entry = table_entry(entry, offset >> *shift);
	if (*shift == 12 || !(entry & PTE_FURTHER))
		return entry;
	offset %= BIT(*shift);
	*shift = 12;
	return table_entry(entry, offset >> 12);
}

void *vm_translate(struct vm vm, u64 va, bool write)
{
	u64 start = pair(&regs[vm.hub + VM_START(vm.vmid)]);
	u64 end = pair(&regs[vm.hub + VM_END(vm.vmid)]);
	u64 need = PTE_VALID | (write ? PTE_WRITABLE : PTE_READABLE), pte;
	u32 shift;

	va %= BIT(48);
	if (!vm.vmid && va - VRAM_MC_BASE < VRAM_SIZE)
		return vram + (va - VRAM_MC_BASE);
	if (va >> 12 < start || va >> 12 > end)
		return NULL;
	pte = walk(vm, va - (start << 12), &shift);
	if ((pte & need) != need)
		return NULL;
	return physical(pte, (pte & PTE_ADDRESS) + va % BIT(shift));
}

/*
 * amdgpu gives a new process the PASID and the root directory of one that has gone, but it clears
 * the directory. So the number lives there, in an entry that stays invalid.
 */
u32 vm_process(struct vm vm)
{
	static u32 processes;
	u64 root = vm_pin(vm).root, *tag;

	if (!vm.vmid)
		fatal("a dispatch in the driver's own address space");
	tag = physical(root, (root & PDE_ADDRESS) + 8 * TAG_ENTRY);
	if (!tag || *tag & PTE_VALID)
		fatal("vmid %u: no room in the root directory for the process number", vm.vmid);
	if (field(*tag, 0, 16) != TAG_MAGIC)
		*tag = (u64)++processes << 16 | TAG_MAGIC;
	return field(*tag, 16, 32);
}
