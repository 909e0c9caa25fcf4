/* Registers the design's hashes, ciphers and AEADs with the kernel's Crypto API.
 *
 * One of its names covers every size of key and both directions. What the design lacks of those is
 * passed to the kernel's own software. */
#include <crypto/internal/aead.h>
#include <crypto/internal/hash.h>
#include <crypto/internal/skcipher.h>
#include <linux/module.h>
#include <linux/workqueue.h>

#include "engines.h"

enum { PRIORITY = 400, SOFTWARE_ONLY = CRYPTO_ALG_NEED_FALLBACK | CRYPTO_ALG_ASYNC, CCM_IV_BYTES = 16 };

struct registered {
    const struct cdse_linux_algorithm *first; /* of those with its name */
    union {
        struct ahash_alg hash;
        struct skcipher_alg cipher;
        struct aead_alg aead;
    };
};

/* The start of every request's own memory. */
struct job {
    struct work_struct work;
    struct crypto_async_request *request;
    int (*run)(struct crypto_async_request *request);
};

static struct workqueue_struct *queue;

static void run_job(struct work_struct *work)
{
    struct job *job = container_of(work, struct job, work);
    int error = job->run(job->request);
    local_bh_disable();
    job->request->complete(job->request, error);
    local_bh_enable();
}

/* The engines are waited for asleep, so a caller who may not sleep is served by a worker. */
static int submit(struct job *job, struct crypto_async_request *request,
                  int (*run)(struct crypto_async_request *))
{
    if (request->flags & CRYPTO_TFM_REQ_MAY_SLEEP)
        return run(request);
    job->request = request;
    job->run = run;
    INIT_WORK(&job->work, run_job);
    queue_work(queue, &job->work);
    return -EINPROGRESS;
}

static const struct cdse_linux_algorithm *with_key(const struct cdse_linux_algorithm *first, size_t bytes)
{
    for (const struct cdse_linux_algorithm *each = first; each->in_api; each++) {
        if (each->name && !strcmp(each->name, first->name) && each->key_bytes == bytes)
            return each;
    }
    return NULL;
}

/* Hashes */

struct hashing {
    struct job job;
    struct stream stream;
    bool absorbs, ends;
};

static int run_hash(struct crypto_async_request *base)
{
    struct ahash_request *request = ahash_request_cast(base);
    struct hashing *own = ahash_request_ctx(request);
    struct ahash_alg *hash = __crypto_ahash_alg(base->tfm->__crt_alg);
    const struct cdse_linux_algorithm *algorithm = container_of(hash, struct registered, hash)->first;
    return cdse_absorb(algorithm, &own->stream, &(struct cursor){request->src}, own->absorbs ? request->nbytes : 0,
                       own->ends ? request->result : NULL, algorithm->output_bytes);
}

static int submit_hash(struct ahash_request *request, bool absorbs, bool ends)
{
    struct hashing *own = ahash_request_ctx(request);
    own->absorbs = absorbs;
    own->ends = ends;
    return submit(&own->job, &request->base, run_hash);
}

static struct stream *stream_of(struct ahash_request *request)
{
    return &((struct hashing *)ahash_request_ctx(request))->stream;
}

static int hash_init(struct ahash_request *request)
{
    *stream_of(request) = (struct stream){};
    return 0;
}

static int hash_update(struct ahash_request *request) { return submit_hash(request, true, false); }
static int hash_final(struct ahash_request *request) { return submit_hash(request, false, true); }
static int hash_finup(struct ahash_request *request) { return submit_hash(request, true, true); }
static int hash_digest(struct ahash_request *request) { return hash_init(request) ?: hash_finup(request); }

static int hash_export(struct ahash_request *request, void *state)
{
    stream_of(request)->is_shared = true;
    memcpy(state, stream_of(request), sizeof(struct stream));
    return 0;
}

static int hash_import(struct ahash_request *request, const void *state)
{
    memcpy(stream_of(request), state, sizeof(struct stream));
    return 0;
}

static int open_hash(struct crypto_ahash *transform)
{
    crypto_ahash_set_reqsize(transform, sizeof(struct hashing));
    return 0;
}

/* Ciphers */

struct keyed {
    struct secret secret;
    union {
        struct crypto_skcipher *software_cipher;
        struct crypto_aead *software_aead;
    };
};

static int set_cipher_key(struct crypto_skcipher *transform, const u8 *key, unsigned int bytes)
{
    struct keyed *own = crypto_skcipher_ctx(transform);
    const struct cdse_linux_algorithm *first = container_of(crypto_skcipher_alg(transform), struct registered, cipher)->first;
    const struct cdse_linux_algorithm *held = with_key(first, bytes);
    if (!held)
        cdse_forget_secret(&own->secret);
    int error = held ? cdse_keep_secret(&own->secret, held, key, bytes) : 0;
    if (error || (held && held->decrypts))
        return error;
    struct crypto_skcipher *software = own->software_cipher ?: crypto_alloc_skcipher(first->name, 0, SOFTWARE_ONLY);
    if (IS_ERR(software))
        return -EINVAL;
    own->software_cipher = software;
    return crypto_skcipher_setkey(software, key, bytes);
}

static int run_cipher_in_software(struct crypto_skcipher *software, struct skcipher_request *request, bool decrypts)
{
    struct skcipher_request *passed = skcipher_request_alloc(software, GFP_KERNEL);
    if (!passed)
        return -ENOMEM;
    skcipher_request_set_callback(passed, CRYPTO_TFM_REQ_MAY_SLEEP, NULL, NULL);
    skcipher_request_set_crypt(passed, request->src, request->dst, request->cryptlen, request->iv);
    int error = decrypts ? crypto_skcipher_decrypt(passed) : crypto_skcipher_encrypt(passed);
    skcipher_request_free(passed);
    return error;
}

static int run_cipher(struct crypto_async_request *base, bool decrypts)
{
    struct skcipher_request *request = skcipher_request_cast(base);
    struct keyed *own = crypto_tfm_ctx(base->tfm);
    const struct cdse_linux_algorithm *held = own->secret.algorithm;
    if (!held || (decrypts && !held->decrypts))
        return run_cipher_in_software(own->software_cipher, request, decrypts);
    struct message message = {{request->src}, {request->dst}, .bytes = request->cryptlen, .iv = request->iv, .decrypts = decrypts};
    return cdse_transform(&own->secret, &message);
}

static int run_encryption(struct crypto_async_request *base) { return run_cipher(base, false); }
static int run_decryption(struct crypto_async_request *base) { return run_cipher(base, true); }

static int encrypt(struct skcipher_request *request)
{
    return submit(skcipher_request_ctx(request), &request->base, run_encryption);
}

static int decrypt(struct skcipher_request *request)
{
    return submit(skcipher_request_ctx(request), &request->base, run_decryption);
}

static int open_cipher(struct crypto_skcipher *transform)
{
    crypto_skcipher_set_reqsize(transform, sizeof(struct job));
    return 0;
}

static void close_cipher(struct crypto_skcipher *transform)
{
    struct keyed *own = crypto_skcipher_ctx(transform);
    cdse_forget_secret(&own->secret);
    crypto_free_skcipher(own->software_cipher);
}

/* AEADs */

static const struct cdse_linux_algorithm *first_of(struct crypto_aead *transform)
{
    return container_of(crypto_aead_alg(transform), struct registered, aead)->first;
}

static int set_aead_key(struct crypto_aead *transform, const u8 *key, unsigned int bytes)
{
    struct keyed *own = crypto_aead_ctx(transform);
    const struct cdse_linux_algorithm *first = first_of(transform), *held = with_key(first, bytes);
    if (held)
        return cdse_keep_secret(&own->secret, held, key, bytes);
    cdse_forget_secret(&own->secret);
    struct crypto_aead *software = own->software_aead ?: crypto_alloc_aead(first->name, 0, SOFTWARE_ONLY);
    if (IS_ERR(software))
        return -EINVAL;
    own->software_aead = software;
    return crypto_aead_setkey(software, key, bytes) ?: crypto_aead_setauthsize(software, own->secret.tag_bytes);
}

static int set_tag_bytes(struct crypto_aead *transform, unsigned int bytes)
{
    struct keyed *own = crypto_aead_ctx(transform);
    if (!(first_of(transform)->tag_sizes >> bytes & 1))
        return -EINVAL;
    own->secret.is_loaded &= own->secret.tag_bytes == bytes;
    own->secret.tag_bytes = bytes;
    return own->software_aead ? crypto_aead_setauthsize(own->software_aead, bytes) : 0;
}

static int run_aead_in_software(struct crypto_aead *software, struct aead_request *request, bool decrypts)
{
    struct aead_request *passed = aead_request_alloc(software, GFP_KERNEL);
    if (!passed)
        return -ENOMEM;
    aead_request_set_callback(passed, CRYPTO_TFM_REQ_MAY_SLEEP, NULL, NULL);
    aead_request_set_crypt(passed, request->src, request->dst, request->cryptlen, request->iv);
    aead_request_set_ad(passed, request->assoclen);
    int error = decrypts ? crypto_aead_decrypt(passed) : crypto_aead_encrypt(passed);
    aead_request_free(passed);
    return error;
}

/* Both scatterlists have the associated data, then the text, and the ciphertext's the tag. */
static int run_aead(struct crypto_async_request *base, bool decrypts)
{
    struct aead_request *request = aead_request_cast(base);
    struct keyed *own = crypto_tfm_ctx(base->tfm);
    const struct cdse_linux_algorithm *held = own->secret.algorithm;
    if (!held)
        return run_aead_in_software(own->software_aead, request, decrypts);
    size_t tag_bytes = own->secret.tag_bytes, start = request->assoclen;
    struct message message = {
        .in = {request->src, start},
        .out = {request->dst, start},
        .aad = {request->src},
        .bytes = request->cryptlen - (decrypts ? tag_bytes : 0),
        .aad_bytes = start,
        .iv_bytes = held->iv_bytes,
        .iv = request->iv,
        .decrypts = decrypts,
    };
    if (held->has_ccm_iv) { /* the first counter block: the length's size less one, then the nonce */
        message.iv_bytes = CCM_IV_BYTES - 2 - request->iv[0];
        message.iv++;
    }
    struct cursor tag = {decrypts ? request->src : request->dst, start + message.bytes};
    if (decrypts)
        cdse_copy_from(&tag, message.tag, tag_bytes);
    int error = cdse_transform(&own->secret, &message);
    if (!error && !decrypts)
        cdse_copy_to(&tag, message.tag, tag_bytes);
    return error;
}

static int run_sealing(struct crypto_async_request *base) { return run_aead(base, false); }
static int run_opening(struct crypto_async_request *base) { return run_aead(base, true); }

static int seal(struct aead_request *request)
{
    return submit(aead_request_ctx(request), &request->base, run_sealing);
}

static int unseal(struct aead_request *request)
{
    return submit(aead_request_ctx(request), &request->base, run_opening);
}

static int open_aead(struct crypto_aead *transform)
{
    ((struct keyed *)crypto_aead_ctx(transform))->secret.tag_bytes = crypto_aead_authsize(transform);
    crypto_aead_set_reqsize(transform, sizeof(struct job));
    return 0;
}

static void close_aead(struct crypto_aead *transform)
{
    struct keyed *own = crypto_aead_ctx(transform);
    cdse_forget_secret(&own->secret);
    crypto_free_aead(own->software_aead);
}

/* Registering */

static void describe(struct crypto_alg *base, const struct cdse_linux_algorithm *algorithm)
{
    strscpy(base->cra_name, algorithm->name, sizeof base->cra_name);
    snprintf(base->cra_driver_name, sizeof base->cra_driver_name, "%s-" KBUILD_MODNAME, algorithm->name);
    base->cra_priority = PRIORITY;
    base->cra_flags = CRYPTO_ALG_ASYNC | CRYPTO_ALG_KERN_DRIVER_ONLY | CRYPTO_ALG_ALLOCATES_MEMORY;
    base->cra_blocksize = algorithm->block_bytes;
    base->cra_module = THIS_MODULE;
    if (algorithm->kind != IS_HASH) {
        base->cra_flags |= CRYPTO_ALG_NEED_FALLBACK;
        base->cra_ctxsize = sizeof(struct keyed);
    }
}

static int register_one(struct registered *entry)
{
    const struct cdse_linux_algorithm *algorithm = entry->first;
    if (algorithm->kind == IS_HASH) {
        entry->hash = (struct ahash_alg){
            .init = hash_init, .update = hash_update, .final = hash_final, .finup = hash_finup,
            .digest = hash_digest, .export = hash_export, .import = hash_import, .init_tfm = open_hash,
            .halg = {.digestsize = algorithm->output_bytes, .statesize = sizeof(struct stream)},
        };
        describe(&entry->hash.halg.base, algorithm);
        return crypto_register_ahash(&entry->hash);
    }
    if (algorithm->kind == IS_CIPHER) {
        entry->cipher = (struct skcipher_alg){
            .setkey = set_cipher_key, .encrypt = encrypt, .decrypt = decrypt,
            .init = open_cipher, .exit = close_cipher, .min_keysize = 16, .max_keysize = 64,
            .ivsize = algorithm->iv_bytes, .chunksize = algorithm->mode == MODE_CHACHA ? 64 : 16,
        };
        describe(&entry->cipher.base, algorithm);
        return crypto_register_skcipher(&entry->cipher);
    }
    entry->aead = (struct aead_alg){
        .setkey = set_aead_key, .setauthsize = set_tag_bytes, .encrypt = seal, .decrypt = unseal,
        .init = open_aead, .exit = close_aead, .maxauthsize = fls(algorithm->tag_sizes) - 1,
        .ivsize = algorithm->has_ccm_iv ? CCM_IV_BYTES : algorithm->iv_bytes,
    };
    describe(&entry->aead.base, algorithm);
    return crypto_register_aead(&entry->aead);
}

static bool is_first_with_its_name(const struct cdse_linux_algorithm *algorithm)
{
    for (const struct cdse_linux_algorithm *each = cdse_linux_algorithms; each < algorithm; each++) {
        if (each->name && !strcmp(each->name, algorithm->name))
            return false;
    }
    return true;
}

/* Once one is in use it cannot be taken back, so a later failure leaves the others registered. */
int cdse_register_algorithms(struct device *device)
{
    queue = alloc_ordered_workqueue(KBUILD_MODNAME, WQ_MEM_RECLAIM);
    if (!queue)
        return -ENOMEM;
    for (const struct cdse_linux_algorithm *each = cdse_linux_algorithms; each->in_api; each++) {
        if (!each->name || !is_first_with_its_name(each))
            continue;
        struct registered *entry = devm_kzalloc(device, sizeof *entry, GFP_KERNEL);
        if (entry)
            entry->first = each;
        int error = entry ? register_one(entry) : -ENOMEM;
        if (error)
            dev_err(device, "cannot register %s: %d\n", each->name, error);
    }
    return 0;
}
