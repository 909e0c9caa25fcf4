/* ECDSA's nonces (RFC 6979, section 3.2), for a digest that is as long as the curve's numbers.
 * HMAC is built on the plain hash here, so that a hash engine need not have it. */
#pragma once
#include "scheme.h"

enum { MOST_DIGEST_BYTES = 48, MOST_BLOCK_BYTES = 128 };

/* `text` has a block's room before `value`, for the padded key. */
typedef struct {
    const cdse_public_key_algorithm *algorithm;
    number key[MOST_DIGEST_BYTES / 4];
    number outer[(MOST_BLOCK_BYTES + MOST_DIGEST_BYTES) / 4];
    _Alignas(8) uint8_t text[MOST_BLOCK_BYTES + 3 * MOST_DIGEST_BYTES + 4];
} nonce_source;

static inline uint8_t *value_in(nonce_source *source) { return source->text + MOST_BLOCK_BYTES; }

static void pad_key(number *block, size_t block_bytes, const number *key, size_t bytes, uint32_t pad)
{
    for (size_t i = 0; i < block_bytes / 4; i++)
        block[i] = i < bytes / 4 ? key[i] ^ pad : pad;
}

/* The HMAC of the value, with `more_bytes` of what follows it. */
static int hmac_of_value(nonce_source *source, size_t more_bytes, void *mac)
{
    size_t bytes = source->algorithm->digest_bytes, block = bytes > 32 ? 128 : 64;
    uint8_t *inner = value_in(source) - block;
    pad_key((number *)inner, block, source->key, bytes, 0x36363636);
    pad_key(source->outer, block, source->key, bytes, 0x5c5c5c5c);
    TRY(hash_with(source->algorithm, inner, block + bytes + more_bytes, source->outer + block / 4));
    return hash_with(source->algorithm, source->outer, block + bytes, mac);
}

static int update_key(nonce_source *source, uint8_t separator, size_t seed_bytes)
{
    value_in(source)[source->algorithm->digest_bytes] = separator;
    TRY(hmac_of_value(source, 1 + seed_bytes, source->key));
    return hmac_of_value(source, 0, value_in(source));
}

static int seed_nonces(nonce_source *source, const cdse_public_key_algorithm *algorithm,
                       const number *private_key, const number *digest)
{
    size_t bytes = algorithm->digest_bytes;
    source->algorithm = algorithm;
    __builtin_memset(source->key, 0, bytes);
    __builtin_memset(value_in(source), 1, bytes);
    write_number(value_in(source) + bytes + 1, private_key, bytes);
    write_number(value_in(source) + 2 * bytes + 1, digest, bytes);
    TRY(update_key(source, 0, 2 * bytes));
    return update_key(source, 1, 2 * bytes);
}

static int draw_nonce(nonce_source *source, number *nonce)
{
    TRY(hmac_of_value(source, 0, value_in(source)));
    read_number(nonce, value_in(source), source->algorithm->digest_bytes);
    return CDSE_OK;
}

static inline int reject_nonce(nonce_source *source) { return update_key(source, 0, 0); }
