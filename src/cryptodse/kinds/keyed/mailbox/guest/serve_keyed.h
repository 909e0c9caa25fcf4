/* The requests for a keyed algorithm. Part of the mailbox's guest.c. */
#pragma once
#include "keyed_methods.h"

#define KEYS CDSE_MAILBOX_KEYS
static const void *key_names[KEYS];
static size_t mac_bytes[KEYS];
__attribute__((section(".noinit"))) static cdse_key keys[KEYS];

#include "serve_aead.h"
#include "serve_batch.h"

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
        const service *named = service_of(asked, KIND_KEYED);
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

#define KEYED_REQUESTS                                                                             \
    case CDSE_REQUEST_KEY_LOAD ... CDSE_REQUEST_MAC:                                               \
        return serve_keyed(&asked);                                                                \
        AEAD_IN_PARTS_REQUESTS                                                                     \
        BATCH_REQUESTS                                                                             \
        DETACHED_REQUESTS
