/* The drivers' hooks for CVA6 with its write-back cache. A fence there writes back and drops every
 * line, so it is kept for upkeep. The CPU keeps its accesses in order without one. */
#pragma once

#define CDSE_FENCE() __asm__ volatile("" ::: "memory")
#define CDSE_CACHE_LINE_BYTES 16
#define CDSE_CACHE_CLEANS_ALL
#define CDSE_CACHE_CLEAN(address, bytes) __asm__ volatile("fence" ::: "memory")
#define CDSE_CACHE_INVALIDATE CDSE_CACHE_CLEAN
