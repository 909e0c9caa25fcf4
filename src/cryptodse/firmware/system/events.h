/* `rtl/cdse_system.sv` logs a0 at each of these markers; `sim/events.py` has the same numbers. */
#pragma once
#include <stdint.h>

enum { REGION_BEGINS = 6, REGION_ENDS, PRINTS, OUTPUTS, NAMES = 12, ABORTS, HEAP_BYTES };

#define REPORT(marker, value)                                                                      \
    do {                                                                                           \
        register uintptr_t a0 __asm__("a0") = (uintptr_t)(value);                                  \
        __asm__ volatile("slti x0, x0, %1" ::"r"(a0), "i"(marker) : "memory");                     \
    } while (0)
