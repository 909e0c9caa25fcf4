/* Shares the engines, and the C API's few contexts and key handles, among all their users.
 *
 * A user holds a ticket for one of them. When all are taken, the one that has rested longest is
 * given to the next user, and its ticket lapses. A key is then loaded again. A hash has lost its
 * message, and fails: the Crypto API never says that one was abandoned, so there is no other way. */
#include <linux/mutex.h>
#include <linux/slab.h>

#include "engines.h"

enum { MOST_PLACES = 64 };

struct pool {
    u8 *places;
    size_t count, place_bytes;
    struct {
        u64 ticket, last_use;
    } holders[MOST_PLACES];
};

static DEFINE_MUTEX(engines_lock);
static struct pool contexts, keys, private_keys;
static cdse_hash_context *passing; /* for what ends within one call */
static u8 *digest;                 /* in lines of its own */
static u64 clock;

/* A ticket has the number of its place in its low bits. */
static void *place_of(struct pool *pool, u64 ticket)
{
    size_t number = ticket % MOST_PLACES;
    if (!ticket || pool->holders[number].ticket != ticket)
        return NULL;
    pool->holders[number].last_use = ++clock;
    return pool->places + number * pool->place_bytes;
}

static void *claim(struct pool *pool, u64 *ticket)
{
    size_t oldest = 0;
    for (size_t n = 1; n < pool->count && pool->holders[oldest].last_use; n++) {
        if (pool->holders[n].last_use < pool->holders[oldest].last_use)
            oldest = n;
    }
    *ticket = pool->holders[oldest].ticket = ++clock * MOST_PLACES + oldest;
    return place_of(pool, *ticket);
}

static void give_up(struct pool *pool, u64 *ticket)
{
    if (place_of(pool, *ticket))
        memset(&pool->holders[*ticket % MOST_PLACES], 0, sizeof *pool->holders);
    *ticket = 0;
}

static int errno_of(int status)
{
    switch (status) {
    case CDSE_OK:
        return 0;
    case CDSE_ERROR_LENGTH:
        return -EINVAL;
    case CDSE_ERROR_STATE:
        return -EOPNOTSUPP;
    case CDSE_ERROR_TAG:
        return -EBADMSG;
    case CDSE_ERROR_REQUEST:
        return -ENOSPC;
    case -ENOMEM:
        return status;
    default:
        return -EIO;
    }
}

/* Hashes */

static int hash_gathered(const cdse_hash_algorithm *algorithm, struct cursor *in, size_t bytes,
                         u8 *out, size_t out_bytes)
{
    u8 *whole = kmalloc(bytes, GFP_KERNEL | __GFP_NOWARN);
    if (!whole)
        return -ENOMEM;
    cdse_copy_from(in, whole, bytes);
    int status = cdse_hash(algorithm, whole, bytes, out, out_bytes);
    int later = cdse_bus_settle();
    kfree_sensitive(whole);
    return status ?: later;
}

/* The context in which the stream goes on, which is a copy if others hold its ticket too. */
static int resume(const cdse_hash_algorithm *algorithm, struct stream *stream, bool ends,
                  cdse_hash_context **context)
{
    cdse_hash_context *original = place_of(&contexts, stream->ticket);
    if (stream->ticket && !original)
        return CDSE_ERROR_REQUEST;
    if (original && !stream->is_shared) {
        *context = original;
        return CDSE_OK;
    }
    *stream = (struct stream){};
    *context = ends ? passing : claim(&contexts, &stream->ticket);
    return original ? cdse_hash_clone(*context, original) : cdse_hash_init(*context, algorithm);
}

static int hash_in_parts(const struct cdse_linux_algorithm *algorithm, struct stream *stream,
                         struct cursor *in, size_t bytes, u8 *out, size_t out_bytes, bool ends)
{
    cdse_hash_context *context;
    u8 *address;
    int status = resume(algorithm->in_api, stream, ends, &context);
    for (size_t run; !status && (run = cdse_run_at(in, bytes, &address)); bytes -= run) {
        status = cdse_hash_update(context, address, run);
        in->offset += run;
    }
    if (status || !out)
        return status;
    return (ends ? cdse_hash_final : cdse_hash_squeeze)(context, out, out_bytes);
}

int cdse_absorb(const struct cdse_linux_algorithm *algorithm, struct stream *stream,
                struct cursor *in, size_t bytes, u8 *out, size_t out_bytes)
{
    struct stream whole = {};
    bool ends = out && (algorithm->output_bytes || !stream);
    u8 *address, *target = algorithm->output_bytes && out ? digest : out;
    int status;
    if (!stream)
        stream = &whole;

    mutex_lock(&engines_lock);
    cdse_bus_gather();
    if (ends && !stream->ticket && cdse_run_at(in, bytes, &address) == bytes)
        status = cdse_hash(algorithm->in_api, address, bytes, target, out_bytes);
    else if (algorithm->mode == IN_PARTS)
        status = hash_in_parts(algorithm, stream, in, bytes, target, out_bytes, ends);
    else if (ends)
        status = hash_gathered(algorithm->in_api, in, bytes, target, out_bytes);
    else
        status = CDSE_ERROR_STATE;
    int later = cdse_bus_settle();
    status = status ?: later;
    if (!status && target == digest)
        memcpy(out, digest, out_bytes);
    if ((ends || status) && !stream->is_shared)
        give_up(&contexts, &stream->ticket);
    if (status) /* so that it does not seem to begin again */
        *stream = (struct stream){.ticket = 1};
    mutex_unlock(&engines_lock);
    return errno_of(status);
}

void cdse_abandon(struct stream *stream)
{
    mutex_lock(&engines_lock);
    cdse_hash_context *context = place_of(&contexts, stream->ticket);
    if (context && !stream->is_shared) {
        cdse_hash_release(context);
        give_up(&contexts, &stream->ticket);
    }
    mutex_unlock(&engines_lock);
    *stream = (struct stream){};
}

/* Keys */

static void wipe(struct secret *secret)
{
    bool is_private = secret->algorithm->kind == IS_PUBLIC_KEY;
    struct pool *pool = is_private ? &private_keys : &keys;
    mutex_lock(&engines_lock);
    void *handle = place_of(pool, secret->ticket);
    if (handle && !is_private)
        cdse_key_wipe(handle);
#if HAS_PUBLIC_KEYS
    if (handle && is_private)
        cdse_private_key_wipe(handle);
#endif
    give_up(pool, &secret->ticket);
    mutex_unlock(&engines_lock);
}

void cdse_forget_secret(struct secret *secret)
{
    if (secret->ticket)
        wipe(secret);
    kfree_sensitive(secret->bytes);
    secret->bytes = NULL;
    secret->algorithm = NULL;
}

/* A key that follows another takes over its handle, which erases the first as it is loaded. */
int cdse_keep_secret(struct secret *secret, const struct cdse_linux_algorithm *algorithm,
                     const u8 *bytes, size_t count)
{
    u8 *copy = kmemdup(bytes, count, GFP_KERNEL);
    if (!copy)
        return -ENOMEM;
    if (secret->algorithm != algorithm)
        cdse_forget_secret(secret);
    kfree_sensitive(secret->bytes);
    secret->algorithm = algorithm;
    secret->bytes = copy;
    secret->count = count;
    secret->is_loaded = false;
    return 0;
}

/* Returns its handle, and whether that is yet to be loaded. */
static bool needs_loading(struct pool *pool, struct secret *secret, void **handle)
{
    *handle = place_of(pool, secret->ticket);
    if (*handle)
        return !secret->is_loaded;
    *handle = claim(pool, &secret->ticket);
    return true;
}

int cdse_transform(struct secret *secret, struct message *message)
{
    void *key;
    int status = CDSE_OK;
    if (!secret->algorithm)
        return -ENOKEY;
    mutex_lock(&engines_lock);
    cdse_bus_gather();
    if (needs_loading(&keys, secret, &key))
        status = cdse_key_load(key, secret->algorithm->in_api, secret->bytes, secret->count, secret->tag_bytes);
    if (status == CDSE_OK)
        status = cdse_run_message(secret->algorithm, key, message);
    int later = cdse_bus_settle();
    status = status ?: later;
    secret->is_loaded = status == CDSE_OK || status == CDSE_ERROR_TAG;
    mutex_unlock(&engines_lock);
    return errno_of(status);
}

#if HAS_PUBLIC_KEYS
static int use_private_key(struct secret *secret, const cdse_descriptor *asked)
{
    void *key;
    if (needs_loading(&private_keys, secret, &key)) {
        int status = cdse_private_key_load(key, secret->algorithm->in_api, secret->bytes, secret->count);
        secret->is_loaded = status == CDSE_OK;
        if (status)
            return status;
    }
    switch (asked->request) {
    case CDSE_REQUEST_PUBLIC_KEY:
        return cdse_public_key(key, asked->out);
    case CDSE_REQUEST_SIGN:
        return cdse_sign_digest(key, asked->in, asked->in_bytes, asked->iv, asked->iv_bytes, asked->out);
    case CDSE_REQUEST_DERIVE:
        return cdse_derive(key, asked->in, asked->in_bytes, asked->out);
    default:
        return CDSE_OK;
    }
}

int cdse_serve_public_key(struct secret *secret, const cdse_descriptor *asked)
{
    int status;
    mutex_lock(&engines_lock);
    if (asked->request == CDSE_REQUEST_VERIFY)
        status = cdse_verify_digest(secret->algorithm->in_api, asked->iv, asked->iv_bytes, asked->in,
                                    asked->in_bytes, asked->aad, asked->aad_bytes);
    else
        status = use_private_key(secret, asked);
    mutex_unlock(&engines_lock);
    return status;
}
#endif

static bool fill(struct pool *pool, struct device *device, size_t behind_mailbox, size_t count,
                 size_t place_bytes)
{
    pool->count = cdse_linux_has_mailbox ? behind_mailbox : count;
    pool->place_bytes = ALIGN(place_bytes, 64);
    pool->places = devm_kcalloc(device, pool->count, pool->place_bytes, GFP_KERNEL);
    return pool->places;
}

int cdse_engines_open(struct device *device)
{
    passing = devm_kzalloc(device, sizeof *passing, GFP_KERNEL);
    digest = (u8 *)devm_get_free_pages(device, GFP_KERNEL, 0);
    bool has_all = passing && digest;
    has_all &= fill(&contexts, device, CDSE_MAILBOX_CONTEXTS - 1, MOST_PLACES, sizeof(cdse_hash_context));
    has_all &= fill(&keys, device, CDSE_MAILBOX_KEYS, CDSE_MAILBOX_KEYS, sizeof(cdse_key));
#if HAS_PUBLIC_KEYS
    has_all &= fill(&private_keys, device, CDSE_MAILBOX_PRIVATE_KEYS, CDSE_MAILBOX_PRIVATE_KEYS, sizeof(cdse_private_key));
#endif
    return has_all ? cdse_modes_open(device) : -ENOMEM;
}
