/* The hooks that fit the drivers to a chip. Define them on the command line, or in a header that
 * CDSE_PORT_HEADER names. */
#pragma once
#include "cryptodse.h"

#ifdef CDSE_PORT_HEADER
#include CDSE_PORT_HEADER
#endif

/* Every access before it, to memory or to a register, takes effect before any access after it. */
#ifndef CDSE_FENCE
#define CDSE_FENCE() __asm__ volatile("fence iorw, iorw" ::: "memory")
#endif

/* With CDSE_SHARED_IRQ, every engine raises the machine external interrupt, whose handler is
 * cdse_irq_11. A driver enables it only while it waits. */
#ifdef CDSE_SHARED_IRQ
#define CDSE_IRQ_BIT(line) (1u << 11)
#else
#define CDSE_IRQ_BIT(line) (1u << (line))
#endif

/* Instructions for a CPU that takes a waiting interrupt only some cycles after it is unmasked. */
#ifndef CDSE_IRQ_WINDOW
#define CDSE_IRQ_WINDOW ""
#endif

/* For a data cache that the engine does not see, define all three:
 *
 *   CDSE_CACHE_LINE_BYTES                  the longest line, a power of two
 *   CDSE_CACHE_CLEAN(address, bytes)       write back each dirty line that the range touches
 *   CDSE_CACHE_INVALIDATE(address, bytes)  drop each line that the range touches
 *
 * A range has any alignment, and is never empty. The drivers fence on both sides of the hooks.
 * Define CDSE_CACHE_CLEANS_ALL too if one clean serves for every range. */
#if defined(CDSE_CACHE_LINE_BYTES) != defined(CDSE_CACHE_CLEAN) ||                                 \
    defined(CDSE_CACHE_LINE_BYTES) != defined(CDSE_CACHE_INVALIDATE)
#error "define all of CDSE_CACHE_LINE_BYTES, CDSE_CACHE_CLEAN and CDSE_CACHE_INVALIDATE, or none"
#endif
