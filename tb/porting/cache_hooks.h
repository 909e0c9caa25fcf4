/* The hooks for the cache in `ported_cpu.sv`. */
#pragma once

/* Like most that a chip's library has, it is a function that writes to its stack frame. */
__attribute__((noinline)) static void cache_upkeep(int operation, const void *address, size_t bytes)
{
    volatile uint32_t *cache = (volatile uint32_t *)0x70000000;
    volatile size_t count = bytes;
    cache[0] = (uintptr_t)address;
    cache[operation] = count;
}

#define CDSE_CACHE_LINE_BYTES 64
#define CDSE_CACHE_CLEAN(address, bytes) cache_upkeep(1, address, bytes)
#define CDSE_CACHE_INVALIDATE(address, bytes) cache_upkeep(2, address, bytes)
