/* The cipher for back ends whose round is 16 look-ups, each XORed into a column. The includer
 * defines look_up(inverse, last, sum, word, row). Decryption is FIPS 197's equivalent inverse
 * cipher, with a schedule of its own. */
#pragma once
#include "columns.h"

#define LANES 1
#define HAS_INVERSE_SCHEDULE 1

typedef struct {
    uint32_t words[60];
    int rounds;
} schedule;

static void expand(schedule *keys, const uint8_t *key, size_t bytes)
{
    keys->rounds = expand_words(keys->words, key, bytes);
}

static void invert(schedule *inverse, const schedule *keys)
{
    int rounds = inverse->rounds = keys->rounds;
    for (int round = 0; round <= rounds; round++) {
        UNROLLED for (int n = 0; n < 4; n++) {
            uint32_t word = keys->words[4 * (rounds - round) + n];
            inverse->words[4 * round + n] = round && round < rounds ? unmix_column(word) : word;
        }
    }
}

/* Row by row, so that no look-up waits for the one before. */
INLINE void one_round(uint32_t state[4], const uint32_t *key, int inverse, int last)
{
    uint32_t next[4];
    UNROLLED for (int column = 0; column < 4; column++)
        next[column] = ((const volatile uint32_t *)key)[column];
    UNROLLED for (int row = 0; row < 4; row++) {
        UNROLLED for (int column = 0; column < 4; column++) {
            uint32_t word = state[(inverse ? column - row : column + row) & 3];
            next[column] = look_up(inverse, last, next[column], word, row);
        }
    }
    UNROLLED for (int column = 0; column < 4; column++)
        state[column] = next[column];
}

INLINE void all_rounds(const schedule *keys, const uint8_t *in, uint8_t *out, int inverse)
{
    const uint32_t *key = keys->words;
    uint32_t state[4];
    UNROLLED for (int n = 0; n < 4; n++)
        state[n] = load32(in + 4 * n) ^ key[n];
#if TUNED
    ROLLED for (int extra = keys->rounds - 10; extra; extra -= 2, key += 8) {
        one_round(state, key + 4, inverse, 0);
        one_round(state, key + 8, inverse, 0);
    }
    UNROLLED for (int round = 1; round < 10; round++)
        one_round(state, key += 4, inverse, 0);
#else
    ROLLED for (int round = 1; round < keys->rounds; round++)
        one_round(state, key += 4, inverse, 0);
#endif
    one_round(state, key + 4, inverse, 1);
    UNROLLED for (int n = 0; n < 4; n++)
        store32(out + 4 * n, state[n]);
}

__attribute__((noinline)) static void encrypt(const schedule *keys, const void *in, void *out)
{
    all_rounds(keys, in, out, 0);
}

__attribute__((noinline)) static void decrypt(const schedule *keys, const void *in, void *out)
{
    all_rounds(keys, in, out, 1);
}

static uint32_t substitute_word(uint32_t word)
{
    uint32_t result = 0;
    UNROLLED for (int row = 0; row < 4; row++)
        result = look_up(0, 1, result, word, row);
    return result;
}
