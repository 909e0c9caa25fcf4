/* The AEAD's whole messages, on the includer's `crypt_and_tag`. */
#pragma once
#include "aead_methods.h"
#include "erase.h"
#include "words.h"

typedef struct {
    uint64_t aad, text;
} message_lengths; /* the last block that Poly1305 takes */

static int crypt_and_tag(cdse_key *key, const uint8_t *nonce, const uint8_t *aad, size_t aad_bytes,
                         const uint8_t *in, size_t bytes, uint8_t *out, uint8_t *tag, int opens);

static int detached(cdse_key *key, const uint8_t *iv, size_t iv_bytes, const uint8_t *aad,
                    size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out, uint8_t *tag,
                    int opens)
{
    if (!opens)
        return crypt_and_tag(key, iv, aad, aad_bytes, in, bytes, out, tag, 0);
    uint32_t right[4], differs = 0;
    TRY(crypt_and_tag(key, iv, aad, aad_bytes, in, bytes, out, (uint8_t *)right, 1));
    UNROLLED for (int n = 0; n < 4; n++)
        differs |= right[n] ^ load32(tag + 4 * n);
    erase(right, sizeof right); /* or it would be there for a forger to send next */
    return differs ? CDSE_ERROR_TAG : CDSE_OK;
}

static int aead_seal(cdse_key *key, const uint8_t *iv, size_t iv_bytes, const uint8_t *aad,
                     size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out)
{
    return crypt_and_tag(key, iv, aad, aad_bytes, in, bytes, out, out + bytes, 0);
}

static int aead_open(cdse_key *key, const uint8_t *iv, size_t iv_bytes, const uint8_t *aad,
                     size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out)
{
    return detached(key, iv, iv_bytes, aad, aad_bytes, in, bytes, out, (uint8_t *)in + bytes, 1);
}
