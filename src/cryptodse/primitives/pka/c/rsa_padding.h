/* The encodings of a SHA-256 digest that RSA signs (RFC 8017, section 9). Nothing here is secret.
 * `encoded` is aligned and as long as the modulus. Twice as much scratch memory follows it. */
#pragma once
#include "scheme.h"

typedef int encoder(const cdse_public_key_algorithm *, uint8_t *encoded, const uint8_t *digest,
                    const uint8_t *salt, size_t salt_bytes);
typedef int checker(const cdse_public_key_algorithm *, uint8_t *encoded, const uint8_t *digest);

enum { DIGEST_BYTES = 32, PSS_TRAILER = 0xbc };

static int pkcs1_encode(const cdse_public_key_algorithm *algorithm, uint8_t *encoded,
                        const uint8_t *digest, const uint8_t *salt, size_t salt_bytes)
{
    /* The zero that ends the padding, and the DER that says "a SHA-256 digest follows". */
    static const uint8_t heading[] = {0x00, 0x30, 0x31, 0x30, 0x0d, 0x06, 0x09, 0x60, 0x86, 0x48,
                                      0x01, 0x65, 0x03, 0x04, 0x02, 0x01, 0x05, 0x00, 0x04, 0x20};
    size_t padding_bytes = algorithm->signature_bytes - DIGEST_BYTES - sizeof heading;
    __builtin_memset(encoded, 0xff, padding_bytes);
    encoded[0] = 0, encoded[1] = 1;
    __builtin_memcpy(encoded + padding_bytes, heading, sizeof heading);
    __builtin_memcpy(encoded + padding_bytes + sizeof heading, digest, DIGEST_BYTES);
    return CDSE_OK;
}

/* There is only one right encoding, so nothing is parsed. */
static int pkcs1_check(const cdse_public_key_algorithm *algorithm, uint8_t *encoded,
                       const uint8_t *digest)
{
    uint8_t *scratch = encoded + algorithm->signature_bytes;
    pkcs1_encode(algorithm, scratch, digest, NULL, 0);
    int is_right = are_equal((number *)encoded, (number *)scratch, algorithm->signature_bytes);
    return is_right ? CDSE_OK : CDSE_ERROR_SIGNATURE;
}

/* PSS's encoding is a masked block of zeros, a 1 and the salt; then a seed, and the trailer. */
static inline size_t pss_block_bytes(const cdse_public_key_algorithm *algorithm)
{
    return algorithm->signature_bytes - DIGEST_BYTES - 1;
}

/* MGF1. The block ends one byte short of a digest's length, so the seed's first byte is put back. */
static int pss_mask(const cdse_public_key_algorithm *algorithm, uint8_t *encoded)
{
    size_t block_bytes = pss_block_bytes(algorithm);
    _Alignas(8) uint8_t seed_and_count[DIGEST_BYTES + 4];
    NUMBERS(mask, 1, DIGEST_BYTES);
    __builtin_memcpy(seed_and_count, encoded + block_bytes, DIGEST_BYTES);
    for (size_t done = 0; done < block_bytes; done += DIGEST_BYTES) {
        store_big(seed_and_count + DIGEST_BYTES, done / DIGEST_BYTES);
        TRY(hash_with(algorithm, seed_and_count, sizeof seed_and_count, mask));
        for (size_t i = 0; i < DIGEST_BYTES / 4; i++)
            ((number *)(encoded + done))[i] ^= mask[i];
    }
    encoded[block_bytes] = seed_and_count[0];
    encoded[0] &= 0x7f;
    return CDSE_OK;
}

static int pss_seed(const cdse_public_key_algorithm *algorithm, const uint8_t *digest,
                    const uint8_t *salt, size_t salt_bytes, uint8_t *scratch, void *seed)
{
    __builtin_memset(scratch, 0, 8);
    __builtin_memcpy(scratch + 8, digest, DIGEST_BYTES);
    __builtin_memcpy(scratch + 8 + DIGEST_BYTES, salt, salt_bytes);
    return hash_with(algorithm, scratch, 8 + DIGEST_BYTES + salt_bytes, seed);
}

static int pss_encode(const cdse_public_key_algorithm *algorithm, uint8_t *encoded,
                      const uint8_t *digest, const uint8_t *salt, size_t salt_bytes)
{
    size_t block_bytes = pss_block_bytes(algorithm), zeros = block_bytes - salt_bytes - 1;
    uint8_t *scratch = encoded + algorithm->signature_bytes;
    TRY(pss_seed(algorithm, digest, salt, salt_bytes, scratch, encoded + block_bytes));
    __builtin_memset(encoded, 0, zeros);
    encoded[zeros] = 1;
    __builtin_memcpy(encoded + zeros + 1, salt, salt_bytes);
    encoded[block_bytes + DIGEST_BYTES] = PSS_TRAILER;
    return pss_mask(algorithm, encoded);
}

/* The salt may have any length, which the 1 before it shows. */
static int pss_check(const cdse_public_key_algorithm *algorithm, uint8_t *encoded,
                     const uint8_t *digest)
{
    size_t block_bytes = pss_block_bytes(algorithm), zeros = 0;
    uint8_t *scratch = encoded + algorithm->signature_bytes;
    if (encoded[0] >> 7 || encoded[block_bytes + DIGEST_BYTES] != PSS_TRAILER)
        return CDSE_ERROR_SIGNATURE;
    TRY(pss_mask(algorithm, encoded));
    while (zeros + 4 < block_bytes && !*(number *)(encoded + zeros))
        zeros += 4;
    while (zeros + 1 < block_bytes && !encoded[zeros])
        zeros++;
    if (encoded[zeros] != 1)
        return CDSE_ERROR_SIGNATURE;
    NUMBERS(seeds, 2, DIGEST_BYTES);
    __builtin_memcpy(seeds, encoded + block_bytes, DIGEST_BYTES);
    number *ours = seeds + DIGEST_BYTES / 4;
    TRY(pss_seed(algorithm, digest, encoded + zeros + 1, block_bytes - zeros - 1, scratch, ours));
    return are_equal(seeds, ours, DIGEST_BYTES) ? CDSE_OK : CDSE_ERROR_SIGNATURE;
}
