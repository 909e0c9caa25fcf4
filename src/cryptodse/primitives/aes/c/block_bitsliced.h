/* AES with no tables, on two blocks at once. Plane n holds bit n of all 32 bytes, each at
 * position 8 * row + 2 * column + block. */
#pragma once
#include "columns.h"

#include "tables.h"

#define LANES 2
#define HAS_INVERSE_SCHEDULE 0
#define EACH_PLANE(n) UNROLLED for (int n = 0; n < 8; n++)

typedef struct {
    uint32_t planes[15][8];
    int rounds;
} schedule;

/* Exchanges the index of the word with that of the bit in its byte, and so undoes itself. */
INLINE void transpose(uint32_t planes[8])
{
    UNROLLED for (int step = 1; step < 8; step *= 2) {
        EACH_PLANE(n) {
            if (n & step)
                continue;
            uint32_t moved = (planes[n] >> step ^ planes[n + step]) & 0xffffffffu / ((1 << step) + 1);
            planes[n + step] ^= moved;
            planes[n] ^= moved << step;
        }
    }
}

static uint32_t substitute_word(uint32_t word)
{
    uint32_t planes[8], result = 0;
    EACH_PLANE(n) planes[n] = word >> n;
    substitute(planes);
    EACH_PLANE(n) result |= (planes[n] & 0x01010101) << n;
    return result;
}

static void expand(schedule *keys, const uint8_t *key, size_t bytes)
{
    /* The words go in the upper half, and each round's planes overwrite only those already used. */
    uint32_t *words = &keys->planes[7][4];
    keys->rounds = expand_words(words, key, bytes);
    for (int round = 0; round <= keys->rounds; round++) {
        uint32_t planes[8];
        EACH_PLANE(n) planes[n] = words[4 * round + n / 2];
        transpose(planes);
        EACH_PLANE(n) keys->planes[round][n] = planes[n];
    }
}

INLINE void shift_rows(uint32_t planes[8], int inverse)
{
    EACH_PLANE(n) {
        uint32_t x = planes[n], moved = (x >> 4 ^ x) & 0x0f0f0000;
        x ^= moved ^ moved << 4;
        uint32_t odd_rows = inverse ? (x << 2 & 0xfc00fc00) | (x >> 6 & 0x03000300)
                                    : (x >> 2 & 0x3f003f00) | (x << 6 & 0xc000c000);
        planes[n] = (x & 0x00ff00ff) | odd_rows;
    }
}

INLINE void double_planes(uint32_t planes[8])
{
    uint32_t top = planes[7];
    UNROLLED for (int n = 7; n > 0; n--)
        planes[n] = planes[n - 1] ^ (0x1b >> n & 1 ? top : 0);
    planes[0] = top;
}

INLINE void mix_columns(uint32_t planes[8], int inverse)
{
    uint32_t pairs[8];
    if (inverse) {
        EACH_PLANE(n) pairs[n] = planes[n] ^ rotate_right(planes[n], 16);
        double_planes(pairs);
        double_planes(pairs);
        EACH_PLANE(n) planes[n] ^= pairs[n];
    }
    EACH_PLANE(n) {
        uint32_t next = rotate_right(planes[n], 8);
        pairs[n] = planes[n] ^ next;
        planes[n] = next ^ rotate_right(pairs[n], 16);
    }
    double_planes(pairs);
    EACH_PLANE(n) planes[n] ^= pairs[n];
}

INLINE void all_rounds(const schedule *keys, const uint8_t *in, uint8_t *out, int inverse)
{
    const uint32_t *key = keys->planes[inverse ? keys->rounds : 0];
    const uint32_t *last = keys->planes[inverse ? 0 : keys->rounds];
    uint32_t planes[8];
    EACH_PLANE(n) planes[n] = load32(in + 16 * (n % 2) + 4 * (n / 2));
    transpose(planes);
    EACH_PLANE(n) planes[n] ^= key[n];
    for (;;) {
        inverse ? unsubstitute(planes) : substitute(planes);
        shift_rows(planes, inverse);
        key += inverse ? -8 : 8;
        if (key == last)
            break;
        if (!inverse)
            mix_columns(planes, 0);
        EACH_PLANE(n) planes[n] ^= key[n];
        if (inverse)
            mix_columns(planes, 1);
    }
    EACH_PLANE(n) planes[n] ^= key[n];
    transpose(planes);
    EACH_PLANE(n) store32(out + 16 * (n % 2) + 4 * (n / 2), planes[n]);
}

static void encrypt(const schedule *keys, const void *in, void *out) { all_rounds(keys, in, out, 0); }
static void decrypt(const schedule *keys, const void *in, void *out) { all_rounds(keys, in, out, 1); }
