/* ECDH (SP 800-56A) and ECDSA (FIPS 186-5) on NIST's curves. A handle has room for more numbers,
 * so a command's input is put together in it, around the private key. */
#pragma once
#include "nonce.h"
#include "scheme.h"

enum { UNCOMPRESSED = 4 };

typedef struct {
    command keygen, derive, sign, verify;
    const number *order;
} curve_scheme;

#define CURVE_OF(algorithm) ((const curve_scheme *)(algorithm)->variant)

/* The number in this place of the handle. The private key is in place 1. */
static inline number *place_in(cdse_private_key *key, int place)
{
    return (number *)key->state + place * key->algorithm->private_bytes / 4;
}

static int is_scalar(const cdse_public_key_algorithm *algorithm, const number *value)
{
    size_t bytes = algorithm->private_bytes;
    return is_below(value, CURVE_OF(algorithm)->order, bytes) & !is_zero(value, bytes);
}

static int read_point(number *to, const uint8_t *public_key, size_t bytes)
{
    read_number(to, public_key + 1, bytes);
    read_number(to + bytes / 4, public_key + 1 + bytes, bytes);
    return public_key[0] == UNCOMPRESSED ? CDSE_OK : CDSE_ERROR_VALUE;
}

static int curve_load(cdse_private_key *key, const uint8_t *secret)
{
    read_number(place_in(key, 1), secret, key->algorithm->private_bytes);
    return is_scalar(key->algorithm, place_in(key, 1)) ? CDSE_OK : CDSE_ERROR_VALUE;
}

static int curve_public_key(cdse_private_key *key, uint8_t *public_key)
{
    size_t bytes = key->algorithm->private_bytes;
    NUMBERS(point, 2, bytes);
    TRY(run(CURVE_OF(key->algorithm)->keygen, place_in(key, 1), bytes, point, 2 * bytes));
    public_key[0] = UNCOMPRESSED;
    write_number(public_key + 1, point, bytes);
    write_number(public_key + 1 + bytes, point + bytes / 4, bytes);
    return CDSE_OK;
}

static int ecdh_derive(cdse_private_key *key, const uint8_t *peer, uint8_t *shared)
{
    size_t bytes = key->algorithm->private_bytes;
    NUMBERS(answer, 2, bytes); /* x, and whether the peer's point is on the curve */
    TRY(read_point(place_in(key, 2), peer, bytes));
    int status = run(CURVE_OF(key->algorithm)->derive, place_in(key, 1), 3 * bytes, answer, 2 * bytes);
    if (!status && answer[bytes / 4] != 1)
        status = CDSE_ERROR_VALUE;
    write_number(shared, answer, bytes);
    erase(answer, 2 * bytes);
    return status;
}

/* RFC 6979, section 2.3.4. The digest is public. */
static void reduce_digest(number *digest, const number *order, size_t bytes)
{
    uint32_t is_large = !is_below(digest, order, bytes), borrow = 0;
    for (size_t i = 0; i < bytes / 4; i++) {
        uint64_t difference = (uint64_t)digest[i] - (order[i] & -is_large) - borrow;
        digest[i] = difference;
        borrow = difference >> 63;
    }
}

/* A nonce is drawn again if it is no scalar, or gives an r or an s of 0. For P-256 that happens to
 * one signature in 2^32, and tells nothing of the nonce that is used. */
static int sign_with(nonce_source *source, cdse_private_key *key, number *r_and_s)
{
    const cdse_public_key_algorithm *algorithm = key->algorithm;
    size_t bytes = algorithm->private_bytes;
    TRY(seed_nonces(source, algorithm, place_in(key, 1), place_in(key, 2)));
    for (;;) {
        TRY(draw_nonce(source, place_in(key, 0)));
        if (is_scalar(algorithm, place_in(key, 0))) {
            TRY(run(CURVE_OF(algorithm)->sign, place_in(key, 0), 3 * bytes, r_and_s, 2 * bytes));
            if (!is_zero(r_and_s, bytes) && !is_zero(r_and_s + bytes / 4, bytes))
                return CDSE_OK;
        }
        TRY(reject_nonce(source));
    }
}

static int ecdsa_sign(cdse_private_key *key, const uint8_t *digest, const uint8_t *salt,
                      size_t salt_bytes, uint8_t *signature)
{
    size_t bytes = key->algorithm->private_bytes;
    NUMBERS(r_and_s, 2, bytes);
    nonce_source source;
    read_number(place_in(key, 2), digest, bytes);
    reduce_digest(place_in(key, 2), CURVE_OF(key->algorithm)->order, bytes);
    int status = sign_with(&source, key, r_and_s);
    erase(&source, sizeof source);
    erase(place_in(key, 0), bytes);
    TRY(status);
    write_number(signature, r_and_s, bytes);
    write_number(signature + bytes, r_and_s + bytes / 4, bytes);
    return CDSE_OK;
}

static int ecdsa_verify(const cdse_public_key_algorithm *algorithm, const uint8_t *public_key,
                        const uint8_t *digest, const uint8_t *signature)
{
    size_t bytes = algorithm->private_bytes, words = bytes / 4;
    NUMBERS(given, 5, bytes);
    NUMBERS(answer, 2, bytes); /* whether the key is on the curve, and the verdict */
    read_number(given, signature, bytes);
    read_number(given + words, signature + bytes, bytes);
    read_number(given + 2 * words, digest, bytes);
    TRY(read_point(given + 3 * words, public_key, bytes));
    TRY(run(CURVE_OF(algorithm)->verify, given, 5 * bytes, answer, 2 * bytes));
    if (answer[0] != 1)
        return CDSE_ERROR_VALUE;
    return answer[words] == 1 ? CDSE_OK : CDSE_ERROR_SIGNATURE;
}
