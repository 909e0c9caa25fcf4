/* The API in software. No branch and no address in it depends on a key or on data. */
#include "aead.h"
#include "cdse_chacha.h"
#include "chacha20.h"
#include "family.h"
#include "poly1305.h"

static int load(cdse_key *key, const uint8_t *secret, size_t bytes)
{
    __builtin_memcpy(key->state, secret, 32);
    return CDSE_OK;
}

static int chacha20_crypt(cdse_key *key, const uint8_t *iv, const uint8_t *in, size_t bytes,
                          uint8_t *out)
{
    chacha20_input input;
    begin_stream(&input, key, load32(iv), iv + 4);
    crypt(&input, in, bytes, out);
    return CDSE_OK;
}

static int poly1305_mac(cdse_key *key, const uint8_t *in, size_t bytes, uint8_t *tag)
{
    poly1305 mac;
    begin_sum(&mac, (const uint8_t *)key->state);
    absorb(&mac, in, bytes, 1);
    end_sum(&mac, tag);
    return CDSE_OK;
}

/* Block 0 gives Poly1305's key, and leaves the stream at block 1. */
static void begin_aead(chacha20_input *input, poly1305 *mac, const cdse_key *key,
                       const uint8_t nonce[12])
{
    static const uint32_t zeros[16];
    _Alignas(8) uint8_t first[64];
    begin_stream(input, key, 0, nonce);
    crypt_blocks(input, (const uint8_t *)zeros, 64, first);
    begin_sum(mac, first);
}

static void crypt_and_absorb(chacha20_input *input, poly1305 *mac, const uint8_t *in, size_t bytes,
                             uint8_t *out, int opens)
{
    if (opens)
        absorb(mac, in, bytes, 0);
    crypt(input, in, bytes, out);
    if (!opens)
        absorb(mac, out, bytes, 0);
}

static void end_aead(poly1305 *mac, const message_lengths *lengths, uint8_t *tag)
{
    absorb_blocks(mac, (const uint8_t *)lengths, sizeof *lengths, 1);
    end_sum(mac, tag);
}

static int crypt_and_tag(cdse_key *key, const uint8_t *nonce, const uint8_t *aad, size_t aad_bytes,
                         const uint8_t *in, size_t bytes, uint8_t *out, uint8_t *tag, int opens)
{
    chacha20_input input;
    poly1305 mac;
    begin_aead(&input, &mac, key, nonce);
    absorb(&mac, aad, aad_bytes, 0);
    crypt_and_absorb(&input, &mac, in, bytes, out, opens);
    end_aead(&mac, &(message_lengths){aad_bytes, bytes}, tag);
    return CDSE_OK;
}

#include "algorithms.h"
#include "software_parts.h"

INLINE int is_ours(const cdse_keyed_algorithm *aead) { return aead->load == load; }

#include "aead_exports.h"
