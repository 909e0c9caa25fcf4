/* GHASH by carry-less multiplication, with no tables. */
#pragma once
#include "ghash.h"

typedef struct {
    uint32_t h[4];
} ghash_key;

static void set_ghash_key(ghash_key *key, const uint32_t h[4]) { __builtin_memcpy(key->h, h, 16); }

#if defined(HAS_CLMUL) && __riscv_xlen == 64
INLINE void carryless(uint64_t out[2], uint64_t a, uint64_t b)
{
    __asm__("clmulh %0, %1, %2" : "=r"(out[0]) : "r"(a), "r"(b));
    __asm__("clmul %0, %1, %2" : "=r"(out[1]) : "r"(a), "r"(b));
}

/* The same steps as below, on words twice as wide. */
static void multiply(const ghash_key *key, uint32_t y[4])
{
    const uint32_t *h = key->h;
    uint64_t y0 = (uint64_t)y[0] << 32 | y[1], y1 = (uint64_t)y[2] << 32 | y[3];
    uint64_t h0 = (uint64_t)h[0] << 32 | h[1], h1 = (uint64_t)h[2] << 32 | h[3];
    uint64_t product[4], middle[2];
    carryless(product, y0, h0);
    carryless(product + 2, y1, h1);
    carryless(middle, y0 ^ y1, h0 ^ h1);
    uint64_t shared = product[1] ^ product[2];
    product[1] = shared ^ middle[0] ^ product[0];
    product[2] = shared ^ middle[1] ^ product[3];
    UNROLLED for (int n = 0; n < 4; n++)
        product[n] = product[n] << 1 | (n < 3 ? product[n + 1] >> 63 : 0);
    UNROLLED for (int n = 3; n >= 2; n--) {
        uint64_t over = product[n];
        product[n - 2] ^= over ^ over >> 1 ^ over >> 2 ^ over >> 7;
        product[n - 1] ^= over << 63 ^ over << 62 ^ over << 57;
    }
    y[0] = product[0] >> 32, y[1] = product[0], y[2] = product[1] >> 32, y[3] = product[1];
}
#else
#ifdef HAS_CLMUL
#include "crypto_instructions.h"

INLINE uint64_t carryless(uint32_t a, uint32_t b)
{
    return (uint64_t)__riscv_clmulh_32(a, b) << 32 | __riscv_clmul_32(a, b);
}
#else
/* Integer products of every fourth bit: their carries fall in the gaps. It needs a multiplier
 * whose time does not depend on its operands, as this CPU's does not. */
__attribute__((noinline)) static uint64_t carryless(uint32_t a, uint32_t b)
{
    uint64_t product = 0;
    UNROLLED for (int place = 0; place < 4; place++) {
        uint64_t sum = 0;
        UNROLLED for (int n = 0; n < 4; n++)
            sum ^= (uint64_t)(a & 0x11111111u << n) * (b & 0x11111111u << ((place - n) & 3));
        product |= sum & 0x1111111111111111u << place;
    }
    return product;
}
#endif

/* Karatsuba's method, twice. The most significant word comes first. */
INLINE void carryless_64(uint32_t out[4], uint32_t a0, uint32_t a1, uint32_t b0, uint32_t b1)
{
    uint64_t high = carryless(a0, b0), low = carryless(a1, b1);
    uint64_t middle = carryless(a0 ^ a1, b0 ^ b1) ^ high ^ low;
    out[0] = high >> 32, out[1] = high ^ middle >> 32, out[2] = middle ^ low >> 32, out[3] = low;
}

static void multiply(const ghash_key *key, uint32_t y[4])
{
    const uint32_t *h = key->h;
    uint32_t product[8], middle[4];
    carryless_64(product, y[0], y[1], h[0], h[1]);
    carryless_64(product + 4, y[2], y[3], h[2], h[3]);
    carryless_64(middle, y[0] ^ y[2], y[1] ^ y[3], h[0] ^ h[2], h[1] ^ h[3]);
    UNROLLED for (int n = 0; n < 4; n++)
        middle[n] ^= product[n] ^ product[n + 4];
    UNROLLED for (int n = 0; n < 4; n++)
        product[n + 2] ^= middle[n];
    /* The product of two bit-reversed numbers comes out one place short. */
    UNROLLED for (int n = 0; n < 8; n++)
        product[n] = product[n] << 1 | (n < 7 ? product[n + 1] >> 31 : 0);
    reduce(y, product);
}
#endif
