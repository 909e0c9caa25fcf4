/* The simulation logs a0 at each of these markers. */
#pragma once
#include <stdint.h>

#include "cdse_markers.h"

#define REPORT(marker, value)                                                                      \
    do {                                                                                           \
        register uintptr_t a0 __asm__("a0") = (uintptr_t)(value);                                  \
        __asm__ volatile("slti x0, x0, %1" ::"r"(a0), "i"(CDSE_MARKER_##marker) : "memory");       \
    } while (0)
