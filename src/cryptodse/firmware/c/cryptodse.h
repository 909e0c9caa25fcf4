/* The cryptodse C API: the same calls on every coupling. `docs/c-api.md` describes them.
 * Buffers may have any alignment. No call may be made from an interrupt handler. */
#pragma once
#include <stddef.h>
#include <stdint.h>

enum {
    CDSE_OK = 0,
    CDSE_ERROR_LENGTH = -1, /* a length that the algorithm does not allow */
    CDSE_ERROR_STATE = -2,  /* the context or key is not ready, or not made, for this call */
    CDSE_ERROR_ENGINE = -3, /* a bus error or a stuck core; the output is not valid */
    CDSE_ERROR_TAG = -4,    /* the message is not authentic; the output is zeros */
    CDSE_ERROR_REQUEST = -5, /* the mailbox refused a request that is malformed, or found no room */
};

/* The most that one call takes or gives. */
#define CDSE_MAX_BYTES 0x1ffffffu

typedef struct cdse_hash_algorithm cdse_hash_algorithm;

/* Opaque. An engine may write to a context during calls on other contexts, so it must stay in
 * place until cdse_hash_final or cdse_hash_release, and be copied only by cdse_hash_clone. */
typedef struct {
    const cdse_hash_algorithm *algorithm;
    uint32_t phase;
    uint64_t state[28];
} cdse_hash_context;

/* Unless the algorithm is an XOF, `out_bytes` must be its digest length. */
int cdse_hash(const cdse_hash_algorithm *algorithm, const void *in, size_t in_bytes, void *out,
              size_t out_bytes);

int cdse_hash_init(cdse_hash_context *context, const cdse_hash_algorithm *algorithm);
int cdse_hash_update(cdse_hash_context *context, const void *in, size_t bytes);
/* An XOF's next bytes. No update may follow. */
int cdse_hash_squeeze(cdse_hash_context *context, void *out, size_t bytes);
/* The digest, or an XOF's last bytes. Releases the context. */
int cdse_hash_final(cdse_hash_context *context, void *out, size_t bytes);
int cdse_hash_clone(cdse_hash_context *copy, const cdse_hash_context *original);
int cdse_hash_release(cdse_hash_context *context);

typedef struct cdse_keyed_algorithm cdse_keyed_algorithm;

/* Opaque, and not to be copied. It holds secrets until cdse_key_wipe. */
typedef struct {
    const cdse_keyed_algorithm *algorithm;
    uint32_t tag_bytes;
    uint64_t state[124];
} cdse_key;

/* `tag_bytes` is the length of an AEAD's tags under this key, and otherwise 0. */
int cdse_key_load(cdse_key *key, const cdse_keyed_algorithm *algorithm, const void *secret,
                  size_t secret_bytes, size_t tag_bytes);
/* Erases the handle, and whatever key is in its engine. */
int cdse_key_wipe(cdse_key *key);

/* ECB (`iv` is ignored), CBC, CTR and XTS. `iv` has 16 bytes. XTS takes at most 2^20 blocks. */
int cdse_encrypt(cdse_key *key, const void *iv, const void *in, size_t bytes, void *out);
int cdse_decrypt(cdse_key *key, const void *iv, const void *in, size_t bytes, void *out);

/* GCM and CCM. The tag follows the ciphertext, and is not counted in `bytes`. */
int cdse_seal(cdse_key *key, const void *iv, size_t iv_bytes, const void *aad, size_t aad_bytes,
              const void *in, size_t bytes, void *out);
int cdse_open(cdse_key *key, const void *iv, size_t iv_bytes, const void *aad, size_t aad_bytes,
              const void *in, size_t bytes, void *out);

/* The same with the tag anywhere. */
int cdse_seal_detached(cdse_key *key, const void *iv, size_t iv_bytes, const void *aad,
                       size_t aad_bytes, const void *in, size_t bytes, void *out, void *tag);
int cdse_open_detached(cdse_key *key, const void *iv, size_t iv_bytes, const void *aad,
                       size_t aad_bytes, const void *in, size_t bytes, void *out, const void *tag);

/* CMAC and HMAC. The tag has the algorithm's full length. */
int cdse_mac(cdse_key *key, const void *in, size_t bytes, void *tag);

/* A message of ECB, CBC, CTR, GCM or CCM in parts. */

enum { CDSE_ENCRYPT, CDSE_DECRYPT };

/* Opaque, and not to be copied or moved. It holds secrets until it is ended or released. */
typedef struct {
    cdse_key *key;
    const cdse_keyed_algorithm *algorithm;
    const struct cdse_aead_methods *methods;
    uint16_t phase, direction;
    uint32_t aad_bytes, text_bytes; /* so far */
    uint32_t aad_limit, text_limit; /* for CCM, the totals that were announced */
    uint64_t state[34];
} cdse_cipher_context;

/* The key must stay loaded, unchanged and in place until the message ends. Only CCM reads
 * `aad_bytes` and `text_bytes`, the totals of all the parts. */
int cdse_cipher_init(cdse_cipher_context *context, cdse_key *key, int direction, const void *iv,
                     size_t iv_bytes, size_t aad_bytes, size_t text_bytes);
/* An AEAD's associated data, before any text. */
int cdse_cipher_aad(cdse_cipher_context *context, const void *aad, size_t bytes);
/* ECB and CBC give whole blocks, so up to 15 bytes more or fewer than they take. The other modes
 * give `bytes`. `out_bytes` may be NULL. */
int cdse_cipher_update(cdse_cipher_context *context, const void *in, size_t bytes, void *out,
                       size_t *out_bytes);
/* Ends the message. An AEAD writes its tag, in either direction; the others ignore `tag`. */
int cdse_cipher_final(cdse_cipher_context *context, void *tag);
/* Ends an AEAD's message, and compares its tag. Until it succeeds, trust none of the plaintext. */
int cdse_cipher_check(cdse_cipher_context *context, const void *tag);
int cdse_cipher_release(cdse_cipher_context *context);
