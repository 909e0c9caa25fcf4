/* The drivers' hooks for CVA6 with its write-through cache. It keeps its accesses to registers in
 * order, so only memory that an engine shares needs a fence. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#define CDSE_FENCE() __asm__ volatile("" ::: "memory")
#define CDSE_CACHE_LINE_BYTES 16

/* No line is ever dirty, but stores wait in a buffer, which a fence drains. */
#define CDSE_CACHE_CLEANS_ALL
#define CDSE_CACHE_CLEAN(address, bytes) __asm__ volatile("fence" ::: "memory")

/* There is no Zicbom. An atomic drops its line in about 20 cycles, and turning the cache off and on
 * drops all lines in about 260. */
static inline void upkeep_drop_lines(const void *address, size_t bytes)
{
    uintptr_t line = (uintptr_t)address & -CDSE_CACHE_LINE_BYTES, end = (uintptr_t)address + bytes;
    if (bytes > 16 * CDSE_CACHE_LINE_BYTES) {
#ifdef CDSE_LINUX /* that CSR is the machine mode's */
        if (cdse_linux_drop_cache())
            return;
#else
        __asm__ volatile("csrwi 0x701, 0\n\tcsrwi 0x701, 1" ::: "memory");
        return;
#endif
    }
    for (; line < end; line += CDSE_CACHE_LINE_BYTES)
        __asm__ volatile("amoor.w x0, x0, (%0)" ::"r"(line) : "memory");
}
#define CDSE_CACHE_INVALIDATE upkeep_drop_lines
