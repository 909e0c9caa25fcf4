/* Little-endian words at any alignment. They move a byte at a time, unless the compiler is told
 * that the CPU makes misaligned accesses. */
#pragma once
#include "cryptodse.h"

typedef uint32_t __attribute__((aligned(1), may_alias)) unaligned_word;

static inline uint32_t load32(const void *from) { return *(const unaligned_word *)from; }
static inline void store32(void *to, uint32_t word) { *(unaligned_word *)to = word; }

/* The same for a word's first one to three bytes, touching no others. */
static inline uint32_t load_bytes(const uint8_t *from, size_t count)
{
    uint32_t word = 0;
    while (count--)
        word = word << 8 | from[count];
    return word;
}

static inline void store_bytes(uint8_t *to, uint32_t word, size_t count)
{
    for (; count--; word >>= 8)
        *to++ = word;
}

static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static inline uint32_t swap_bytes(uint32_t word)
{
#if defined(HAS_REV8) && !defined(__riscv_zbb)
    /* Of Zbkb the hardware has only this, so the compiler must not know of the rest. */
    __asm__(".option push\n.option arch, +zbkb\nrev8 %0, %1\n.option pop" : "=r"(word) : "r"(word));
    return word;
#elif defined(__clang__)
    return __builtin_bswap32(word);
#elif defined(__riscv_zbb) /* GCC's builtin may call its library */
    __asm__("rev8 %0, %1" : "=r"(word) : "r"(word));
    return word;
#else
    return word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
#endif
}

static inline uint32_t load_big(const void *from) { return swap_bytes(load32(from)); }
static inline void store_big(void *to, uint32_t word) { store32(to, swap_bytes(word)); }

#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#define ROLLED _Pragma("clang loop unroll(disable)")
#else
#define UNROLLED _Pragma("GCC unroll 32")
#define ROLLED _Pragma("GCC unroll 1")
#endif
#define INLINE static inline __attribute__((always_inline))
