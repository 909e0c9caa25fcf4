/* The mailbox CPU's firmware. It trusts nothing that the host wrote: it works on a copy of the
 * descriptor, and every buffer must lie in shared RAM, or a request could read the keys. */
#include "cdse_mailbox.h"
#include "hash_methods.h"
#include "keyed_methods.h"
#include "registers.h"

typedef struct {
    enum { HASH = 1, KEYED, IN_PLACE } kind;
    const void *target;
    size_t size;
} service;
#include "services.h"

#define CONTEXTS CDSE_MAILBOX_CONTEXTS
#define KEYS CDSE_MAILBOX_KEYS
#define REQUIRE(condition)                                                                         \
    if (!(condition))                                                                              \
    return CDSE_ERROR_REQUEST

#include "guest_buffers.h"

static inline const service *service_of(const cdse_descriptor *asked, unsigned kind)
{
    int exists = asked->algorithm < sizeof services / sizeof *services;
    return exists && services[asked->algorithm].kind == kind ? &services[asked->algorithm] : NULL;
}

/* The slot with this name, or else a free one if `claims`; -1 if there is none. */
static int slot_of(const void **names, int count, const void *name, int claims)
{
    int free = -1;
    for (int slot = 0; name && slot < count; slot++) {
        if (names[slot] == name)
            return slot;
        if (claims && free < 0 && !names[slot])
            free = slot;
    }
    return free;
}

#ifdef SERVES_HASH
static const void *context_names[CONTEXTS];
__attribute__((section(".noinit"))) static cdse_hash_context contexts[CONTEXTS];

static int serve_hash(const cdse_descriptor *asked)
{
    const service *named = service_of(asked, HASH);
    int request = asked->request;
    if (request == CDSE_REQUEST_HASH) {
        REQUIRE(named && borrow(asked->in, asked->in_bytes));
        REQUIRE(borrow(asked->out, asked->out_bytes));
        return cdse_hash(named->target, asked->in, asked->in_bytes, asked->out, asked->out_bytes);
    }
    int begins = request == CDSE_REQUEST_INIT || request == CDSE_REQUEST_CLONE;
    int slot = slot_of(context_names, CONTEXTS, asked->name, begins), original;
    REQUIRE(slot >= 0);
    cdse_hash_context *context = &contexts[slot];
    switch (request) {
    case CDSE_REQUEST_INIT:
        REQUIRE(named);
        context_names[slot] = asked->name;
        return cdse_hash_init(context, named->target);
    case CDSE_REQUEST_CLONE:
        REQUIRE((original = slot_of(context_names, CONTEXTS, asked->in, 0)) >= 0);
        TRY(cdse_hash_clone(context, &contexts[original]));
        context_names[slot] = asked->name;
        return CDSE_OK;
    case CDSE_REQUEST_UPDATE:
        REQUIRE(borrow(asked->in, asked->in_bytes));
        return cdse_hash_update(context, asked->in, asked->in_bytes);
    case CDSE_REQUEST_OUTPUT:
        REQUIRE(borrow(asked->out, asked->out_bytes));
        if (context->algorithm->digest_bytes)
            return cdse_hash_final(context, asked->out, asked->out_bytes);
        return cdse_hash_squeeze(context, asked->out, asked->out_bytes);
    default:
        context_names[slot] = NULL;
        return cdse_hash_release(context);
    }
}
#endif

#ifdef SERVES_KEYED
static const void *key_names[KEYS];
static size_t mac_bytes[KEYS];
__attribute__((section(".noinit"))) static cdse_key keys[KEYS];

#include "guest_aead.h"

static int serve_keyed(const cdse_descriptor *asked)
{
    int request = asked->request;
    int slot = slot_of(key_names, KEYS, asked->name, request == CDSE_REQUEST_KEY_LOAD);
    REQUIRE(slot >= 0);
    cdse_key *key = &keys[slot];
    if (request == CDSE_REQUEST_KEY_WIPE) {
        release_ciphers_of(key);
        key_names[slot] = NULL;
        return cdse_key_wipe(key);
    }
    const void *in = asked->in, *iv = asked->iv;
    void *out = asked->out;
    size_t bytes = asked->in_bytes;
    REQUIRE(borrow(in, bytes));
    switch (request) {
    case CDSE_REQUEST_KEY_LOAD: {
        const service *named = service_of(asked, KEYED);
        REQUIRE(named);
        int status = cdse_key_load(key, named->target, in, bytes, asked->out_bytes);
        if (status != CDSE_ERROR_LENGTH) { /* which has changed nothing */
            release_ciphers_of(key);
            key_names[slot] = asked->name;
            mac_bytes[slot] = named->size;
        }
        return status;
    }
    case CDSE_REQUEST_MAC:
        REQUIRE(borrow(out, mac_bytes[slot]));
        return cdse_mac(key, in, bytes, out);
    case CDSE_REQUEST_ENCRYPT:
    case CDSE_REQUEST_DECRYPT:
        REQUIRE(borrow(out, bytes) && borrow(iv, key->algorithm->max_iv_bytes ? 16 : 0));
        return (request == CDSE_REQUEST_ENCRYPT ? cdse_encrypt : cdse_decrypt)(key, iv, in, bytes, out);
    default: {
        int seals = request == CDSE_REQUEST_SEAL;
        REQUIRE(borrow(seals ? out : in, bytes + key->tag_bytes) && borrow(out, bytes));
        REQUIRE(borrow(iv, asked->iv_bytes) && borrow(asked->aad, asked->aad_bytes));
        return (seals ? cdse_seal : cdse_open)(key, iv, asked->iv_bytes, asked->aad,
                                               asked->aad_bytes, in, bytes, out);
    }
    }
}
#endif

static int serve(const cdse_descriptor *shared)
{
    REQUIRE((uintptr_t)shared % 4 == 0 && borrow(shared, sizeof *shared));
    cdse_descriptor asked;
#ifdef __clang__
    __builtin_memcpy_inline(&asked, shared, sizeof asked);
#else
    asked = *shared;
#endif
    __asm__ volatile("" ::"r"(&asked) : "memory"); /* so that nothing is read a second time */
    switch (asked.request) {
#ifdef SERVES_HASH
    case CDSE_REQUEST_HASH ... CDSE_REQUEST_RELEASE:
        return serve_hash(&asked);
#endif
#ifdef SERVES_KEYED
    case CDSE_REQUEST_KEY_LOAD ... CDSE_REQUEST_MAC:
        return serve_keyed(&asked);
#endif
#ifdef SERVES_AEAD_IN_PARTS
    case CDSE_REQUEST_AEAD_INIT ... CDSE_REQUEST_AEAD_RELEASE:
        return serve_aead_in_parts(&asked);
#endif
#ifdef SERVES_DETACHED
    case CDSE_REQUEST_SEAL_DETACHED ... CDSE_REQUEST_OPEN_DETACHED:
        return serve_detached(&asked);
#endif
    case CDSE_REQUEST_IN_PLACE: {
        const service *named = service_of(&asked, IN_PLACE);
        REQUIRE(named && borrow(asked.out, named->size));
        return ((int (*)(void *))named->target)(asked.out);
    }
    default:
        return CDSE_ERROR_REQUEST;
    }
}

static inline void send_reply(int reply)
{
    return_buffers();
    CDSE_FENCE(); /* the output is in memory before the host wakes */
    REG_REPLY = reply;
    CDSE_FENCE(); /* or a read of PENDING may pass the reply, and the request be served again */
}

/* Interrupts stay masked: the doorbell only ends the wfi. */
void guest_main(void)
{
    __asm__ volatile("csrw mie, %0" ::"r"(1u << MAILBOX_IRQ));
    for (;;) {
        while (!REG_PENDING)
            __asm__ volatile("wfi" ::: "memory");
        CDSE_FENCE(); /* the request is not read early */
        int reply = serve((const cdse_descriptor *)REG_REQUEST);
        __asm__ volatile("" ::: "memory");
        send_reply(reply);
    }
}

/* The request under way fails, and the next is served. */
void guest_trapped(void)
{
    send_reply(CDSE_ERROR_ENGINE);
    guest_main();
}
