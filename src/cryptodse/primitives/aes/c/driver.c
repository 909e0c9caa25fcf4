/* The API on the core. Only the functions of the modes that it holds are compiled. */
#include "aead_methods.h"
#include "ccm_header.h"
#include "cdse_aes.h"
#include "keyed_commands.h"

/* For the modes whose state goes on from one command to the next. CBC's encryption starts each
 * command from an IV, so it is `chained` to the last block written. */
INLINE int text_in_blocks(uint32_t code, int chained, const uint8_t *in, size_t bytes, uint8_t *out)
{
#if ENGINE_ONE_BLOCK_PER_COMMAND
    for (; bytes > 16; bytes -= 16, in += 16, out += 16) {
        TRY(checked(engine_run((engine_op){.code = code}, 0, in, 16, out, 16)));
#ifdef OP_IV
        if (chained)
            TRY(send(OP_IV, out, 16));
#endif
    }
#endif
    return text(code, in, bytes, out);
}

static int load(cdse_key *key, const uint8_t *secret, size_t bytes)
{
    return keep_key(key, secret, bytes);
}

static int send_key(const cdse_key *key, const engine_key *copy)
{
#ifdef OP_TWEAK_KEY
    if (key->algorithm->min_bytes) { /* only XTS has a shortest message */
        TRY(send(OP_KEY, copy->secret, copy->bytes / 2));
        return send(OP_TWEAK_KEY, copy->secret + copy->bytes / 2, copy->bytes / 2);
    }
#endif
    return send(OP_KEY, copy->secret, copy->bytes);
}

static int wipe(const cdse_key *key)
{
    resident_key = NULL;
    return send(OP_WIPE, NULL, 0);
}

#define ecb_load load
#define cbc_load load
#define ctr_load load
#define xts_load load
#define gcm_load load
#define ccm_load load
#define cmac_load load

#define CIPHER(name, begin, rest)                                                                  \
    static int name(cdse_key *key, const uint8_t *iv, const uint8_t *in, size_t bytes,             \
                    uint8_t *out)                                                                  \
    {                                                                                              \
        TRY(use_key(key));                                                                         \
        TRY(begin);                                                                                \
        return rest;                                                                               \
    }
#define BLOCKS(op, chained) text_in_blocks(op.code, chained, in, bytes, out)

#ifdef OP_ECB_ENCRYPT
CIPHER(ecb_encrypt, CDSE_OK, BLOCKS(OP_ECB_ENCRYPT, 0))
#endif
#ifdef OP_ECB_DECRYPT
CIPHER(ecb_decrypt, CDSE_OK, BLOCKS(OP_ECB_DECRYPT, 0))
#endif
#ifdef OP_CBC_ENCRYPT
CIPHER(cbc_encrypt, send(OP_IV, iv, 16), BLOCKS(OP_CBC_ENCRYPT, 1))
#endif
#ifdef OP_CBC_DECRYPT
CIPHER(cbc_decrypt, send(OP_IV, iv, 16), BLOCKS(OP_CBC_DECRYPT, 0))
#endif
#ifdef OP_CTR
CIPHER(ctr_encrypt, send(OP_IV, iv, 16), BLOCKS(OP_CTR, 0))
#define ctr_decrypt ctr_encrypt
#endif
#ifdef OP_XTS_ENCRYPT
CIPHER(xts_encrypt, send(OP_TWEAK, iv, 16), text(OP_XTS_ENCRYPT.code, in, bytes, out))
#endif
#ifdef OP_XTS_DECRYPT
CIPHER(xts_decrypt, send(OP_TWEAK, iv, 16), text(OP_XTS_DECRYPT.code, in, bytes, out))
#endif

#ifdef OP_CMAC
static int cmac_mac(cdse_key *key, const uint8_t *in, size_t bytes, uint8_t *tag)
{
    TRY(use_key(key));
    return command(OP_CMAC.code, in, bytes, tag, 16);
}
#endif

#ifdef OP_TAG
/* Give the tag in `out`, or compare it with the one that is `given`. */
INLINE int settle_tag(cdse_key *key, int opens, const uint8_t *given, uint8_t *out)
{
    if (!opens)
        return command(OP_TAG.code, NULL, 0, out, key->tag_bytes);
    uint32_t forged;
    TRY(command(OP_CHECK.code, given, key->tag_bytes, &forged, sizeof forged));
    return forged ? CDSE_ERROR_TAG : CDSE_OK;
}

#define AEAD(name, begin, opens, op)                                                               \
    static int name(cdse_key *key, const uint8_t *iv, size_t iv_bytes, const uint8_t *aad,         \
                    size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out)               \
    {                                                                                              \
        TRY(use_key(key));                                                                         \
        TRY(begin);                                                                                \
        TRY(text(op.code, in, bytes, out));                                                        \
        return settle_tag(key, opens, in + bytes, out + bytes);                                    \
    }
#endif

#ifdef OP_GCM_IV
static inline int begin_gcm(const uint8_t *iv, size_t iv_bytes, const uint8_t *aad, size_t aad_bytes)
{
    TRY(send(OP_GCM_IV, iv, iv_bytes));
    return aad_bytes ? send(OP_AAD, aad, aad_bytes) : CDSE_OK;
}

AEAD(gcm_seal, begin_gcm(iv, iv_bytes, aad, aad_bytes), 0, OP_GCM_ENCRYPT)
AEAD(gcm_open, begin_gcm(iv, iv_bytes, aad, aad_bytes), 1, OP_GCM_DECRYPT)
#endif

#ifdef OP_CCM_IV
static int begin_ccm(const cdse_key *key, const uint8_t *nonce, size_t nonce_bytes,
                     const uint8_t *aad, size_t aad_bytes, size_t bytes)
{
    ccm_header header;
    format_ccm(&header, nonce, nonce_bytes, aad, aad_bytes, bytes, key->tag_bytes);
    TRY(send(OP_CCM_IV, header.counter, 16));
    TRY(send(OP_AAD, header.bytes, header.size));
    aad_bytes -= header.aad_taken;
    return aad_bytes ? send(OP_AAD, aad + header.aad_taken, aad_bytes) : CDSE_OK;
}

AEAD(ccm_seal, begin_ccm(key, iv, iv_bytes, aad, aad_bytes, bytes), 0, OP_CCM_ENCRYPT)
AEAD(ccm_open, begin_ccm(key, iv, iv_bytes, aad, aad_bytes, bytes), 1, OP_CCM_DECRYPT)
#endif

#include "algorithms.h"

#if HAS_QUEUE
#include "jobs.h"
#endif

#ifdef OP_TAG
static int detached(cdse_key *key, const uint8_t *iv, size_t iv_bytes, const uint8_t *aad,
                    size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out, uint8_t *tag,
                    int opens)
{
    TRY(use_key(key));
#if HOLDS_GCM
    if (!HOLDS_CCM || !is_ccm(key->algorithm)) {
        TRY(begin_gcm(iv, iv_bytes, aad, aad_bytes));
        TRY(text((opens ? OP_GCM_DECRYPT : OP_GCM_ENCRYPT).code, in, bytes, out));
    }
#endif
#if HOLDS_CCM
    if (!HOLDS_GCM || is_ccm(key->algorithm)) {
        TRY(begin_ccm(key, iv, iv_bytes, aad, aad_bytes, bytes));
        TRY(text((opens ? OP_CCM_DECRYPT : OP_CCM_ENCRYPT).code, in, bytes, out));
    }
#endif
    return settle_tag(key, opens, tag, tag);
}

INLINE int is_ours(const cdse_keyed_algorithm *aead) { return aead->wipe == wipe; }

#if TAKES_PARTS
#include "engine_parts.h"
#else
#include "aead_no_parts.h"
#endif

#include "aead_exports.h"
#endif
