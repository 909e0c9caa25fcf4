/* The rules of the keyed API, checked once for every implementation. */
#include "families.h"
#include "keyed_methods.h"
#include "words.h"

#define METHOD(key, name) ((key)->algorithm ? (key)->algorithm->name : NULL)

/* A handle that is loaded for the algorithm `next` may have a key in another family's engine, which
 * no later wipe would reach. So each engine erases what it has of the handle, unless `next` is its
 * own. The handle may be uninitialised. */
#define DECLARE(family)                                                                            \
    __attribute__((weak)) void cdse_##family##_forget_key(const cdse_key *,                        \
                                                          const cdse_keyed_algorithm *next);
EACH_ENGINE(DECLARE)

static inline void forget_elsewhere(const cdse_key *key, const cdse_keyed_algorithm *next)
{
#define FORGET(family)                                                                             \
    if (cdse_##family##_forget_key)                                                                \
        cdse_##family##_forget_key(key, next);
    EACH_ENGINE(FORGET)
}

int cdse_key_load(cdse_key *key, const cdse_keyed_algorithm *algorithm, const void *secret,
                  size_t secret_bytes, size_t tag_bytes)
{
    int fits = algorithm->key_bytes ? secret_bytes == algorithm->key_bytes
                                    : secret_bytes <= CDSE_MAX_BYTES;
    if (!fits || tag_bytes > 16 || !(algorithm->tag_sizes >> tag_bytes & 1))
        return CDSE_ERROR_LENGTH;
    forget_elsewhere(key, algorithm);
    key->algorithm = algorithm;
    key->tag_bytes = tag_bytes;
    return algorithm->load(key, secret, secret_bytes);
}

int cdse_key_wipe(cdse_key *key)
{
    int (*wipe)(const cdse_key *) = METHOD(key, wipe);
    __builtin_memset(key, 0, sizeof *key);
    __asm__ volatile("" ::"r"(key) : "memory"); /* even if nothing reads it again */
    return wipe ? wipe(key) : CDSE_OK;
}

INLINE int run_cipher(cipher_method *method, cdse_key *key, const void *iv, const void *in,
                      size_t bytes, void *out)
{
    if (!method)
        return CDSE_ERROR_STATE;
    return allows(key->algorithm, bytes) ? method(key, iv, in, bytes, out) : CDSE_ERROR_LENGTH;
}

int cdse_encrypt(cdse_key *key, const void *iv, const void *in, size_t bytes, void *out)
{
    return run_cipher(METHOD(key, encrypt), key, iv, in, bytes, out);
}

int cdse_decrypt(cdse_key *key, const void *iv, const void *in, size_t bytes, void *out)
{
    return run_cipher(METHOD(key, decrypt), key, iv, in, bytes, out);
}

int cdse_seal(cdse_key *key, const void *iv, size_t iv_bytes, const void *aad, size_t aad_bytes,
              const void *in, size_t bytes, void *out)
{
    if (!METHOD(key, seal))
        return CDSE_ERROR_STATE;
    if (!allows_aead(key->algorithm, iv_bytes, aad_bytes, bytes))
        return CDSE_ERROR_LENGTH;
    return key->algorithm->seal(key, iv, iv_bytes, aad, aad_bytes, in, bytes, out);
}

int cdse_open(cdse_key *key, const void *iv, size_t iv_bytes, const void *aad, size_t aad_bytes,
              const void *in, size_t bytes, void *out)
{
    if (!METHOD(key, open))
        return CDSE_ERROR_STATE;
    if (!allows_aead(key->algorithm, iv_bytes, aad_bytes, bytes))
        return CDSE_ERROR_LENGTH;
    int status = key->algorithm->open(key, iv, iv_bytes, aad, aad_bytes, in, bytes, out);
    if (status) /* whatever the reason, the plaintext has not been authenticated */
        __builtin_memset(out, 0, bytes);
    return status;
}

int cdse_mac(cdse_key *key, const void *in, size_t bytes, void *tag)
{
    if (!METHOD(key, mac))
        return CDSE_ERROR_STATE;
    return bytes <= CDSE_MAX_BYTES ? key->algorithm->mac(key, in, bytes, tag) : CDSE_ERROR_LENGTH;
}
