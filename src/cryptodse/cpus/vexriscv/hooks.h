/* The drivers' hooks for VexRiscv. Its accesses reach the bus in order, and its fence does nothing. */
#pragma once
#include <stdint.h>

#define CDSE_FENCE() __asm__ volatile("" ::: "memory")
#define CDSE_IRQ_WINDOW "nop; nop; nop; nop; "
#define CDSE_CACHE_LINE_BYTES 32

/* The cache is write-through, but a custom instruction may pass a store that is on its way.
 * A load that goes past the cache waits for those stores. */
#define CDSE_CACHE_CLEANS_ALL
#define CDSE_CACHE_CLEAN(address, bytes) (void)*(const volatile uint8_t *)CDSE_UNCACHED_RAM
#define CDSE_UNCACHED_RAM 0x80001000u

/* Its own instruction, which drops every line. */
#define CDSE_CACHE_INVALIDATE(address, bytes) __asm__ volatile(".4byte 0x500f" ::: "memory")
