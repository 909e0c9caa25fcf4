/* Arithmetic on a column held in one word, row 0 lowest, and the key expansion. No tables. */
#pragma once
#include "words.h"

INLINE uint32_t rotate_right(uint32_t word, int bits) { return word >> bits | word << (32 - bits); }

INLINE uint32_t double_bytes(uint32_t word)
{
    return (word & 0x7f7f7f7f) << 1 ^ (word >> 7 & 0x01010101) * 0x1b;
}

INLINE uint32_t mix_column(uint32_t column)
{
    uint32_t next = rotate_right(column, 8), pairs = column ^ next;
    return double_bytes(pairs) ^ next ^ rotate_right(pairs, 16);
}

INLINE uint32_t unmix_column(uint32_t column)
{
    return mix_column(column ^ double_bytes(double_bytes(column ^ rotate_right(column, 16))));
}

static uint32_t substitute_word(uint32_t word); /* the includer's */

/* FIPS 197 section 5.2. Returns the number of rounds. */
static int expand_words(uint32_t *words, const uint8_t *key, size_t bytes)
{
    size_t count = bytes / 4;
    uint32_t constant = 1, word = 0, *end = words + 4 * (count + 7);
    for (size_t n = 0; n < count; n++)
        *words++ = word = load32(key + 4 * n);
    for (;;) {
        word = rotate_right(substitute_word(word), 8) ^ constant;
        constant = double_bytes(constant);
        const uint32_t *earlier = words - count;
        UNROLLED for (int n = 0; n < 4; n++)
            words[n] = word ^= earlier[n];
        if (words + 4 == end)
            return count + 6;
        if (count == 8)
            word = substitute_word(word);
        ROLLED for (size_t n = 4; n < count; n++)
            words[n] = word ^= earlier[n];
        words += count;
    }
}
