/* Mbed TLS's SHA-2 on our API. Its one-shot calls, its md layer and its HMAC are built on these. */
#include "cdse_mbedtls.h"

/* SHA-256 and SHA-512 differ only in their names. Each has a variant with a `shorter` digest. */
#define SHA2(bits, shorter)                                                                        \
    UNLISTED(sha_##bits)                                                                           \
    UNLISTED(sha_##shorter)                                                                        \
                                                                                                   \
    void mbedtls_sha##bits##_init(mbedtls_sha##bits##_context *context)                            \
    {                                                                                              \
        context->hash.phase = 0; /* closed, and nothing else is read until it is started */        \
    }                                                                                              \
                                                                                                   \
    void mbedtls_sha##bits##_free(mbedtls_sha##bits##_context *context)                            \
    {                                                                                              \
        if (context) {                                                                             \
            cdse_hash_release(&context->hash);                                                     \
            erase(context, sizeof *context);                                                       \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    /* If it fails, so does the next call on the copy. */                                          \
    void mbedtls_sha##bits##_clone(mbedtls_sha##bits##_context *copy,                              \
                                   const mbedtls_sha##bits##_context *original)                    \
    {                                                                                              \
        copy->digest_bytes = original->digest_bytes;                                               \
        if (cdse_hash_clone(&copy->hash, &original->hash))                                         \
            cdse_hash_release(&copy->hash);                                                        \
    }                                                                                              \
                                                                                                   \
    int mbedtls_sha##bits##_starts(mbedtls_sha##bits##_context *context, int is_shorter)           \
    {                                                                                              \
        if (is_shorter != 0 && is_shorter != 1)                                                    \
            return MBEDTLS_ERR_SHA##bits##_BAD_INPUT_DATA;                                         \
        context->digest_bytes = (is_shorter ? shorter : bits) / 8;                                 \
        return cdse_hash_init(&context->hash, is_shorter ? ALGORITHM(SHA_##shorter, sha_##shorter) \
                                                         : ALGORITHM(SHA_##bits, sha_##bits));     \
    }                                                                                              \
                                                                                                   \
    int mbedtls_sha##bits##_update(mbedtls_sha##bits##_context *context, const unsigned char *in,  \
                                   size_t bytes)                                                   \
    {                                                                                              \
        int status = cdse_hash_update(&context->hash, in, bytes);                                  \
        return as_mbedtls(status, MBEDTLS_ERR_SHA##bits##_BAD_INPUT_DATA);                         \
    }                                                                                              \
                                                                                                   \
    int mbedtls_sha##bits##_finish(mbedtls_sha##bits##_context *context, unsigned char *digest)    \
    {                                                                                              \
        int status = cdse_hash_final(&context->hash, digest, context->digest_bytes);               \
        return as_mbedtls(status, MBEDTLS_ERR_SHA##bits##_BAD_INPUT_DATA);                         \
    }

#ifdef MBEDTLS_SHA256_ALT
#include "mbedtls/sha256.h"
SHA2(256, 224)
#endif

#ifdef MBEDTLS_SHA512_ALT
#include "mbedtls/sha512.h"
SHA2(512, 384)
#endif
