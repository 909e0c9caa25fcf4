/* Little-endian words at any alignment. Unless the compiler is told that the CPU makes misaligned
 * accesses, each access asks whether it is aligned, and else moves a byte at a time. */
#pragma once
#include "cryptodse.h"

typedef uint32_t __attribute__((aligned(1), may_alias)) unaligned_word;

#ifdef __riscv_misaligned_fast
static inline uint32_t load32(const void *from) { return *(const unaligned_word *)from; }
static inline void store32(void *to, uint32_t word) { *(unaligned_word *)to = word; }
#else
typedef uint32_t __attribute__((may_alias)) aligned_word;
#define IS_ALIGNED(address, bytes) __builtin_expect((uintptr_t)(address) % (bytes) == 0, 1)

/* The bytes are volatile, or the compiler would join both branches into the slower. */
static inline __attribute__((always_inline)) uint32_t load32(const void *from)
{
    const volatile uint8_t *bytes = from;
    if (IS_ALIGNED(from, 4))
        return *(const aligned_word *)from;
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline __attribute__((always_inline)) void store32(void *to, uint32_t word)
{
    volatile uint8_t *bytes = to;
    if (IS_ALIGNED(to, 4))
        *(aligned_word *)to = word;
    else
        bytes[0] = word, bytes[1] = word >> 8, bytes[2] = word >> 16, bytes[3] = word >> 24;
}
#endif

#if __riscv_xlen == 64
typedef uint64_t __attribute__((may_alias)) aligned_double;

static inline uint64_t load64(const uint8_t *from)
{
    if (__builtin_expect((uintptr_t)from % 8 == 0, 1))
        return *(const aligned_double *)from;
    return (uint64_t)load32(from + 4) << 32 | load32(from);
}

static inline void store64(uint8_t *to, uint64_t value)
{
    if (__builtin_expect((uintptr_t)to % 8 == 0, 1))
        *(aligned_double *)to = value;
    else
        store32(to, value), store32(to + 4, value >> 32);
}
#endif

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
    size_t whole;
    __asm__(".option push\n.option arch, +zbkb\nrev8 %0, %1\n.option pop" : "=r"(whole) : "r"(word));
    return whole >> (__riscv_xlen - 32);
#elif defined(__clang__)
    return __builtin_bswap32(word);
#elif defined(__riscv_zbb) /* GCC's builtin may call its library */
    size_t whole;
    __asm__("rev8 %0, %1" : "=r"(whole) : "r"(word));
    return whole >> (__riscv_xlen - 32);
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
