/* GHASH by a table of the key's 16 small multiples, indexed by secrets. */
#pragma once
#include "ghash.h"

typedef struct {
    uint32_t multiples[16][4];
} ghash_key;

static void set_ghash_key(ghash_key *key, const uint32_t h[4])
{
    uint32_t a = h[0], b = h[1], c = h[2], d = h[3];
    __builtin_memset(key->multiples[0], 0, 16);
    ROLLED for (int bit = 8; bit; bit /= 2) {
        ROLLED for (int known = 0; known < 16; known += 2 * bit) {
            const uint32_t *from = key->multiples[known];
            uint32_t *to = key->multiples[known + bit];
            to[0] = from[0] ^ a, to[1] = from[1] ^ b, to[2] = from[2] ^ c, to[3] = from[3] ^ d;
        }
        uint32_t over = -(d & 1) & 0xe1000000;
        d = d >> 1 | c << 31, c = c >> 1 | b << 31, b = b >> 1 | a << 31, a = a >> 1 ^ over;
    }
}

/* The same nibble of all four words goes in at once, so the product shifts only seven times. */
static void multiply(const ghash_key *key, uint32_t y[4])
{
    uint32_t product[8] = {0}, x[4] = {y[0], y[1], y[2], y[3]};
    UNROLLED for (int shift = 0; shift < 32; shift += 4) {
        UNROLLED for (int n = 7; n >= 0; n--)
            product[n] = product[n] >> 4 | (n ? product[n - 1] << 28 : 0);
        UNROLLED for (int word = 0; word < 4; word++) {
            const uint32_t *multiple = key->multiples[x[word] >> shift & 15];
            UNROLLED for (int n = 0; n < 4; n++)
                product[word + n] ^= multiple[n];
        }
        __asm__ volatile("" ::: "memory"); /* or the loads are hoisted, and spill */
    }
    reduce(y, product);
}
