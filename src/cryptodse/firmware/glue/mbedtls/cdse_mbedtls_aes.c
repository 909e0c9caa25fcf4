/* Mbed TLS's AES on our API. ECB, CBC, CTR and XTS go to the modes of those names. CFB and OFB go
 * to ECB a block at a time, as Mbed TLS's own CCM, CMAC and CTR_DRBG do. */
#include "cdse_mbedtls.h"

#ifdef MBEDTLS_AES_ALT
#include "mbedtls/aes.h"

#define TRY(call)                                                                                  \
    do {                                                                                           \
        int result_ = (call);                                                                      \
        if (result_)                                                                               \
            return result_;                                                                        \
    } while (0)

/* Defines a function that gives the mode's algorithm for a key of so many bytes. */
#define BY_KEY_LENGTH(MODE, mode)                                                                  \
    UNLISTED(aes_128_##mode)                                                                       \
    UNLISTED(aes_192_##mode)                                                                       \
    UNLISTED(aes_256_##mode)                                                                       \
    static inline const cdse_keyed_algorithm *mode##_for(size_t bytes)                             \
    {                                                                                              \
        if (bytes == 16)                                                                           \
            return ALGORITHM(AES_128_##MODE, aes_128_##mode);                                      \
        return bytes == 24 ? ALGORITHM(AES_192_##MODE, aes_192_##mode)                             \
                           : ALGORITHM(AES_256_##MODE, aes_256_##mode);                            \
    }
BY_KEY_LENGTH(ECB, ecb)
BY_KEY_LENGTH(CBC, cbc)
BY_KEY_LENGTH(CTR, ctr)
UNLISTED(aes_128_xts)
UNLISTED(aes_256_xts)

static inline int result_of(int status)
{
    if (status == CDSE_ERROR_LENGTH)
        return MBEDTLS_ERR_AES_INVALID_INPUT_LENGTH;
    return as_mbedtls(status, MBEDTLS_ERR_AES_BAD_INPUT_DATA);
}

static inline int run(cdse_key *key, int mode, const void *iv, const void *in, size_t bytes,
                      void *out)
{
    if (mode == MBEDTLS_AES_ENCRYPT)
        return result_of(cdse_encrypt(key, iv, in, bytes, out));
    if (mode == MBEDTLS_AES_DECRYPT)
        return result_of(cdse_decrypt(key, iv, in, bytes, out));
    return MBEDTLS_ERR_AES_BAD_INPUT_DATA;
}

static inline int load_for(mbedtls_aes_context *context,
                           const cdse_keyed_algorithm *algorithm_for(size_t))
{
    if (!context->secret_bytes)
        return MBEDTLS_ERR_AES_BAD_INPUT_DATA;
    const cdse_keyed_algorithm *algorithm = algorithm_for(context->secret_bytes);
    if (context->loaded != algorithm) {
        context->has_key = 1;
        context->loaded = NULL;
        TRY(result_of(
            cdse_key_load(&context->key, algorithm, context->secret, context->secret_bytes, 0)));
        context->loaded = algorithm;
    }
    return 0;
}

void mbedtls_aes_init(mbedtls_aes_context *context)
{
    context->secret_bytes = context->has_key = 0;
}

void mbedtls_aes_free(mbedtls_aes_context *context)
{
    if (!context)
        return;
    if (context->has_key)
        cdse_key_wipe(&context->key);
    erase(context->secret, sizeof context->secret);
    mbedtls_aes_init(context);
}

int mbedtls_aes_setkey_enc(mbedtls_aes_context *context, const unsigned char *secret,
                           unsigned int bits)
{
    if (bits != 128 && bits != 192 && bits != 256)
        return MBEDTLS_ERR_AES_INVALID_KEY_LENGTH;
    __builtin_memcpy(context->secret, secret, bits / 8);
    context->secret_bytes = bits / 8;
    context->loaded = NULL;
    return 0;
}

int mbedtls_aes_setkey_dec(mbedtls_aes_context *context, const unsigned char *secret,
                           unsigned int bits)
{
    return mbedtls_aes_setkey_enc(context, secret, bits);
}

int mbedtls_aes_crypt_ecb(mbedtls_aes_context *context, int mode, const unsigned char in[16],
                          unsigned char out[16])
{
    TRY(load_for(context, ecb_for));
    return run(&context->key, mode, NULL, in, 16, out);
}

int mbedtls_internal_aes_encrypt(mbedtls_aes_context *context, const unsigned char in[16],
                                 unsigned char out[16])
{
    return mbedtls_aes_crypt_ecb(context, MBEDTLS_AES_ENCRYPT, in, out);
}

int mbedtls_internal_aes_decrypt(mbedtls_aes_context *context, const unsigned char in[16],
                                 unsigned char out[16])
{
    return mbedtls_aes_crypt_ecb(context, MBEDTLS_AES_DECRYPT, in, out);
}

/* Leaves the IV for the next call. */
int mbedtls_aes_crypt_cbc(mbedtls_aes_context *context, int mode, size_t bytes,
                          unsigned char iv[16], const unsigned char *in, unsigned char *out)
{
    uint8_t last_in[16];
    if (bytes % 16)
        return MBEDTLS_ERR_AES_INVALID_INPUT_LENGTH;
    if (!bytes)
        return 0;
    __builtin_memcpy(last_in, in + bytes - 16, 16); /* `out` may overwrite it */
    TRY(load_for(context, cbc_for));
    TRY(run(&context->key, mode, iv, in, bytes, out));
    __builtin_memcpy(iv, mode == MBEDTLS_AES_DECRYPT ? last_in : out + bytes - 16, 16);
    return 0;
}

static int run_counter(mbedtls_aes_context *context, uint8_t counter[16], const uint8_t *in,
                       size_t bytes, uint8_t *out)
{
    TRY(load_for(context, ctr_for));
    TRY(run(&context->key, MBEDTLS_AES_ENCRYPT, counter, in, bytes, out));
    size_t carry = bytes / 16;
    for (int n = 15; n >= 0 && carry; n--) {
        carry += counter[n];
        counter[n] = carry;
        carry >>= 8;
    }
    return 0;
}

/* The caller keeps the block of key stream that is under way, and how much of it is `used`. */
int mbedtls_aes_crypt_ctr(mbedtls_aes_context *context, size_t bytes, size_t *used,
                          unsigned char counter[16], unsigned char stream[16],
                          const unsigned char *in, unsigned char *out)
{
    if (*used > 15)
        return MBEDTLS_ERR_AES_BAD_INPUT_DATA;
    for (; bytes && *used; bytes--, *used = (*used + 1) % 16)
        *out++ = *in++ ^ stream[*used];
    size_t whole = bytes & ~15u;
    if (whole)
        TRY(run_counter(context, counter, in, whole, out));
    if (whole < bytes) {
        __builtin_memset(stream, 0, 16);
        TRY(run_counter(context, counter, stream, 16, stream));
        for (size_t n = whole; n < bytes; n++)
            out[n] = in[n] ^ stream[n - whole];
        *used = bytes - whole;
    }
    return 0;
}

int mbedtls_aes_crypt_ofb(mbedtls_aes_context *context, size_t bytes, size_t *used,
                          unsigned char iv[16], const unsigned char *in, unsigned char *out)
{
    if (*used > 15)
        return MBEDTLS_ERR_AES_BAD_INPUT_DATA;
    for (; bytes; bytes--, *used = (*used + 1) % 16) {
        if (!*used)
            TRY(mbedtls_internal_aes_encrypt(context, iv, iv));
        *out++ = *in++ ^ iv[*used];
    }
    return 0;
}

int mbedtls_aes_crypt_cfb128(mbedtls_aes_context *context, int mode, size_t bytes, size_t *used,
                             unsigned char iv[16], const unsigned char *in, unsigned char *out)
{
    if (*used > 15)
        return MBEDTLS_ERR_AES_BAD_INPUT_DATA;
    for (; bytes; bytes--, *used = (*used + 1) % 16) {
        if (!*used)
            TRY(mbedtls_internal_aes_encrypt(context, iv, iv));
        uint8_t given = *in++, result = given ^ iv[*used];
        iv[*used] = mode == MBEDTLS_AES_DECRYPT ? given : result;
        *out++ = result;
    }
    return 0;
}

int mbedtls_aes_crypt_cfb8(mbedtls_aes_context *context, int mode, size_t bytes,
                           unsigned char iv[16], const unsigned char *in, unsigned char *out)
{
    for (; bytes; bytes--) {
        uint8_t stream[16];
        TRY(mbedtls_internal_aes_encrypt(context, iv, stream));
        uint8_t given = *in++, result = given ^ stream[0];
        __builtin_memmove(iv, iv + 1, 15);
        iv[15] = mode == MBEDTLS_AES_DECRYPT ? given : result;
        *out++ = result;
    }
    return 0;
}

void mbedtls_aes_xts_init(mbedtls_aes_xts_context *context) { context->has_key = 0; }

void mbedtls_aes_xts_free(mbedtls_aes_xts_context *context)
{
    if (context && context->has_key) {
        cdse_key_wipe(&context->key);
        context->has_key = 0;
    }
}

/* `bits` counts both keys. */
int mbedtls_aes_xts_setkey_enc(mbedtls_aes_xts_context *context, const unsigned char *secret,
                               unsigned int bits)
{
    if (bits != 256 && bits != 512)
        return MBEDTLS_ERR_AES_INVALID_KEY_LENGTH;
    const cdse_keyed_algorithm *algorithm =
        bits == 256 ? ALGORITHM(AES_128_XTS, aes_128_xts) : ALGORITHM(AES_256_XTS, aes_256_xts);
    context->has_key = 1;
    return result_of(cdse_key_load(&context->key, algorithm, secret, bits / 8, 0));
}

int mbedtls_aes_xts_setkey_dec(mbedtls_aes_xts_context *context, const unsigned char *secret,
                               unsigned int bits)
{
    return mbedtls_aes_xts_setkey_enc(context, secret, bits);
}

int mbedtls_aes_crypt_xts(mbedtls_aes_xts_context *context, int mode, size_t bytes,
                          const unsigned char tweak[16], const unsigned char *in,
                          unsigned char *out)
{
    if (!context->has_key)
        return MBEDTLS_ERR_AES_BAD_INPUT_DATA;
    return run(&context->key, mode, tweak, in, bytes, out);
}
#endif
