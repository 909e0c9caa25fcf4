/* XTS (SP 800-38E). */
#pragma once
#include "keys.h"

static int xts_load(cdse_key *key, const uint8_t *secret, size_t bytes)
{
    expand(&keys_of(key)->tweak, secret + bytes / 2, bytes / 2);
    return load(key, secret, bytes / 2);
}

/* Whole blocks; leaves `tweak` at the next block's. */
static void xts_blocks(block_function *run, const schedule *with, uint32_t tweak[4],
                       const uint8_t *in, size_t blocks, uint8_t *out)
{
    while (blocks) {
        batch text = {0}, masks;
        size_t count = LANES > 1 ? smaller(blocks, LANES) : 1;
        for (size_t lane = 0; lane < count; lane++, in += 16) {
            __builtin_memcpy(&masks.word[4 * lane], tweak, 16);
            xor_block(&text.word[4 * lane], in, tweak);
            double_block(tweak);
        }
        run(with, &text, &text);
        for (size_t lane = 0; lane < count; lane++, out += 16)
            xor_block(out, &text.word[4 * lane], &masks.word[4 * lane]);
        blocks -= count;
    }
}

static int xts(cdse_key *key, block_function *run, const schedule *with, int decrypts,
               const uint8_t *iv, const uint8_t *in, size_t bytes, uint8_t *out)
{
    batch tweak = {0};
    __builtin_memcpy(&tweak, iv, 16);
    encrypt(&keys_of(key)->tweak, &tweak, &tweak);
    size_t rest = bytes % 16, leading = bytes / 16 - (rest != 0);
    xts_blocks(run, with, tweak.word, in, leading, out);
    if (!rest)
        return CDSE_OK;

    /* Ciphertext stealing. Decryption takes the last two tweaks the other way round. */
    uint32_t tweaks[2][4];
    uint8_t robbed[16], last[16];
    __builtin_memcpy(tweaks[0], &tweak, 16);
    double_block(tweak.word);
    __builtin_memcpy(tweaks[1], &tweak, 16);
    in += 16 * leading;
    out += 16 * leading;
    xts_blocks(run, with, tweaks[decrypts], in, 1, robbed);
    __builtin_memcpy(last, robbed, 16);
    __builtin_memcpy(last, in + 16, rest);
    xts_blocks(run, with, tweaks[!decrypts], last, 1, out);
    __builtin_memcpy(out + 16, robbed, rest);
    return CDSE_OK;
}

static int xts_encrypt(cdse_key *key, const uint8_t *iv, const uint8_t *in, size_t bytes,
                       uint8_t *out)
{
    return xts(key, encrypt, &keys_of(key)->forward, 0, iv, in, bytes, out);
}

static int xts_decrypt(cdse_key *key, const uint8_t *iv, const uint8_t *in, size_t bytes,
                       uint8_t *out)
{
    return xts(key, decrypt, inverse_of(key), 1, iv, in, bytes, out);
}
