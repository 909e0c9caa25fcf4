/* AES with the Zkne and Zknd instructions. */
#pragma once
#include "crypto_instructions.h"
#include "words.h"

#if TUNED
/* Volatile keeps the order: a result cannot be used by the very next instruction. */
#define AES32(name, row)                                                                           \
    ({                                                                                             \
        __asm__ volatile(#name " %0, %0, %1, " #row : "+r"(sum) : "r"(word));                      \
        sum;                                                                                       \
    })
#else
#define AES32(name, row) __riscv_##name(sum, word, row)
#endif

#define BY_ROW(name)                                                                               \
    (row == 0 ? AES32(name, 0) : row == 1 ? AES32(name, 1) : row == 2 ? AES32(name, 2) : AES32(name, 3))

INLINE uint32_t look_up(int inverse, int last, uint32_t sum, uint32_t word, int row)
{
    if (inverse)
        return last ? BY_ROW(aes32dsi) : BY_ROW(aes32dsmi);
    return last ? BY_ROW(aes32esi) : BY_ROW(aes32esmi);
}

#include "rounds.h"
