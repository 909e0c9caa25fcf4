/* AES with no tables, on two blocks at once. Plane n holds bit n of all 32 bytes.
 *
 * It is fixsliced, as Adomnicai and Peyrin proposed: ShiftRows is never done. After k rounds, row r
 * therefore lags by k * r columns. MixColumns looks along that diagonal, each round key is stored
 * with the same lag, and the output makes up for it. The lag repeats every four rounds.
 *
 * In a plane, the bit of a row and a column is in byte (row - column) % 4, at 2 * column + block.
 * With that skew, both a column and the first diagonal take one rotation to look along. */
#pragma once
#include "columns.h"

#include "tables.h"

#define LANES 2
#define HAS_INVERSE_SCHEDULE 0
#define EACH_PLANE(n) UNROLLED for (int n = 0; n < 8; n++)
#define EACH_BYTE(byte) (0x01010101u * (byte))
/* The circuits leave this out. It passes through MixColumns unchanged, so the round keys add it. */
#define SBOX_CONSTANT EACH_BYTE(0x63)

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
    EACH_PLANE(n) result |= (planes[n] & EACH_BYTE(1)) << n;
    return result ^ SBOX_CONSTANT;
}

INLINE uint32_t rotate_bytes(uint32_t word, int bytes)
{
    return bytes % 4 ? rotate_right(word, 8 * (bytes & 3)) : word;
}

/* Word 2 * column + block is that column of that block. */
INLINE void to_planes(uint32_t words[8])
{
    EACH_PLANE(n) words[n] = rotate_bytes(words[n], n / 2);
    transpose(words);
}

INLINE void to_columns(uint32_t planes[8])
{
    transpose(planes);
    EACH_PLANE(n) planes[n] = rotate_bytes(planes[n], -(n / 2));
}

static void expand(schedule *keys, const uint8_t *key, size_t bytes)
{
    /* The words go in the upper half, and each round's planes overwrite only those already used. */
    uint32_t *words = &keys->planes[7][4];
    keys->rounds = expand_words(words, key, bytes);
    for (int round = 0; round <= keys->rounds; round++, words += 4) {
        uint32_t planes[8];
        UNROLLED for (int column = 0; column < 4; column++) {
            uint32_t lagging = round ? SBOX_CONSTANT : 0;
            UNROLLED for (int row = 0; row < 4; row++)
                lagging ^= words[(column - round * row) & 3] & 0xffu << 8 * row;
            planes[2 * column] = planes[2 * column + 1] = lagging;
        }
        to_planes(planes);
        EACH_PLANE(n) keys->planes[round][n] = planes[n];
    }
}

/* Gives each place the bit from some rows further down its column. */
INLINE uint32_t from_below(uint32_t plane, int rows, int lag)
{
    int columns = rows * lag % 4, bits = 2 * columns;
    plane = rotate_bytes(plane, rows - columns);
    if (!columns)
        return plane;
    return (plane >> bits & EACH_BYTE(0xff >> bits))
        | (plane & EACH_BYTE((1 << bits) - 1)) << (8 - bits);
}

INLINE void double_planes(uint32_t planes[8])
{
    uint32_t top = planes[7];
    UNROLLED for (int n = 7; n > 0; n--)
        planes[n] = planes[n - 1] ^ (0x1b >> n & 1 ? top : 0);
    planes[0] = top;
}

INLINE void mix_with_lag(uint32_t planes[8], int lag, int inverse)
{
    uint32_t pairs[8];
    if (inverse) {
        EACH_PLANE(n) pairs[n] = planes[n] ^ from_below(planes[n], 2, lag);
        double_planes(pairs);
        double_planes(pairs);
        EACH_PLANE(n) planes[n] ^= pairs[n];
    }
    EACH_PLANE(n) {
        uint32_t next = from_below(planes[n], 1, lag);
        pairs[n] = planes[n] ^ next;
        planes[n] = next ^ from_below(pairs[n], 2, lag);
    }
    double_planes(pairs);
    EACH_PLANE(n) planes[n] ^= pairs[n];
}

INLINE void mix_columns(uint32_t planes[8], int round, int inverse)
{
    switch (round & 3) {
    case 0: mix_with_lag(planes, 0, inverse); break;
    case 1: mix_with_lag(planes, 1, inverse); break;
    case 2: mix_with_lag(planes, 2, inverse); break;
    default: mix_with_lag(planes, 3, inverse);
    }
}

/* A ciphertext's lag is 0 or 2. For 2, the odd rows change places with those two columns away. */
INLINE void exchange_for_lag(uint32_t words[8], int rounds)
{
    if (rounds % 4 == 0)
        return;
    UNROLLED for (int n = 0; n < 4; n++) {
        uint32_t moved = (words[n] ^ words[n + 4]) & 0xff00ff00;
        words[n] ^= moved;
        words[n + 4] ^= moved;
    }
}

INLINE void load_columns(uint32_t words[8], const uint8_t *in)
{
    EACH_PLANE(n) words[n] = load32(in + 16 * (n % 2) + 4 * (n / 2));
}

INLINE void store_columns(uint8_t *out, const uint32_t words[8])
{
    EACH_PLANE(n) store32(out + 16 * (n % 2) + 4 * (n / 2), words[n]);
}

INLINE void add_key(uint32_t planes[8], const uint32_t key[8])
{
    EACH_PLANE(n) planes[n] ^= key[n];
}

/* Keeps the compiler from mixing two steps, for which it has too few registers. */
INLINE void settle(uint32_t planes[8])
{
    __asm__ volatile("" : "+r"(planes[0]), "+r"(planes[1]), "+r"(planes[2]), "+r"(planes[3]),
                          "+r"(planes[4]), "+r"(planes[5]), "+r"(planes[6]), "+r"(planes[7])
                     :: "memory");
}

/* Up to the last key. Unrolled by four, so that each round knows its lag. */
INLINE void forward_rounds(uint32_t state[8], const schedule *keys)
{
    const uint32_t *key = keys->planes[0], *last = keys->planes[keys->rounds];
    for (;;) {
        UNROLLED for (int lag = 1; lag <= 4; lag++) {
            settle(state);
            add_key(state, key);
            key += 8;
            settle(state);
            substitute(state);
            settle(state);
            if (lag % 2 == 0 && key == last)
                return;
            mix_columns(state, lag, 0);
        }
    }
}

static void encrypt(const schedule *keys, const void *in, void *out)
{
    uint32_t state[8];
    load_columns(state, in);
    to_planes(state);
    forward_rounds(state, keys);
    add_key(state, keys->planes[keys->rounds]);
    to_columns(state);
    exchange_for_lag(state, keys->rounds);
    store_columns(out, state);
}

static void decrypt(const schedule *keys, const void *in, void *out)
{
    uint32_t state[8];
    load_columns(state, in);
    exchange_for_lag(state, keys->rounds);
    to_planes(state);
    add_key(state, keys->planes[keys->rounds]);
    for (int round = keys->rounds - 1;; round--) {
        unsubstitute(state);
        add_key(state, keys->planes[round]);
        if (round == 0)
            break;
        mix_columns(state, round, 1);
    }
    to_columns(state);
    store_columns(out, state);
}
