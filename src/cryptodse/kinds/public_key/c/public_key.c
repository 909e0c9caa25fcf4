/* The rules of the public-key API, checked once for every implementation. */
#include "erase.h"
#include "public_key_methods.h"

enum { MOST_DIGEST_BYTES = 64 };

#define METHOD(key, name) ((key)->algorithm ? (key)->algorithm->name : NULL)

static int zeros_if_failed(int status, void *out, size_t bytes)
{
    if (status)
        erase(out, bytes);
    return status;
}

int cdse_private_key_load(cdse_private_key *key, const cdse_public_key_algorithm *algorithm,
                          const void *secret, size_t secret_bytes)
{
    if (secret_bytes != algorithm->private_bytes)
        return CDSE_ERROR_LENGTH;
    key->algorithm = algorithm;
    return zeros_if_failed(algorithm->load(key, secret), key, sizeof *key);
}

int cdse_keygen(cdse_private_key *key, const cdse_public_key_algorithm *algorithm,
                const void *random, size_t random_bytes, void *public_key)
{
    if (!algorithm->makes_keys)
        return CDSE_ERROR_STATE;
    TRY(cdse_private_key_load(key, algorithm, random, random_bytes));
    return cdse_public_key(key, public_key);
}

int cdse_random_bytes(void *out, size_t bytes) __attribute__((weak));

int cdse_generate_key(cdse_private_key *key, const cdse_public_key_algorithm *algorithm,
                      void *public_key)
{
    if (!algorithm->makes_keys || !cdse_random_bytes)
        return CDSE_ERROR_STATE;
    uint8_t random[algorithm->private_bytes];
    int status;
    do { /* fewer than one draw in 2^32 is out of range */
        status = cdse_random_bytes(random, sizeof random);
        if (!status)
            status = cdse_keygen(key, algorithm, random, sizeof random, public_key);
    } while (status == CDSE_ERROR_VALUE);
    erase(random, sizeof random);
    return status;
}

int cdse_public_key(cdse_private_key *key, void *public_key)
{
    return key->algorithm ? key->algorithm->public_key(key, public_key) : CDSE_ERROR_STATE;
}

int cdse_private_key_wipe(cdse_private_key *key)
{
    int (*wipe)(const cdse_private_key *) = METHOD(key, wipe);
    erase(key, sizeof *key);
    return wipe ? wipe(key) : CDSE_OK;
}

int cdse_sign_digest(cdse_private_key *key, const void *digest, size_t bytes, const void *salt,
                     size_t salt_bytes, void *signature)
{
    const cdse_public_key_algorithm *algorithm = key->algorithm;
    if (!METHOD(key, sign))
        return CDSE_ERROR_STATE;
    if (bytes != algorithm->digest_bytes || salt_bytes > algorithm->most_salt_bytes)
        return CDSE_ERROR_LENGTH;
    int status = algorithm->sign(key, digest, salt, salt_bytes, signature);
    return zeros_if_failed(status, signature, algorithm->signature_bytes);
}

int cdse_sign(cdse_private_key *key, const void *message, size_t bytes, const void *salt,
              size_t salt_bytes, void *signature)
{
    const cdse_public_key_algorithm *algorithm = key->algorithm;
    _Alignas(8) uint8_t digest[MOST_DIGEST_BYTES];
    if (!METHOD(key, sign))
        return CDSE_ERROR_STATE;
    if (bytes > CDSE_MAX_BYTES || salt_bytes > algorithm->most_salt_bytes)
        return CDSE_ERROR_LENGTH;
    int status = cdse_hash(algorithm->hash, message, bytes, digest, algorithm->digest_bytes);
    TRY(zeros_if_failed(status, signature, algorithm->signature_bytes));
    return cdse_sign_digest(key, digest, algorithm->digest_bytes, salt, salt_bytes, signature);
}

int cdse_derive(cdse_private_key *key, const void *peer_key, size_t peer_key_bytes, void *shared)
{
    const cdse_public_key_algorithm *algorithm = key->algorithm;
    if (!METHOD(key, derive))
        return CDSE_ERROR_STATE;
    if (peer_key_bytes != algorithm->public_bytes)
        return CDSE_ERROR_LENGTH;
    return zeros_if_failed(algorithm->derive(key, peer_key, shared), shared, algorithm->shared_bytes);
}

static int may_verify(const cdse_public_key_algorithm *algorithm, size_t public_key_bytes,
                      size_t signature_bytes)
{
    if (!algorithm->verify)
        return CDSE_ERROR_STATE;
    if (public_key_bytes != algorithm->public_bytes || signature_bytes != algorithm->signature_bytes)
        return CDSE_ERROR_LENGTH;
    return CDSE_OK;
}

int cdse_verify_digest(const cdse_public_key_algorithm *algorithm, const void *public_key,
                       size_t public_key_bytes, const void *digest, size_t bytes,
                       const void *signature, size_t signature_bytes)
{
    TRY(may_verify(algorithm, public_key_bytes, signature_bytes));
    if (bytes != algorithm->digest_bytes)
        return CDSE_ERROR_LENGTH;
    return algorithm->verify(algorithm, public_key, digest, signature);
}

int cdse_verify(const cdse_public_key_algorithm *algorithm, const void *public_key,
                size_t public_key_bytes, const void *message, size_t bytes, const void *signature,
                size_t signature_bytes)
{
    _Alignas(8) uint8_t digest[MOST_DIGEST_BYTES];
    TRY(may_verify(algorithm, public_key_bytes, signature_bytes));
    TRY(cdse_hash(algorithm->hash, message, bytes, digest, algorithm->digest_bytes));
    return algorithm->verify(algorithm, public_key, digest, signature);
}
