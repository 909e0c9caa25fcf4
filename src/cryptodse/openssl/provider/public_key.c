/* Signatures, key exchanges and new keys. Whether the chip can do one depends on its key and its
 * parameters, so cryptodse is asked each time. */
#include <openssl/core_names.h>
#include <openssl/params.h>
#include <stdint.h>
#include <string.h>

#include "provider.h"

static int add_exported(const OSSL_PARAM parameters[], void *asked)
{
    add_parameters(asked, parameters);
    return 1;
}

/* Its numbers follow a name that stands alone, as do all groups of parameters here. */
static void add_key(message *asked, const char *group, const OSSL_DISPATCH *keys, void *key)
{
    add_text(asked, group), add_text(asked, "");
    OSSL_FUNC_keymgmt_export(find_function(keys, OSSL_FUNC_KEYMGMT_EXPORT))(key, OSSL_KEYMGMT_SELECT_ALL, add_exported, asked);
}

/* Those of the `names` that the context has, as text. */
static void add_settings(message *asked, int (*get)(void *, OSSL_PARAM[]), void *theirs, const char *const *names)
{
    add_text(asked, "settings:"), add_text(asked, "");
    for (; get && *names; names++) {
        char text[64] = "";
        OSSL_PARAM wanted[] = {OSSL_PARAM_utf8_string(*names, text, sizeof text - 1), OSSL_PARAM_END};
        if (get(theirs, wanted))
            add_text(asked, *names), add_text(asked, text);
    }
}

void *generate_key(const algorithm *type, void *generation, OSSL_CALLBACK *callback, void *argument)
{
    const OSSL_DISPATCH *keys = type->defaults;
    void *key = OSSL_FUNC_keymgmt_gen(find_function(keys, OSSL_FUNC_KEYMGMT_GEN))(generation, callback, argument);
    if (!key || !OSSL_FUNC_keymgmt_has(find_function(keys, OSSL_FUNC_KEYMGMT_HAS))(key, OSSL_KEYMGMT_SELECT_PRIVATE_KEY))
        return key;
    verdict found = ON_HOST;
    if (type->is_on_chip) { /* which makes the same public key out of the private one */
        message asked = request("keygen", NULL);
        add_text(&asked, type->names), add_key(&asked, "key:", keys, key);
        found = tell(&asked);
    } else {
        count_on_host(type, "key generation", 0);
    }
    if (found == FAILED)
        OSSL_FUNC_keymgmt_free(find_function(keys, OSSL_FUNC_KEYMGMT_FREE))(key);
    return found == FAILED ? NULL : key;
}

/* Signatures */

/* A second init may give no key, and so keep the first. */
static int begin(void *theirs, void *key)
{
    context *own = context_of(theirs);
    own->key = key ? key : own->key;
    discard(&own->kept);
    return 1;
}

static int sign_init(void *theirs, void *key, const OSSL_PARAM parameters[])
{
    return DEFAULT(context_of(theirs), signature_sign_init, SIGNATURE_SIGN_INIT)(theirs, key, parameters) && begin(theirs, key);
}

static int verify_init(void *theirs, void *key, const OSSL_PARAM parameters[])
{
    return DEFAULT(context_of(theirs), signature_verify_init, SIGNATURE_VERIFY_INIT)(theirs, key, parameters) && begin(theirs, key);
}

static int digest_sign_init(void *theirs, const char *hash, void *key, const OSSL_PARAM parameters[])
{
    const context *own = context_of(theirs);
    return DEFAULT(own, signature_digest_sign_init, SIGNATURE_DIGEST_SIGN_INIT)(theirs, hash, key, parameters) && begin(theirs, key);
}

static int digest_verify_init(void *theirs, const char *hash, void *key, const OSSL_PARAM parameters[])
{
    const context *own = context_of(theirs);
    return DEFAULT(own, signature_digest_verify_init, SIGNATURE_DIGEST_VERIFY_INIT)(theirs, hash, key, parameters) && begin(theirs, key);
}

static int digest_sign_update(void *theirs, const unsigned char *in, size_t bytes)
{
    context *own = context_of(theirs);
    append(&own->kept, in, bytes);
    return !own->kept.is_broken && DEFAULT(own, signature_digest_sign_update, SIGNATURE_DIGEST_SIGN_UPDATE)(theirs, in, bytes);
}

static int digest_verify_update(void *theirs, const unsigned char *in, size_t bytes)
{
    context *own = context_of(theirs);
    append(&own->kept, in, bytes);
    return !own->kept.is_broken && DEFAULT(own, signature_digest_verify_update, SIGNATURE_DIGEST_VERIFY_UPDATE)(theirs, in, bytes);
}

/* Signs into `out`, or else verifies `signature`. */
static verdict on_chip(const context *own, int is_digest, const unsigned char *in, size_t bytes,
                       const unsigned char *signature, size_t size, unsigned char *out, size_t *out_bytes)
{
    static const char *const settings[] = {OSSL_SIGNATURE_PARAM_DIGEST, OSSL_SIGNATURE_PARAM_PAD_MODE,
                                           OSSL_SIGNATURE_PARAM_MGF1_DIGEST, OSSL_SIGNATURE_PARAM_PSS_SALTLEN, NULL};
    if (!own->algorithm->is_on_chip) {
        count_on_host(own->algorithm, out ? "signing" : "verifying", bytes);
        return ON_HOST;
    }
    message asked = request(out ? "sign" : "verify", NULL);
    add_text(&asked, own->algorithm->names), add_number(&asked, is_digest);
    add(&asked, in, bytes), add(&asked, signature, out ? 0 : size);
    add_key(&asked, "key:", keys_of(own->algorithm), own->key);
    add_settings(&asked, DEFAULT(own, signature_get_ctx_params, SIGNATURE_GET_CTX_PARAMS), own->theirs, settings);
    verdict found = exchange(&asked);
    if (found == DONE && out && !take_into(&asked, out, size, out_bytes))
        found = FAILED;
    discard(&asked);
    return found;
}

/* With no place for the signature, these are only asked for its size. */

static int sign(void *theirs, unsigned char *out, size_t *size, size_t room, const unsigned char *in, size_t bytes)
{
    const context *own = context_of(theirs);
    verdict found = out ? on_chip(own, 1, in, bytes, NULL, room, out, size) : ON_HOST;
    if (found != ON_HOST)
        return found == DONE;
    return DEFAULT(own, signature_sign, SIGNATURE_SIGN)(theirs, out, size, room, in, bytes);
}

static int digest_sign_final(void *theirs, unsigned char *out, size_t *size, size_t room)
{
    const context *own = context_of(theirs);
    verdict found = out ? on_chip(own, 0, own->kept.bytes, own->kept.size, NULL, room, out, size) : ON_HOST;
    if (found != ON_HOST)
        return found == DONE;
    return DEFAULT(own, signature_digest_sign_final, SIGNATURE_DIGEST_SIGN_FINAL)(theirs, out, size, room);
}

static int digest_sign(void *theirs, unsigned char *out, size_t *size, size_t room, const unsigned char *in, size_t bytes)
{
    const context *own = context_of(theirs);
    verdict found = out ? on_chip(own, 0, in, bytes, NULL, room, out, size) : ON_HOST;
    if (found != ON_HOST)
        return found == DONE;
    return DEFAULT(own, signature_digest_sign, SIGNATURE_DIGEST_SIGN)(theirs, out, size, room, in, bytes);
}

/* The host must accept a signature too, since the chip takes a salt of any length. */

static int verify(void *theirs, const unsigned char *signature, size_t size, const unsigned char *in, size_t bytes)
{
    const context *own = context_of(theirs);
    return on_chip(own, 1, in, bytes, signature, size, NULL, NULL) == FAILED
               ? 0
               : DEFAULT(own, signature_verify, SIGNATURE_VERIFY)(theirs, signature, size, in, bytes);
}

static int digest_verify_final(void *theirs, const unsigned char *signature, size_t size)
{
    const context *own = context_of(theirs);
    return on_chip(own, 0, own->kept.bytes, own->kept.size, signature, size, NULL, NULL) == FAILED
               ? 0
               : DEFAULT(own, signature_digest_verify_final, SIGNATURE_DIGEST_VERIFY_FINAL)(theirs, signature, size);
}

static int digest_verify(void *theirs, const unsigned char *signature, size_t size, const unsigned char *in, size_t bytes)
{
    const context *own = context_of(theirs);
    return on_chip(own, 0, in, bytes, signature, size, NULL, NULL) == FAILED
               ? 0
               : DEFAULT(own, signature_digest_verify, SIGNATURE_DIGEST_VERIFY)(theirs, signature, size, in, bytes);
}

CONTEXT_FUNCTIONS(signature, SIGNATURE)

const OSSL_DISPATCH signature_functions[] = {
    REPLACE(SIGNATURE_SIGN_INIT, sign_init),
    REPLACE(SIGNATURE_SIGN, sign),
    REPLACE(SIGNATURE_VERIFY_INIT, verify_init),
    REPLACE(SIGNATURE_VERIFY, verify),
    REPLACE(SIGNATURE_DIGEST_SIGN_INIT, digest_sign_init),
    REPLACE(SIGNATURE_DIGEST_SIGN_UPDATE, digest_sign_update),
    REPLACE(SIGNATURE_DIGEST_SIGN_FINAL, digest_sign_final),
    REPLACE(SIGNATURE_DIGEST_SIGN, digest_sign),
    REPLACE(SIGNATURE_DIGEST_VERIFY_INIT, digest_verify_init),
    REPLACE(SIGNATURE_DIGEST_VERIFY_UPDATE, digest_verify_update),
    REPLACE(SIGNATURE_DIGEST_VERIFY_FINAL, digest_verify_final),
    REPLACE(SIGNATURE_DIGEST_VERIFY, digest_verify),
    REPLACE(SIGNATURE_DUPCTX, signature_copy),
    REPLACE(SIGNATURE_FREECTX, signature_free),
    {0},
};

/* Key exchanges */

static int exchange_init(void *theirs, void *key, const OSSL_PARAM parameters[])
{
    return DEFAULT(context_of(theirs), keyexch_init, KEYEXCH_INIT)(theirs, key, parameters) && begin(theirs, key);
}

static int set_peer(void *theirs, void *peer)
{
    context *own = context_of(theirs);
    if (!DEFAULT(own, keyexch_set_peer, KEYEXCH_SET_PEER)(theirs, peer))
        return 0;
    own->peer = peer;
    return 1;
}

static int derive(void *theirs, unsigned char *out, size_t *size, size_t room)
{
    static const char *const settings[] = {OSSL_EXCHANGE_PARAM_KDF_TYPE, NULL};
    const context *own = context_of(theirs);
    verdict found = ON_HOST;
    if (out && own->peer && own->algorithm->is_on_chip) {
        message asked = request("derive", NULL);
        add_text(&asked, own->algorithm->names), add_number(&asked, room);
        add_key(&asked, "key:", keys_of(own->algorithm), own->key);
        add_key(&asked, "peer:", keys_of(own->algorithm), own->peer);
        add_settings(&asked, DEFAULT(own, keyexch_get_ctx_params, KEYEXCH_GET_CTX_PARAMS), theirs, settings);
        found = exchange(&asked);
        if (found == DONE && !take_into(&asked, out, room, size))
            found = FAILED;
        discard(&asked);
    } else if (out) {
        count_on_host(own->algorithm, "key exchange", 0);
    }
    return found == ON_HOST ? DEFAULT(own, keyexch_derive, KEYEXCH_DERIVE)(theirs, out, size, room) : found == DONE;
}

CONTEXT_FUNCTIONS(keyexch, KEYEXCH)

const OSSL_DISPATCH exchange_functions[] = {
    REPLACE(KEYEXCH_INIT, exchange_init),
    REPLACE(KEYEXCH_SET_PEER, set_peer),
    REPLACE(KEYEXCH_DERIVE, derive),
    REPLACE(KEYEXCH_DUPCTX, keyexch_copy),
    REPLACE(KEYEXCH_FREECTX, keyexch_free),
    {0},
};

/* No design encrypts with a public key, so these are only counted. */

static int encrypt(void *theirs, unsigned char *out, size_t *size, size_t room, const unsigned char *in, size_t bytes)
{
    const context *own = context_of(theirs);
    if (out)
        count_on_host(own->algorithm, "encryption", bytes);
    return DEFAULT(own, asym_cipher_encrypt, ASYM_CIPHER_ENCRYPT)(theirs, out, size, room, in, bytes);
}

static int decrypt(void *theirs, unsigned char *out, size_t *size, size_t room, const unsigned char *in, size_t bytes)
{
    const context *own = context_of(theirs);
    if (out)
        count_on_host(own->algorithm, "decryption", bytes);
    return DEFAULT(own, asym_cipher_decrypt, ASYM_CIPHER_DECRYPT)(theirs, out, size, room, in, bytes);
}

CONTEXT_FUNCTIONS(asym_cipher, ASYM_CIPHER)

const OSSL_DISPATCH encryption_functions[] = {
    REPLACE(ASYM_CIPHER_ENCRYPT, encrypt),
    REPLACE(ASYM_CIPHER_DECRYPT, decrypt),
    REPLACE(ASYM_CIPHER_DUPCTX, asym_cipher_copy),
    REPLACE(ASYM_CIPHER_FREECTX, asym_cipher_free),
    {0},
};

static int encapsulate(void *theirs, unsigned char *out, size_t *size, unsigned char *secret, size_t *secret_bytes)
{
    const context *own = context_of(theirs);
    if (out)
        count_on_host(own->algorithm, "encapsulation", 0);
    return DEFAULT(own, kem_encapsulate, KEM_ENCAPSULATE)(theirs, out, size, secret, secret_bytes);
}

static int decapsulate(void *theirs, unsigned char *out, size_t *size, const unsigned char *in, size_t bytes)
{
    const context *own = context_of(theirs);
    if (out)
        count_on_host(own->algorithm, "decapsulation", bytes);
    return DEFAULT(own, kem_decapsulate, KEM_DECAPSULATE)(theirs, out, size, in, bytes);
}

CONTEXT_FUNCTIONS(kem, KEM)

const OSSL_DISPATCH encapsulation_functions[] = {
    REPLACE(KEM_ENCAPSULATE, encapsulate),
    REPLACE(KEM_DECAPSULATE, decapsulate),
    REPLACE(KEM_DUPCTX, kem_copy),
    REPLACE(KEM_FREECTX, kem_free),
    {0},
};
