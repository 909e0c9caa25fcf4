/* The arithmetic in GHASH's field that GCM in parts needs beside a core. No branch or address in
 * it depends on anything but lengths. Words are big-endian, as in ghash.h. */
#pragma once
#include "ghash_multiply.h"

/* Divides by x. */
INLINE void halve(uint32_t y[4])
{
    uint32_t odd = (uint32_t)((int32_t)y[0] >> 31);
    __asm__("" : "+r"(odd)); /* or it becomes a branch */
    y[0] ^= odd & 0xe1000000;
    UNROLLED for (int n = 0; n < 3; n++)
        y[n] = y[n] << 1 | y[n + 1] >> 31;
    y[3] = y[3] << 1 | (odd & 1);
}

/* H times GCM's block of lengths. `unit` is that product for one byte of associated data, H x^60.
 * Twice a length is that length over x, and the text's length lies 64 places further on. */
static void lengths_times_h(uint32_t out[4], const uint32_t unit[4], uint32_t aad_bytes,
                            uint32_t text_bytes)
{
    uint32_t sum[4] = {0}, text_unit[4], shifted[8] = {0, 0, unit[0], unit[1], unit[2], unit[3]};
    reduce(text_unit, shifted);
    uint32_t bit = 1;
    while (bit <= (aad_bytes | text_bytes) / 2)
        bit *= 2;
    ROLLED for (; bit; bit /= 2) {
        halve(sum);
        if (aad_bytes & bit) {
            UNROLLED for (int n = 0; n < 4; n++)
                sum[n] ^= unit[n];
        }
        if (text_bytes & bit) {
            UNROLLED for (int n = 0; n < 4; n++)
                sum[n] ^= text_unit[n];
        }
    }
    UNROLLED for (int n = 0; n < 4; n++)
        out[n] = sum[n];
}

/* Squaring spreads the bits apart, as the cross terms cancel. */
static void square(uint32_t y[4])
{
    uint32_t product[8];
    UNROLLED for (int n = 0; n < 8; n++) {
        uint32_t half = n % 2 ? y[n / 2] & 0xffff : y[n / 2] >> 16;
        UNROLLED for (int shift = 8; shift; shift /= 2)
            half = (half | half << shift) & 0xffffffffu / ((1u << shift) + 1);
        product[n] = half << 1;
    }
    reduce(y, product);
}

/* 1 / H is H^(2^128 - 2). Each pass takes H^(2^k - 1) to H^(2^(2k + 1) - 1) (Itoh and Tsujii). */
static void invert_h(ghash_key *inverse, const uint32_t unit[4])
{
    ghash_key h, before;
    set_ghash_key(&h, unit);
    ROLLED for (int n = 0; n < 60; n++)
        halve(h.h);
    *inverse = h;
    ROLLED for (int k = 1; k < 127; k = 2 * k + 1) {
        before = *inverse;
        ROLLED for (int n = 0; n < k; n++)
            square(inverse->h);
        multiply(&before, inverse->h);
        square(inverse->h);
        multiply(&h, inverse->h);
    }
    square(inverse->h);
}
