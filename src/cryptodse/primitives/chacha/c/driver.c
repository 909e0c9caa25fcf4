/* The API on the core. Only the functions of the algorithms that it holds are compiled. */
#include "cdse_chacha.h"
#include "held.h"
#include "keyed_commands.h"

static int load(cdse_key *key, const uint8_t *secret, size_t bytes)
{
    return keep_key(key, secret, 32);
}

INLINE engine_op key_operation(const cdse_key *key)
{
#if HOLDS_POLY1305 && defined(OP_KEY)
    return key->algorithm->mac ? OP_MAC_KEY : OP_KEY;
#elif HOLDS_POLY1305
    return OP_MAC_KEY;
#else
    return OP_KEY;
#endif
}

static int send_key(const cdse_key *key, const engine_key *copy)
{
    return send(key_operation(key), copy->secret, 32);
}

static int wipe(const cdse_key *key)
{
    resident_key = NULL;
    return send(OP_WIPE, NULL, 0);
}

#if HOLDS_CHACHA20
static int chacha20_crypt(cdse_key *key, const uint8_t *iv, const uint8_t *in, size_t bytes,
                          uint8_t *out)
{
    TRY(use_key(key));
    TRY(send(OP_IV, iv, 16));
    return text(OP_CRYPT.code, in, bytes, out);
}
#endif

#if HOLDS_POLY1305
static int poly1305_mac(cdse_key *key, const uint8_t *in, size_t bytes, uint8_t *tag)
{
    TRY(use_key(key));
    return command(OP_MAC.code, in, bytes, tag, 16);
}
#endif

#if HOLDS_CHACHA20_POLY1305
#include "aead.h"

static int crypt_and_tag(cdse_key *key, const uint8_t *nonce, const uint8_t *aad, size_t aad_bytes,
                         const uint8_t *in, size_t bytes, uint8_t *out, uint8_t *tag, int opens)
{
    TRY(use_key(key));
    TRY(send(OP_NONCE, nonce, 12));
    if (aad_bytes)
        TRY(send(OP_AAD, aad, aad_bytes));
    TRY(text((opens ? OP_DECRYPT : OP_ENCRYPT).code, in, bytes, out));
    message_lengths lengths = {aad_bytes, bytes};
    return command(OP_TAG.code, &lengths, sizeof lengths, tag, 16);
}

#include "engine_parts.h"

INLINE int is_ours(const cdse_keyed_algorithm *aead) { return aead->wipe == wipe; }

#include "aead_exports.h"
#endif

#include "algorithms.h"

#if HAS_QUEUE
#include "jobs.h"
#endif
