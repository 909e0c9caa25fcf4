/* The API on the host: every call becomes a request. A context or a key handle holds nothing;
 * its address is the name of what the other CPU keeps. */
#include "cache_upkeep.h"
#include "cdse_mailbox.h"
#include "core.h"
#include "family.h"
#include "hash_methods.h"
#include "keyed_methods.h"
#include "names.h"
#include "registers.h"

/* The interrupt wakes the CPU but is never taken, so it needs no handler. Others are served
 * whenever they wake it. */
static inline __attribute__((always_inline)) void await_reply(uint32_t enabled)
{
    do
        __asm__ volatile("csrs mie, %0\n\twfi\n\tcsrc mie, %0\n\tcsrs mstatus, %1\n\tcsrci mstatus, 8"
                         :
                         : "r"(1u << MAILBOX_IRQ), "r"(enabled)
                         : "memory");
    while (REG_PENDING);
}

int cdse_mailbox_call(const cdse_descriptor *descriptor)
{
#ifdef CDSE_CACHE_LINE_BYTES
    clean_buffers(&(shared_buffer){descriptor, sizeof *descriptor, 0}, 1);
#endif
    uint32_t mstatus;
    __asm__ volatile("csrrci %0, mstatus, 8" : "=r"(mstatus)::"memory");
    CDSE_FENCE(); /* the request is in memory before the doorbell rings */
    REG_REQUEST = (uintptr_t)descriptor;
    CDSE_FENCE(); /* or a read of PENDING may pass the doorbell */
    await_reply(mstatus & 8);
    CDSE_FENCE(); /* the reply and the output are not read early */
    int reply = (int8_t)REG_REPLY;
    __asm__ volatile("csrs mstatus, %0" ::"r"(mstatus & 8) : "memory");
    return reply;
}

#include "forward_cache.h"

#define ASK(...) call_with_upkeep(&(cdse_descriptor){__VA_ARGS__})

/* Kept only if there are several families, whose every init and load then asks about a name. */
static const void *context_names[CDSE_MAILBOX_CONTEXTS], *key_names[CDSE_MAILBOX_KEYS];

static int hash(const cdse_hash_algorithm *algorithm, const uint8_t *in, size_t in_bytes,
                uint8_t *out, size_t out_bytes)
{
    return ASK(CDSE_REQUEST_HASH, algorithm->variant, .in = in, in_bytes, out, out_bytes);
}

#if HASHES_IN_ONE_SHOT
#include "hash_one_shot.h"
#else
/* If there is no room for the context, the next call on it fails. */
static void init(cdse_hash_context *context)
{
    int status = ASK(CDSE_REQUEST_INIT, context->algorithm->variant, .name = context);
    if (SEVERAL_FAMILIES && status == CDSE_OK)
        (void)ADD_NAME(context_names, context);
}

static int update(cdse_hash_context *context, const uint8_t *in, size_t bytes)
{
    return ASK(CDSE_REQUEST_UPDATE, .name = context, in, bytes);
}

static int squeeze(cdse_hash_context *context, uint8_t *out, size_t bytes)
{
    return ASK(CDSE_REQUEST_OUTPUT, .name = context, .out = out, bytes);
}

static int cloned(cdse_hash_context *copy, const cdse_hash_context *original)
{
    int status = ASK(CDSE_REQUEST_CLONE, .name = copy, original);
    if (SEVERAL_FAMILIES && status == CDSE_OK)
        (void)ADD_NAME(context_names, copy);
    return status;
}

static void release(cdse_hash_context *context)
{
    if (!SEVERAL_FAMILIES || REMOVE_NAME(context_names, context))
        ASK(CDSE_REQUEST_RELEASE, .name = context);
}

#if SEVERAL_FAMILIES
void FAMILY(forget_context)(cdse_hash_context *context) { release(context); }
#endif

static const struct cdse_hash_methods methods = {hash, init, update, squeeze, cloned, release};
#endif

static int forward_load(cdse_key *key, const uint8_t *secret, size_t bytes)
{
    int status = ASK(CDSE_REQUEST_KEY_LOAD, key->algorithm->variant, key, secret, bytes,
                     .out_bytes = key->tag_bytes);
    if (SEVERAL_FAMILIES && status != CDSE_ERROR_REQUEST)
        (void)ADD_NAME(key_names, key);
    return status;
}

static int forward_wipe(const cdse_key *key)
{
    if (SEVERAL_FAMILIES)
        REMOVE_NAME(key_names, key);
    return ASK(CDSE_REQUEST_KEY_WIPE, .name = key);
}

#if SEVERAL_FAMILIES
void FAMILY(forget_key)(const cdse_key *key, const cdse_keyed_algorithm *next)
{
    if (next->wipe != forward_wipe && HAS_NAME(key_names, key))
        forward_wipe(key);
}
#endif

#define CIPHER(function, request)                                                                  \
    static int function(cdse_key *key, const uint8_t *iv, const uint8_t *in, size_t bytes,         \
                        uint8_t *out)                                                              \
    {                                                                                              \
        return ASK(request, .name = key, in, bytes, out, .iv = iv);                                \
    }
CIPHER(forward_encrypt, CDSE_REQUEST_ENCRYPT)
CIPHER(forward_decrypt, CDSE_REQUEST_DECRYPT)

#define AEAD(function, request)                                                                    \
    static int function(cdse_key *key, const uint8_t *iv, size_t iv_bytes, const uint8_t *aad,     \
                        size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out)           \
    {                                                                                              \
        return ASK(request, .name = key, in, bytes, out, .iv = iv, iv_bytes, aad, aad_bytes);      \
    }
AEAD(forward_seal, CDSE_REQUEST_SEAL)
AEAD(forward_open, CDSE_REQUEST_OPEN)

static int forward_mac(cdse_key *key, const uint8_t *in, size_t bytes, uint8_t *tag)
{
    return ASK(CDSE_REQUEST_MAC, .name = key, in, bytes, tag);
}

static int forward_in_place(uint32_t algorithm, void *data)
{
    return ASK(CDSE_REQUEST_IN_PLACE, algorithm, .out = data);
}

#include "forwarded.h"

#if HOLDS_AN_AEAD
#include "forward_aead.h"
#endif
