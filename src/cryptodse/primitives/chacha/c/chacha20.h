/* ChaCha20 on the CPU. */
#pragma once
#include "settings.h"
#include "words.h"

/* (a ^ b) rotated left by `bits`, which is the instruction's rotation number `choice`. */
#ifdef XOR_ROL
#define XOR_ROTATE(a, b, choice, bits)                                                             \
    ({                                                                                             \
        uint32_t rd;                                                                               \
        __asm__ volatile(XOR_ROL ", " #choice ", %0, %1, %2" : "=r"(rd) : "r"(a), "r"(b));         \
        rd;                                                                                        \
    })
#else
#define XOR_ROTATE(a, b, choice, bits) (((a) ^ (b)) << (bits) | ((a) ^ (b)) >> (32 - (bits)))
#endif

#if TUNED
#define EACH(n, count) UNROLLED for (unsigned n = 0; n < (count); n++)
#else
#define EACH(n, count) ROLLED for (unsigned n = 0; n < (count); n++)
#endif

/* The word of a row that quarter-round n takes: `slant` is 0 for columns, and 1 for diagonals. */
#define ROW(row) x[4 * (row) + (n + (row) * slant) % 4]

/* The four quarter-rounds go step by step together, so that no instruction waits for a result. */
INLINE void one_round(uint32_t x[16], unsigned slant)
{
    UNROLLED for (unsigned n = 0; n < 4; n++)
        ROW(0) += ROW(1), ROW(3) = XOR_ROTATE(ROW(3), ROW(0), 0, 16);
    UNROLLED for (unsigned n = 0; n < 4; n++)
        ROW(2) += ROW(3), ROW(1) = XOR_ROTATE(ROW(1), ROW(2), 1, 12);
    UNROLLED for (unsigned n = 0; n < 4; n++)
        ROW(0) += ROW(1), ROW(3) = XOR_ROTATE(ROW(3), ROW(0), 2, 8);
    UNROLLED for (unsigned n = 0; n < 4; n++)
        ROW(2) += ROW(3), ROW(1) = XOR_ROTATE(ROW(1), ROW(2), 3, 7);
}

/* The block function's input. */
typedef struct {
    uint32_t words[16];
} chacha20_input;
enum { COUNTER_WORD = 12 };

static void begin_stream(chacha20_input *input, const cdse_key *key, uint32_t counter,
                         const uint8_t nonce[12])
{
    static const uint32_t constant[4] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
    const unaligned_word *secret = (const unaligned_word *)key->state;
    EACH(n, 4) input->words[n] = constant[n];
    EACH(n, 8) input->words[4 + n] = secret[n];
    input->words[COUNTER_WORD] = counter;
    EACH(n, 3) input->words[13 + n] = load32(nonce + 4 * n);
}

/* `input` is volatile so that it is read again after the rounds, whose registers it would take. */
__attribute__((noinline)) static void crypt_blocks(volatile chacha20_input *input, const uint8_t *in,
                                                   size_t bytes, uint8_t *out)
{
    for (const uint8_t *end = in + bytes; in != end; in += 64, out += 64) {
        uint32_t x[16];
        EACH(n, 16) x[n] = input->words[n];
        ROLLED for (int left = 10; left; left--) {
            one_round(x, 0);
            one_round(x, 1);
        }
        EACH(n, 16) {
            uint32_t added = input->words[n], text = load32(in + 4 * n);
            store32(out + 4 * n, (x[n] + added) ^ text);
        }
        input->words[COUNTER_WORD]++;
    }
}

/* Any length. What is left of the last block is dropped. */
static void crypt(chacha20_input *input, const uint8_t *in, size_t bytes, uint8_t *out)
{
    size_t whole = bytes & ~(size_t)63;
    if (whole)
        crypt_blocks(input, in, whole, out);
    if (whole < bytes) {
        _Alignas(4) uint8_t last[64];
        __builtin_memcpy(last, in + whole, bytes - whole);
        crypt_blocks(input, last, 64, last);
        __builtin_memcpy(out + whole, last, bytes - whole);
    }
}
