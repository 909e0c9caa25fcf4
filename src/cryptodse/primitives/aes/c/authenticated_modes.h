/* GCM, CCM and CMAC (SP 800-38D, C and B). */
#pragma once
#include "plain_modes.h"

#include "ccm_header.h"

/* For CCM too: its length limit keeps the count within the low word. */
__attribute__((noinline)) static void counter_32(cdse_key *key, const void *first, uint32_t skip,
                                                 const void *in, size_t bytes, void *out)
{
    counter_mode(key, first, skip, 0, in, bytes, out);
}

/* Give the tag, or compare it with the one after the ciphertext. */
static int settle_tag(cdse_key *key, const void *first, uint32_t sum[4], int opens,
                      const uint8_t *given, uint8_t *out)
{
    counter_32(key, first, 0, sum, 16, sum);
    if (!opens) {
        __builtin_memcpy(out, sum, key->tag_bytes);
        return CDSE_OK;
    }
    uint32_t differs = 0;
    for (size_t n = 0; n < key->tag_bytes; n++)
        differs |= given[n] ^ ((const uint8_t *)sum)[n];
    return differs ? CDSE_ERROR_TAG : CDSE_OK;
}

#define AEAD(name, mode, opens)                                                                    \
    static int name(cdse_key *key, const uint8_t *iv, size_t iv_bytes, const uint8_t *aad,         \
                    size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out)               \
    {                                                                                              \
        return mode(key, iv, iv_bytes, aad, aad_bytes, in, bytes, out, opens);                     \
    }

/* GCM */

static int gcm_load(cdse_key *key, const uint8_t *secret, size_t bytes)
{
    batch h = {0};
    load(key, secret, bytes);
    encrypt(&keys_of(key)->forward, &h, &h);
    EACH_WORD(n) h.word[n] = swap_bytes(h.word[n]);
    set_ghash_key(&keys_of(key)->ghash, h.word);
    return CDSE_OK;
}

static void ghash(cdse_key *key, uint32_t y[4], const uint8_t *in, size_t bytes)
{
    uint32_t padded[4] = {0};
    for (; bytes; bytes -= 16, in += 16) {
        if (bytes < 16) {
            in = __builtin_memcpy(padded, in, bytes);
            bytes = 16;
        }
        EACH_WORD(n) y[n] ^= load_big(in + 4 * n);
        multiply(&keys_of(key)->ghash, y);
    }
}

/* Ends with the lengths, and leaves the hash as bytes. */
static void finish_ghash(cdse_key *key, uint32_t y[4], size_t aad_bytes, size_t bytes)
{
    uint32_t lengths[4] = {0, swap_bytes(aad_bytes << 3), 0, swap_bytes(bytes << 3)};
    ghash(key, y, (const uint8_t *)lengths, 16);
    EACH_WORD(n) y[n] = swap_bytes(y[n]);
}

/* `first` starts as zeros. */
INLINE void first_gcm_counter(cdse_key *key, uint32_t first[4], const uint8_t *iv, size_t iv_bytes)
{
    if (iv_bytes == 12) {
        __builtin_memcpy(first, iv, 12);
        first[3] = 1u << 24;
    } else {
        ghash(key, first, iv, iv_bytes);
        finish_ghash(key, first, 0, iv_bytes);
    }
}

/* `first` and `y` start as zeros, and end as what settle_tag needs. */
INLINE void gcm_until_tag(cdse_key *key, uint32_t first[4], uint32_t y[4], const uint8_t *iv,
                          size_t iv_bytes, const uint8_t *aad, size_t aad_bytes, const uint8_t *in,
                          size_t bytes, uint8_t *out, int opens)
{
    first_gcm_counter(key, first, iv, iv_bytes);
    ghash(key, y, aad, aad_bytes);
    if (opens)
        ghash(key, y, in, bytes);
    counter_32(key, first, 1, in, bytes, out);
    if (!opens)
        ghash(key, y, out, bytes);
    finish_ghash(key, y, aad_bytes, bytes);
}

static int gcm(cdse_key *key, const uint8_t *iv, size_t iv_bytes, const uint8_t *aad,
               size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out, int opens)
{
    uint32_t first[4] = {0}, y[4] = {0};
    gcm_until_tag(key, first, y, iv, iv_bytes, aad, aad_bytes, in, bytes, out, opens);
    return settle_tag(key, first, y, opens, in + bytes, out + bytes);
}

AEAD(gcm_seal, gcm, 0)
AEAD(gcm_open, gcm, 1)

/* CCM and CMAC */

/* A last partial block is filled with zeros. */
static void cbc_mac(cdse_key *key, batch *mac, const uint8_t *in, size_t bytes)
{
    for (; bytes >= 16; bytes -= 16, in += 16) {
        xor_block(mac, mac, in);
        encrypt(&keys_of(key)->forward, mac, mac);
    }
    if (bytes) {
        xor_bytes((uint8_t *)mac, in, mac, bytes);
        encrypt(&keys_of(key)->forward, mac, mac);
    }
}

/* `mac` starts as zeros. */
INLINE void ccm_until_tag(cdse_key *key, ccm_header *header, batch *mac, const uint8_t *nonce,
                          size_t nonce_bytes, const uint8_t *aad, size_t aad_bytes,
                          const uint8_t *in, size_t bytes, uint8_t *out, int opens)
{
    format_ccm(header, nonce, nonce_bytes, aad, aad_bytes, bytes, key->tag_bytes);
    cbc_mac(key, mac, header->bytes, header->size);
    cbc_mac(key, mac, aad + header->aad_taken, aad_bytes - header->aad_taken);
    if (!opens)
        cbc_mac(key, mac, in, bytes);
    counter_32(key, header->counter, 1, in, bytes, out);
    if (opens)
        cbc_mac(key, mac, out, bytes);
}

static int ccm(cdse_key *key, const uint8_t *nonce, size_t nonce_bytes, const uint8_t *aad,
               size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out, int opens)
{
    ccm_header header;
    batch mac = {0};
    ccm_until_tag(key, &header, &mac, nonce, nonce_bytes, aad, aad_bytes, in, bytes, out, opens);
    return settle_tag(key, header.counter, mac.word, opens, in + bytes, out + bytes);
}

AEAD(ccm_seal, ccm, 0)
AEAD(ccm_open, ccm, 1)

static int cmac_load(cdse_key *key, const uint8_t *secret, size_t bytes)
{
    batch zero = {0};
    uint32_t number[4];
    load(key, secret, bytes);
    encrypt(&keys_of(key)->forward, &zero, &zero);
    EACH_WORD(n) number[n] = swap_bytes(zero.word[3 - n]);
    ROLLED for (int which = 0; which < 2; which++) {
        double_block(number);
        EACH_WORD(n) keys_of(key)->subkeys[which][n] = swap_bytes(number[3 - n]);
    }
    return CDSE_OK;
}

static int cmac_mac(cdse_key *key, const uint8_t *in, size_t bytes, uint8_t *tag)
{
    batch mac = {0};
    size_t leading = bytes ? (bytes - 1) & ~15u : 0, rest = bytes - leading;
    cbc_mac(key, &mac, in, leading);
    xor_bytes((uint8_t *)&mac, in + leading, &mac, rest);
    if (rest < 16)
        ((uint8_t *)&mac)[rest] ^= 0x80;
    cbc_mac(key, &mac, (const uint8_t *)keys_of(key)->subkeys[rest < 16], 16);
    __builtin_memcpy(tag, &mac, 16);
    return CDSE_OK;
}
