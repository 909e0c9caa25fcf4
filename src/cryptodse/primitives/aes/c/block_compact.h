/* AES in small, plain C: S-box tables, indexed by secrets, and MixColumns on words. */
#pragma once
#include "columns.h"
#include "tables.h"

#define LANES 1
#define HAS_INVERSE_SCHEDULE 0

static const uint8_t sbox[256] = SBOX, inverse_sbox[256] = INVERSE_SBOX;

typedef struct {
    uint32_t words[60];
    int rounds;
} schedule;

/* Row n comes from the nth word. */
INLINE uint32_t gather(const uint8_t *table, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    return table[a & 0xff] | table[b >> 8 & 0xff] << 8 | table[c >> 16 & 0xff] << 16 |
           (uint32_t)table[d >> 24] << 24;
}

static uint32_t substitute_word(uint32_t word) { return gather(sbox, word, word, word, word); }

static void expand(schedule *keys, const uint8_t *key, size_t bytes)
{
    keys->rounds = expand_words(keys->words, key, bytes);
}

static void encrypt(const schedule *keys, const void *in, void *out)
{
    const uint32_t *key = keys->words, *last = key + 4 * keys->rounds;
    uint32_t s[4], next[4];
    UNROLLED for (int n = 0; n < 4; n++)
        s[n] = load32((const uint8_t *)in + 4 * n) ^ key[n];
    for (;;) {
        UNROLLED for (int n = 0; n < 4; n++)
            next[n] = gather(sbox, s[n], s[(n + 1) & 3], s[(n + 2) & 3], s[(n + 3) & 3]);
        if ((key += 4) == last)
            break;
        UNROLLED for (int n = 0; n < 4; n++)
            s[n] = mix_column(next[n]) ^ key[n];
    }
    UNROLLED for (int n = 0; n < 4; n++)
        store32((uint8_t *)out + 4 * n, next[n] ^ key[n]);
}

static void decrypt(const schedule *keys, const void *in, void *out)
{
    const uint32_t *key = keys->words + 4 * keys->rounds;
    uint32_t s[4], next[4];
    UNROLLED for (int n = 0; n < 4; n++)
        s[n] = load32((const uint8_t *)in + 4 * n) ^ key[n];
    for (;;) {
        key -= 4;
        UNROLLED for (int n = 0; n < 4; n++)
            next[n] = key[n] ^ gather(inverse_sbox, s[n], s[(n + 3) & 3], s[(n + 2) & 3], s[(n + 1) & 3]);
        if (key == keys->words)
            break;
        UNROLLED for (int n = 0; n < 4; n++)
            s[n] = unmix_column(next[n]);
    }
    UNROLLED for (int n = 0; n < 4; n++)
        store32((uint8_t *)out + 4 * n, next[n]);
}
