/* Zero memory, even if nothing reads it again. */
#pragma once
#include <stddef.h>

static inline void erase(void *secret, size_t bytes)
{
    __builtin_memset(secret, 0, bytes);
    __asm__ volatile("" ::"r"(secret) : "memory");
}
