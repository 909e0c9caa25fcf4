/* Mbed TLS's GCM on our API, for AES only. Mbed TLS gives a tag's length with each message, so a
 * key is loaded for whole tags, and they are cut here. */
#include "cdse_mbedtls.h"

#ifdef MBEDTLS_GCM_ALT
#include "mbedtls/gcm.h"

UNLISTED(aes_128_gcm)
UNLISTED(aes_192_gcm)
UNLISTED(aes_256_gcm)

static inline int result_of(int status)
{
    if (status == CDSE_ERROR_TAG)
        return MBEDTLS_ERR_GCM_AUTH_FAILED;
    return as_mbedtls(status, MBEDTLS_ERR_GCM_BAD_INPUT);
}

static inline int allows_tag(size_t bytes) { return bytes >= 4 && bytes <= 16; }

static void drop_message(mbedtls_gcm_context *context)
{
    if (context->has_message)
        cdse_cipher_release(&context->message);
    context->has_message = 0;
}

void mbedtls_gcm_init(mbedtls_gcm_context *context) { context->has_key = context->has_message = 0; }

void mbedtls_gcm_free(mbedtls_gcm_context *context)
{
    if (!context)
        return;
    drop_message(context);
    if (context->has_key)
        cdse_key_wipe(&context->key);
    context->has_key = 0;
}

int mbedtls_gcm_setkey(mbedtls_gcm_context *context, mbedtls_cipher_id_t cipher,
                       const unsigned char *secret, unsigned int bits)
{
    const cdse_keyed_algorithm *algorithm;
    if (cipher != MBEDTLS_CIPHER_ID_AES)
        return MBEDTLS_ERR_PLATFORM_FEATURE_UNSUPPORTED;
    if (bits == 128)
        algorithm = ALGORITHM(AES_128_GCM, aes_128_gcm);
    else if (bits == 192)
        algorithm = ALGORITHM(AES_192_GCM, aes_192_gcm);
    else if (bits == 256)
        algorithm = ALGORITHM(AES_256_GCM, aes_256_gcm);
    else
        return MBEDTLS_ERR_GCM_BAD_INPUT;
    drop_message(context);
    context->has_key = 1;
    return result_of(cdse_key_load(&context->key, algorithm, secret, bits / 8, 16));
}

int mbedtls_gcm_starts(mbedtls_gcm_context *context, int mode, const unsigned char *iv,
                       size_t iv_bytes)
{
    if (!context->has_key)
        return MBEDTLS_ERR_GCM_BAD_INPUT;
    int direction = mode == MBEDTLS_GCM_DECRYPT ? CDSE_DECRYPT : CDSE_ENCRYPT;
    int status = cdse_cipher_init(&context->message, &context->key, direction, iv, iv_bytes, 0, 0);
    if (status == CDSE_OK)
        context->has_message = 1;
    return result_of(status);
}

int mbedtls_gcm_update_ad(mbedtls_gcm_context *context, const unsigned char *aad, size_t bytes)
{
    if (!context->has_message)
        return MBEDTLS_ERR_GCM_BAD_INPUT;
    return bytes ? result_of(cdse_cipher_aad(&context->message, aad, bytes)) : 0;
}

int mbedtls_gcm_update(mbedtls_gcm_context *context, const unsigned char *in, size_t bytes,
                       unsigned char *out, size_t room, size_t *out_bytes)
{
    if (room < bytes)
        return MBEDTLS_ERR_GCM_BUFFER_TOO_SMALL;
    *out_bytes = bytes;
    if (!bytes) /* after which Mbed TLS still takes associated data */
        return 0;
    if (!context->has_message || (out > in && (size_t)(out - in) < bytes))
        return MBEDTLS_ERR_GCM_BAD_INPUT;
    return result_of(cdse_cipher_update(&context->message, in, bytes, out, NULL));
}

int mbedtls_gcm_finish(mbedtls_gcm_context *context, unsigned char *out, size_t room,
                       size_t *out_bytes, unsigned char *tag, size_t tag_bytes)
{
    uint8_t whole_tag[16];
    *out_bytes = 0;
    if (!context->has_message || !allows_tag(tag_bytes))
        return MBEDTLS_ERR_GCM_BAD_INPUT;
    context->has_message = 0;
    int status = cdse_cipher_final(&context->message, whole_tag);
    if (status == CDSE_OK)
        __builtin_memcpy(tag, whole_tag, tag_bytes);
    return result_of(status);
}

static inline int allows_message(const mbedtls_gcm_context *context, const unsigned char *in,
                                 size_t bytes, const unsigned char *out, size_t tag_bytes)
{
    int overtakes_input = out > in && (size_t)(out - in) < bytes;
    return context->has_key && allows_tag(tag_bytes) && !overtakes_input;
}

int mbedtls_gcm_crypt_and_tag(mbedtls_gcm_context *context, int mode, size_t bytes,
                              const unsigned char *iv, size_t iv_bytes, const unsigned char *aad,
                              size_t aad_bytes, const unsigned char *in, unsigned char *out,
                              size_t tag_bytes, unsigned char *tag)
{
    if (!allows_message(context, in, bytes, out, tag_bytes))
        return MBEDTLS_ERR_GCM_BAD_INPUT;
    if (mode != MBEDTLS_GCM_DECRYPT) {
        uint8_t whole_tag[16];
        int status = cdse_seal_detached(&context->key, iv, iv_bytes, aad, aad_bytes, in, bytes, out,
                                        tag_bytes == 16 ? tag : whole_tag);
        if (status == CDSE_OK && tag_bytes < 16)
            __builtin_memcpy(tag, whole_tag, tag_bytes);
        return result_of(status);
    }
    /* Only a message in parts gives the tag of a decryption. */
    size_t given;
    int result = mbedtls_gcm_starts(context, mode, iv, iv_bytes);
    if (!result)
        result = mbedtls_gcm_update_ad(context, aad, aad_bytes);
    if (!result)
        result = mbedtls_gcm_update(context, in, bytes, out, bytes, &given);
    return result ? result : mbedtls_gcm_finish(context, NULL, 0, &given, tag, tag_bytes);
}

int mbedtls_gcm_auth_decrypt(mbedtls_gcm_context *context, size_t bytes, const unsigned char *iv,
                             size_t iv_bytes, const unsigned char *aad, size_t aad_bytes,
                             const unsigned char *tag, size_t tag_bytes, const unsigned char *in,
                             unsigned char *out)
{
    if (!allows_message(context, in, bytes, out, tag_bytes))
        return MBEDTLS_ERR_GCM_BAD_INPUT;
    if (tag_bytes == 16)
        return result_of(
            cdse_open_detached(&context->key, iv, iv_bytes, aad, aad_bytes, in, bytes, out, tag));
    uint8_t right[16];
    int result = mbedtls_gcm_crypt_and_tag(context, MBEDTLS_GCM_DECRYPT, bytes, iv, iv_bytes, aad,
                                           aad_bytes, in, out, tag_bytes, right);
    uint32_t differs = 0;
    for (size_t n = 0; !result && n < tag_bytes; n++)
        differs |= right[n] ^ tag[n];
    if (differs)
        result = MBEDTLS_ERR_GCM_AUTH_FAILED;
    if (result)
        erase(out, bytes);
    return result;
}
#endif
