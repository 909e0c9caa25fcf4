/* How the mailbox's CPU takes the host's buffers, and gives them back. Part of guest.c. */
#pragma once
#include "cache_upkeep.h"

static inline int is_shared(const void *buffer, size_t bytes)
{
    uintptr_t at = (uintptr_t)buffer;
    return !bytes || (at >= SHARED_BEGIN && at < SHARED_END && bytes <= SHARED_END - at);
}

#ifdef CDSE_CACHE_LINE_BYTES
static shared_buffer borrowed[6]; /* a descriptor, and the five buffers of an AEAD */
static size_t borrowed_count;

/* Returns whether the buffer lies in shared RAM. Call it before writing to any of them. */
static int borrow(const void *buffer, size_t bytes)
{
    if (!is_shared(buffer, bytes) || borrowed_count == sizeof borrowed / sizeof *borrowed)
        return 0;
    upkeep_invalidate(buffer, bytes);
    borrowed[borrowed_count++] = (shared_buffer){.address = buffer, .bytes = bytes};
    return 1;
}

static void return_buffers(void)
{
    upkeep_clean(borrowed, borrowed_count);
    borrowed_count = 0;
}
#else
#define borrow is_shared
static inline void return_buffers(void) {}
#endif
