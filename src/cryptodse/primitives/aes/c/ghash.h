/* GHASH's field, on big-endian words: the top bit of word 0 is the coefficient of x^0. */
#pragma once
#include "words.h"

/* Modulo x^128 + x^7 + x^2 + x + 1. */
INLINE void reduce(uint32_t y[4], uint32_t product[8])
{
    UNROLLED for (int n = 7; n >= 4; n--) {
        uint32_t over = product[n];
        product[n - 4] ^= over ^ over >> 1 ^ over >> 2 ^ over >> 7;
        product[n - 3] ^= over << 31 ^ over << 30 ^ over << 25;
    }
    UNROLLED for (int n = 0; n < 4; n++)
        y[n] = product[n];
}
