/* Digests and ciphers. On the chip, the default provider's context sees the parameters but no data. */
#include <openssl/core_names.h>
#include <openssl/params.h>
#include <stdint.h>
#include <string.h>

#include "provider.h"

static int set_on_chip(const context *own, const OSSL_PARAM parameters[])
{
    if (!own->algorithm->is_on_chip || !parameters || !parameters->key)
        return 1;
    message asked = request("set", own->theirs);
    add_text(&asked, own->algorithm->names), add_parameters(&asked, parameters);
    return tell(&asked) == DONE;
}

/* The answer has the output, and then how much of it counts. */
static int output_of(message *asked, unsigned char *out, size_t room, size_t *counted)
{
    size_t size;
    int is_done = exchange(asked) == DONE && take_into(asked, out, room, &size);
    *counted = is_done ? take_number(asked) : 0;
    return is_done;
}

static int digest_init(void *theirs, const OSSL_PARAM parameters[])
{
    context *own = context_of(theirs);
    if (!DEFAULT(own, digest_init, DIGEST_INIT)(theirs, parameters))
        return 0;
    if (!own->algorithm->is_on_chip)
        return 1;
    message asked = request("begin", theirs);
    add_text(&asked, own->algorithm->names);
    return tell(&asked) == DONE && set_on_chip(own, parameters);
}

static int digest_update(void *theirs, const unsigned char *in, size_t bytes)
{
    context *own = context_of(theirs);
    if (!own->algorithm->is_on_chip) {
        count_on_host(own->algorithm, "", bytes);
        return DEFAULT(own, digest_update, DIGEST_UPDATE)(theirs, in, bytes);
    }
    message asked = request("absorb", theirs);
    add(&asked, in, bytes);
    return tell(&asked) == DONE;
}

static int digest_final(void *theirs, unsigned char *out, size_t *bytes, size_t room)
{
    context *own = context_of(theirs);
    if (!own->algorithm->is_on_chip)
        return DEFAULT(own, digest_final, DIGEST_FINAL)(theirs, out, bytes, room);
    message asked = request("digest", theirs);
    add_number(&asked, room);
    int is_done = output_of(&asked, out, room, bytes);
    discard(&asked);
    return is_done;
}

static int digest_set(void *theirs, const OSSL_PARAM parameters[])
{
    context *own = context_of(theirs);
    return DEFAULT(own, digest_set_ctx_params, DIGEST_SET_CTX_PARAMS)(theirs, parameters) && set_on_chip(own, parameters);
}

CONTEXT_FUNCTIONS(digest, DIGEST)

const OSSL_DISPATCH digest_functions[] = {
    REPLACE(DIGEST_INIT, digest_init),
    REPLACE(DIGEST_UPDATE, digest_update),
    REPLACE(DIGEST_FINAL, digest_final),
    REPLACE(DIGEST_SET_CTX_PARAMS, digest_set),
    REPLACE(DIGEST_DUPCTX, digest_copy),
    REPLACE(DIGEST_FREECTX, digest_free),
    {0},
};

static int cipher_init(void *theirs, int id, const unsigned char *key, size_t key_bytes,
                       const unsigned char *iv, size_t iv_bytes, const OSSL_PARAM parameters[])
{
    context *own = context_of(theirs);
    const OSSL_DISPATCH *init = find_function(own->algorithm->defaults, id);
    if (!OSSL_FUNC_cipher_encrypt_init(init)(theirs, key, key_bytes, iv, iv_bytes, parameters))
        return 0;
    if (!own->algorithm->is_on_chip)
        return 1;
    message asked = request("start", theirs);
    add_text(&asked, own->algorithm->names), add_number(&asked, id == OSSL_FUNC_CIPHER_ENCRYPT_INIT);
    add(&asked, key, key ? key_bytes : 0), add(&asked, iv, iv ? iv_bytes : 0);
    return tell(&asked) == DONE && set_on_chip(own, parameters);
}

static int encrypt_init(void *theirs, const unsigned char *key, size_t key_bytes,
                        const unsigned char *iv, size_t iv_bytes, const OSSL_PARAM parameters[])
{
    return cipher_init(theirs, OSSL_FUNC_CIPHER_ENCRYPT_INIT, key, key_bytes, iv, iv_bytes, parameters);
}

static int decrypt_init(void *theirs, const unsigned char *key, size_t key_bytes,
                        const unsigned char *iv, size_t iv_bytes, const OSSL_PARAM parameters[])
{
    return cipher_init(theirs, OSSL_FUNC_CIPHER_DECRYPT_INIT, key, key_bytes, iv, iv_bytes, parameters);
}

/* An AEAD's input with no place for an output is associated data. */
static int crypt_on_chip(context *own, const char *method, unsigned char *out, size_t *out_bytes,
                         size_t room, const unsigned char *in, size_t bytes)
{
    message asked = request(method, own->theirs);
    add(&asked, in, in ? bytes : 0), add_number(&asked, in != NULL), add_number(&asked, out != NULL);
    int is_done = output_of(&asked, out, room, out_bytes);
    size_t mac_bytes;
    const unsigned char *mac = take(&asked, &mac_bytes);
    discard(&own->kept);
    append(&own->kept, mac, mac_bytes);
    discard(&asked);
    return is_done;
}

static int cipher_update(void *theirs, unsigned char *out, size_t *out_bytes, size_t room,
                         const unsigned char *in, size_t bytes)
{
    context *own = context_of(theirs);
    if (own->algorithm->is_on_chip)
        return crypt_on_chip(own, "update", out, out_bytes, room, in, bytes);
    count_on_host(own->algorithm, "", bytes);
    return DEFAULT(own, cipher_update, CIPHER_UPDATE)(theirs, out, out_bytes, room, in, bytes);
}

static int cipher_whole(void *theirs, unsigned char *out, size_t *out_bytes, size_t room,
                        const unsigned char *in, size_t bytes)
{
    context *own = context_of(theirs);
    if (own->algorithm->is_on_chip)
        return crypt_on_chip(own, "crypt", out, out_bytes, room, in, bytes);
    count_on_host(own->algorithm, "", bytes);
    return DEFAULT(own, cipher_cipher, CIPHER_CIPHER)(theirs, out, out_bytes, room, in, bytes);
}

static int cipher_final(void *theirs, unsigned char *out, size_t *out_bytes, size_t room)
{
    context *own = context_of(theirs);
    if (own->algorithm->is_on_chip)
        return crypt_on_chip(own, "finish", out, out_bytes, room, NULL, 0);
    return DEFAULT(own, cipher_final, CIPHER_FINAL)(theirs, out, out_bytes, room);
}

static int cipher_set(void *theirs, const OSSL_PARAM parameters[])
{
    context *own = context_of(theirs);
    return DEFAULT(own, cipher_set_ctx_params, CIPHER_SET_CTX_PARAMS)(theirs, parameters) && set_on_chip(own, parameters);
}

static int follows_from_data(const OSSL_PARAM *wanted)
{
    static const char *const names[] = {
        OSSL_CIPHER_PARAM_AEAD_TAG, OSSL_CIPHER_PARAM_UPDATED_IV, OSSL_CIPHER_PARAM_AEAD_TLS1_GET_IV_GEN};
    for (size_t n = 0; n < sizeof names / sizeof *names; n++) {
        if (!strcmp(wanted->key, names[n]))
            return 1;
    }
    return 0;
}

static int get_from_chip(context *own, OSSL_PARAM *wanted)
{
    message asked = request("get", own->theirs);
    size_t size;
    add_text(&asked, wanted->key), add_number(&asked, wanted->data_size);
    int is_done = exchange(&asked) == DONE;
    const unsigned char *value = take(&asked, &size);
    if (is_done && wanted->data_type == OSSL_PARAM_OCTET_PTR) {
        discard(&own->kept);
        append(&own->kept, value, size);
        is_done = OSSL_PARAM_set_octet_ptr(wanted, own->kept.bytes, size);
    } else if (is_done) {
        is_done = OSSL_PARAM_set_octet_string(wanted, value, size);
    }
    discard(&asked);
    return is_done;
}

static int cipher_get(void *theirs, OSSL_PARAM parameters[])
{
    context *own = context_of(theirs);
    OSSL_FUNC_cipher_get_ctx_params_fn *get = DEFAULT(own, cipher_get_ctx_params, CIPHER_GET_CTX_PARAMS);
    if (!own->algorithm->is_on_chip)
        return get(theirs, parameters);
    for (OSSL_PARAM *each = parameters; each && each->key; each++) {
        OSSL_PARAM alone[] = {*each, OSSL_PARAM_END};
        int is_done;
        if (!strcmp(each->key, OSSL_CIPHER_PARAM_TLS_MAC))
            is_done = OSSL_PARAM_set_octet_ptr(alone, own->kept.bytes, own->kept.size);
        else
            is_done = follows_from_data(each) ? get_from_chip(own, alone) : get(theirs, alone);
        if (!is_done)
            return 0;
        *each = alone[0];
    }
    return 1;
}

CONTEXT_FUNCTIONS(cipher, CIPHER)

const OSSL_DISPATCH cipher_functions[] = {
    REPLACE(CIPHER_ENCRYPT_INIT, encrypt_init),
    REPLACE(CIPHER_DECRYPT_INIT, decrypt_init),
    REPLACE(CIPHER_UPDATE, cipher_update),
    REPLACE(CIPHER_CIPHER, cipher_whole),
    REPLACE(CIPHER_FINAL, cipher_final),
    REPLACE(CIPHER_SET_CTX_PARAMS, cipher_set),
    REPLACE(CIPHER_GET_CTX_PARAMS, cipher_get),
    REPLACE(CIPHER_DUPCTX, cipher_copy),
    REPLACE(CIPHER_FREECTX, cipher_free),
    {0},
};
