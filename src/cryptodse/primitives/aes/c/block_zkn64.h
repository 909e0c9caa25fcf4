/* AES with RV64's Zkne and Zknd instructions, each of which gives half of a round's state. */
#pragma once
#include "words.h"

#define LANES 1
#define HAS_INVERSE_SCHEDULE 1

typedef struct {
    uint64_t halves[30];
    int rounds;
} schedule;

#define OF_TWO(name, rs1, rs2)                                                                     \
    ({                                                                                             \
        uint64_t rd;                                                                               \
        __asm__(#name " %0, %1, %2" : "=r"(rd) : "r"(rs1), "r"(rs2));                              \
        rd;                                                                                        \
    })

enum { NO_ROTATION = 10 }; /* in place of a round's number */

/* The next `count` halves of the schedule, from those that lie `distance` before them. */
INLINE void extend(uint64_t *next, int distance, int count, int round)
{
    uint64_t carried;
    __asm__("aes64ks1i %0, %1, %2" : "=r"(carried) : "r"(next[-1]), "i"(round));
    UNROLLED for (int n = 0; n < count; n++)
        next[n] = carried = OF_TWO(aes64ks2, carried, next[n - distance]);
}

static void expand(schedule *keys, const uint8_t *key, size_t bytes)
{
    uint64_t *halves = keys->halves;
    keys->rounds = 6 + bytes / 4;
    for (size_t n = 0; n < bytes / 8; n++)
        halves[n] = load64(key + 8 * n);
    if (bytes == 16) {
        UNROLLED for (int round = 0; round < 10; round++)
            extend(halves + 2 + 2 * round, 2, 2, round);
    } else if (bytes == 24) {
        UNROLLED for (int round = 0; round < 8; round++)
            extend(halves + 3 + 3 * round, 3, 3, round);
    } else {
        UNROLLED for (int step = 0; step < 13; step++)
            extend(halves + 4 + 2 * step, 4, 2, step % 2 ? NO_ROTATION : step / 2);
    }
}

static void invert(schedule *inverse, const schedule *keys)
{
    int rounds = inverse->rounds = keys->rounds;
    for (int round = 0; round <= rounds; round++) {
        UNROLLED for (int n = 0; n < 2; n++) {
            uint64_t half = keys->halves[2 * (rounds - round) + n];
            if (round && round < rounds)
                __asm__("aes64im %0, %1" : "=r"(half) : "r"(half));
            inverse->halves[2 * round + n] = half;
        }
    }
}

INLINE uint64_t half_round(uint64_t own, uint64_t other, int inverse, int last)
{
    if (inverse)
        return last ? OF_TWO(aes64ds, own, other) : OF_TWO(aes64dsm, own, other);
    return last ? OF_TWO(aes64es, own, other) : OF_TWO(aes64esm, own, other);
}

INLINE void one_round(uint64_t state[2], const uint64_t *key, int inverse, int last)
{
    uint64_t low = half_round(state[0], state[1], inverse, last);
    uint64_t high = half_round(state[1], state[0], inverse, last);
    state[0] = low ^ key[0];
    state[1] = high ^ key[1];
}

INLINE void all_rounds(const schedule *keys, const uint8_t *in, uint8_t *out, int inverse)
{
    const uint64_t *key = keys->halves;
    uint64_t state[2] = {load64(in) ^ key[0], load64(in + 8) ^ key[1]};
#if TUNED
    ROLLED for (int extra = keys->rounds - 10; extra; extra--)
        one_round(state, key += 2, inverse, 0);
    UNROLLED for (int round = 1; round < 10; round++)
        one_round(state, key += 2, inverse, 0);
#else
    ROLLED for (int round = 1; round < keys->rounds; round++)
        one_round(state, key += 2, inverse, 0);
#endif
    one_round(state, key + 2, inverse, 1);
    store64(out, state[0]);
    store64(out + 8, state[1]);
}

__attribute__((noinline)) static void encrypt(const schedule *keys, const void *in, void *out)
{
    all_rounds(keys, in, out, 0);
}

__attribute__((noinline)) static void decrypt(const schedule *keys, const void *in, void *out)
{
    all_rounds(keys, in, out, 1);
}
