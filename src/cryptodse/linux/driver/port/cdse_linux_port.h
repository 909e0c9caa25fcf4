/* The hooks of cdse_port.h, within Linux. */
#pragma once
#include "cdse_linux.h"

extern const uintptr_t cdse_linux_registers; /* set once, before any call */
#define CDSE_REGISTERS_BASE cdse_linux_registers

#if __has_include("cdse_cpu_hooks.h")
#include "cdse_cpu_hooks.h"
#else /* the kernel's DMA mapping does all the upkeep */
#define CDSE_CACHE_LINE_BYTES 4
#define CDSE_CACHE_CLEAN(address, bytes) ((void)0)
#define CDSE_CACHE_INVALIDATE CDSE_CACHE_CLEAN
#endif
