/* Ciphers, AEADs and MACs. */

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

/* ECB (`iv` is ignored), CBC, CTR, XTS and ChaCha20. `iv` has 16 bytes. XTS takes at most 2^20
 * blocks, and ChaCha20 what its counter lasts for. */
int cdse_encrypt(cdse_key *key, const void *iv, const void *in, size_t bytes, void *out);
int cdse_decrypt(cdse_key *key, const void *iv, const void *in, size_t bytes, void *out);

/* GCM, CCM and ChaCha20-Poly1305. The tag follows the ciphertext, and is not counted in `bytes`. */
int cdse_seal(cdse_key *key, const void *iv, size_t iv_bytes, const void *aad, size_t aad_bytes,
              const void *in, size_t bytes, void *out);
int cdse_open(cdse_key *key, const void *iv, size_t iv_bytes, const void *aad, size_t aad_bytes,
              const void *in, size_t bytes, void *out);

/* The same with the tag anywhere. */
int cdse_seal_detached(cdse_key *key, const void *iv, size_t iv_bytes, const void *aad,
                       size_t aad_bytes, const void *in, size_t bytes, void *out, void *tag);
int cdse_open_detached(cdse_key *key, const void *iv, size_t iv_bytes, const void *aad,
                       size_t aad_bytes, const void *in, size_t bytes, void *out, const void *tag);

/* CMAC, HMAC and Poly1305. The tag has the algorithm's full length. */
int cdse_mac(cdse_key *key, const void *in, size_t bytes, void *tag);

/* A message in parts, of an AEAD or of any cipher but XTS. */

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

/* A batch: messages under one key, on which an engine with a queue works while the CPU goes on. */

/* The fields are the arguments of cdse_seal or cdse_open. A cipher reads no `iv_bytes` or `aad`, and
 * a MAC only `in`, `bytes` and `out`. */
typedef struct {
    const void *iv;
    size_t iv_bytes;
    const void *aad;
    size_t aad_bytes;
    const void *in;
    size_t bytes;
    void *out;
    int status;         /* what that call would have returned, once cdse_wait has */
    uint64_t state[20]; /* opaque */
} cdse_message;

/* Opaque, and not to be copied or moved. */
typedef struct {
    cdse_key *key;
    cdse_message *messages;
    size_t count;
    const struct cdse_batch_methods *methods;
    int direction, status, outcome;
    uint64_t state[10];
} cdse_batch;

/* Until cdse_wait returns, the batch, the key, the messages and their buffers must stay in place
 * and unchanged, and the outputs unread. The messages may run in any order, or at once. */
int cdse_submit(cdse_batch *batch, cdse_key *key, int direction, cdse_message *messages,
                size_t count);
/* Whether cdse_wait would return without waiting for the engine. */
int cdse_is_done(cdse_batch *batch);
/* Returns CDSE_OK, or the status of the first message that failed. */
int cdse_wait(cdse_batch *batch);
