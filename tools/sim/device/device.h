/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The PCI device, as amdgpu sees it. */
#ifndef SIM_DEVICE_H
#define SIM_DEVICE_H

#include "cp/cp.h"

#define VRAM_SIZE    (4ULL << 30)
#define VRAM_MC_BASE 0x8000000000ULL
#define VBIOS_SIZE   0x1000
#define SOS_VERSION  0x00360100

/* vfio_user.c */
int vfio_accept(const char *path);
bool vfio_serve(int sock);
void *guest_ram(u64 addr, size_t len);
void raise_msi(void);

/* pci.c */
extern u8 *vram;
extern int vram_fd;
void pci_init(void);
u64 pci_region_size(u32 region);
void pci_access(u32 region, u64 offset, void *data, u32 len, bool write);

/* control.c */
#define CONTROL_COMMANDS 1024 /* offsets in configuration space */
#define CONTROL_ANSWER	 2048
#define CONTROL_BYTES	 1024
void control_init(char *answer);
void control_put(char c);

/* regs.c */
extern u32 regs[NUM_REGS];
void gpu_reset(void);
void repartition(u32 xccs);
u32 reg_read(u32 reg);
void reg_write(u32 reg, u32 value);

/* ih.c */
void irq_end_of_pipe(const struct queue *q, u32 context);
void irq_sdma_trap(const struct queue *q, u32 context);

/* psp.c, smu.c */
void psp_reset(void);
u32 psp_heartbeat(void);
void psp_write(u32 reg, u32 value);
void smu_message(u32 message);

/* tables.c, firmware.c */
void build_discovery(u8 *table);
void build_vbios(u8 *rom);
void write_firmware(const char *dir);

#endif
