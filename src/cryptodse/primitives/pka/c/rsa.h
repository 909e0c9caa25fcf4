/* RSA's signatures (RFC 8017), with SHA-256. */
#pragma once
#include "rsa_padding.h"
#include "scheme.h"

typedef struct {
    command private, usual, general; /* the second is for the exponent 65537 */
} rsa_scheme;

#define RSA_OF(algorithm) ((const rsa_scheme *)(algorithm)->variant)

/* A handle holds the private command's input, which starts with room for the message. After that
 * comes the public key, as the API gives it. */
enum { MESSAGE = 0, Q = 2, DQ, P, DP, Q_INVERSE, PUBLIC_KEY };

static inline number *half_in(cdse_private_key *key, int place)
{
    return (number *)key->state + place * key->algorithm->signature_bytes / 8;
}

static inline int is_full_and_odd(const uint8_t *modulus, size_t bytes)
{
    return modulus[0] >> 7 & modulus[bytes - 1];
}

static int check_public_key(const uint8_t *public_key, size_t bytes)
{
    uint32_t exponent = load_big(public_key + bytes);
    int is_valid = is_full_and_odd(public_key, bytes) && exponent % 2 && exponent > 1;
    return is_valid ? CDSE_OK : CDSE_ERROR_VALUE;
}

/* `numbers` has room for three, and s in the second. The first becomes s^e mod n. */
static int raise_to_e(const cdse_public_key_algorithm *algorithm, const uint8_t *public_key,
                      number *numbers)
{
    size_t bytes = algorithm->signature_bytes, words = bytes / 4;
    uint32_t exponent = load_big(public_key + bytes);
    read_number(numbers, public_key, bytes);
    if (!is_below(numbers + words, numbers, bytes))
        return CDSE_ERROR_SIGNATURE;
    if (exponent == 65537)
        return run(RSA_OF(algorithm)->usual, numbers, 2 * bytes, numbers, bytes);
    __builtin_memset(numbers + 2 * words, 0, bytes);
    numbers[3 * words - 1] = exponent;
    return run(RSA_OF(algorithm)->general, numbers, 3 * bytes, numbers, bytes);
}

/* Whether the parts belong together shows only when a signature is checked. */
static int rsa_load(cdse_private_key *key, const uint8_t *secret)
{
    static const uint8_t places[] = {P, Q, DP, DQ, Q_INVERSE};
    size_t public_bytes = key->algorithm->public_bytes, half = key->algorithm->signature_bytes / 2;
    const uint8_t *parts = secret + public_bytes;
    TRY(check_public_key(secret, 2 * half));
    if (!(is_full_and_odd(parts, half) & is_full_and_odd(parts + half, half)))
        return CDSE_ERROR_VALUE;
    for (size_t n = 0; n < sizeof places; n++)
        read_number(half_in(key, places[n]), parts + n * half, half);
    __builtin_memcpy(half_in(key, PUBLIC_KEY), secret, public_bytes);
    return CDSE_OK;
}

static int rsa_public_key(cdse_private_key *key, uint8_t *public_key)
{
    __builtin_memcpy(public_key, half_in(key, PUBLIC_KEY), key->algorithm->public_bytes);
    return CDSE_OK;
}

/* A signature that is right modulo only one prime would give that prime away. So none leaves here
 * until the public key has verified it. */
INLINE int rsa_sign(encoder *encode, cdse_private_key *key, const uint8_t *digest,
                    const uint8_t *salt, size_t salt_bytes, uint8_t *signature)
{
    const cdse_public_key_algorithm *algorithm = key->algorithm;
    size_t bytes = algorithm->signature_bytes;
    NUMBERS(numbers, 3, bytes);
    number *message = half_in(key, MESSAGE), *candidate = numbers + bytes / 4;
    TRY(encode(algorithm, (uint8_t *)numbers, digest, salt, salt_bytes));
    read_number(message, (uint8_t *)numbers, bytes);
    int status = run(RSA_OF(algorithm)->private, message, PUBLIC_KEY * bytes / 2, candidate, bytes);
    if (!status)
        status = raise_to_e(algorithm, (const uint8_t *)half_in(key, PUBLIC_KEY), numbers);
    if (status == CDSE_ERROR_SIGNATURE || (!status && !are_equal(numbers, message, bytes)))
        status = CDSE_ERROR_VALUE;
    if (!status)
        write_number(signature, candidate, bytes);
    erase(numbers, 2 * bytes);
    return status;
}

INLINE int rsa_verify(checker *check, const cdse_public_key_algorithm *algorithm,
                      const uint8_t *public_key, const uint8_t *digest, const uint8_t *signature)
{
    size_t bytes = algorithm->signature_bytes;
    NUMBERS(numbers, 3, bytes);
    TRY(check_public_key(public_key, bytes));
    read_number(numbers + bytes / 4, signature, bytes);
    TRY(raise_to_e(algorithm, public_key, numbers));
    __builtin_memcpy(numbers + bytes / 4, numbers, bytes);
    write_number((uint8_t *)numbers, numbers + bytes / 4, bytes);
    return check(algorithm, (uint8_t *)numbers, digest);
}

#define RSA_METHODS(padding)                                                                       \
    static int rsa_##padding##_sign(cdse_private_key *key, const uint8_t *digest,                  \
                                    const uint8_t *salt, size_t salt_bytes, uint8_t *signature)    \
    {                                                                                              \
        return rsa_sign(padding##_encode, key, digest, salt, salt_bytes, signature);               \
    }                                                                                              \
    static int rsa_##padding##_verify(const cdse_public_key_algorithm *algorithm,                  \
                                      const uint8_t *public_key, const uint8_t *digest,            \
                                      const uint8_t *signature)                                    \
    {                                                                                              \
        return rsa_verify(padding##_check, algorithm, public_key, digest, signature);              \
    }
RSA_METHODS(pkcs1)
RSA_METHODS(pss)
