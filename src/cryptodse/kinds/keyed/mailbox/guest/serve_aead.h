/* The requests for an AEAD in parts, or with a detached tag. Part of serve_keyed.h. */
#pragma once

#if SERVES_AEAD_IN_PARTS
#define CIPHERS CDSE_MAILBOX_CIPHERS
static const void *cipher_names[CIPHERS];
__attribute__((section(".noinit"))) static cdse_cipher_context ciphers[CIPHERS];

static int release_cipher(int slot)
{
    cipher_names[slot] = NULL;
    return cdse_cipher_release(&ciphers[slot]);
}

/* For a key that is wiped or replaced: they hold its secrets, and must not go on under another. */
static void release_ciphers_of(const cdse_key *key)
{
    for (int slot = 0; slot < CIPHERS; slot++) {
        if (cipher_names[slot] && ciphers[slot].key == key)
            release_cipher(slot);
    }
}

static int serve_aead_in_parts(const cdse_descriptor *asked)
{
    int request = asked->request;
    int slot = slot_of(cipher_names, CIPHERS, asked->name, request == CDSE_REQUEST_AEAD_INIT);
    if (SERVES_LISTS && slot < 0 && request == CDSE_REQUEST_AEAD_RELEASE) /* as for a hash */
        return CDSE_OK;
    REQUIRE(slot >= 0);
    cdse_cipher_context *context = &ciphers[slot];
    switch (request) {
    case CDSE_REQUEST_AEAD_INIT: {
        int key = slot_of(key_names, KEYS, asked->in, 0);
        REQUIRE(key >= 0 && keys[key].algorithm->seal && borrow(asked->iv, asked->iv_bytes));
        TRY(cdse_cipher_init(context, &keys[key], asked->algorithm, asked->iv, asked->iv_bytes,
                             asked->aad_bytes, asked->in_bytes));
        cipher_names[slot] = asked->name;
        return CDSE_OK;
    }
    case CDSE_REQUEST_AEAD_AAD:
        REQUIRE(borrow(asked->in, asked->in_bytes));
        return cdse_cipher_aad(context, asked->in, asked->in_bytes);
    case CDSE_REQUEST_AEAD_UPDATE:
        REQUIRE(borrow(asked->in, asked->in_bytes) && borrow(asked->out, asked->in_bytes));
        return cdse_cipher_update(context, asked->in, asked->in_bytes, asked->out, NULL);
    case CDSE_REQUEST_AEAD_FINAL:
        /* A context that an error has closed has no key. */
        REQUIRE(context->key && borrow(asked->out, context->key->tag_bytes));
        TRY(cdse_cipher_final(context, asked->out));
        cipher_names[slot] = NULL;
        return CDSE_OK;
    default:
        return release_cipher(slot);
    }
}

#define AEAD_IN_PARTS_REQUESTS                                                                     \
    case CDSE_REQUEST_AEAD_INIT ... CDSE_REQUEST_AEAD_RELEASE:                                     \
        return serve_aead_in_parts(&asked);
#else
static inline void release_ciphers_of(const cdse_key *key) {}
#define AEAD_IN_PARTS_REQUESTS
#endif

#if SERVES_DETACHED
static int serve_detached(const cdse_descriptor *asked)
{
    int slot = slot_of(key_names, KEYS, asked->name, 0);
    REQUIRE(slot >= 0);
    cdse_key *key = &keys[slot];
    void *tag = (void *)asked->out_bytes;
    size_t bytes = asked->in_bytes;
    REQUIRE(borrow(asked->in, bytes) && borrow(asked->out, bytes));
    REQUIRE(borrow(asked->iv, asked->iv_bytes) && borrow(asked->aad, asked->aad_bytes));
    REQUIRE(borrow(tag, key->tag_bytes));
    if (asked->request == CDSE_REQUEST_SEAL_DETACHED)
        return cdse_seal_detached(key, asked->iv, asked->iv_bytes, asked->aad, asked->aad_bytes,
                                  asked->in, bytes, asked->out, tag);
    return cdse_open_detached(key, asked->iv, asked->iv_bytes, asked->aad, asked->aad_bytes,
                              asked->in, bytes, asked->out, tag);
}

#define DETACHED_REQUESTS                                                                          \
    case CDSE_REQUEST_SEAL_DETACHED ... CDSE_REQUEST_OPEN_DETACHED:                                \
        return serve_detached(&asked);
#else
#define DETACHED_REQUESTS
#endif
