/* The requests for a public-key algorithm. Part of the mailbox's guest.c. */
#pragma once
#include "public_key_methods.h"

static const void *private_key_names[CDSE_MAILBOX_PRIVATE_KEYS];
__attribute__((section(".noinit"))) static cdse_private_key private_keys[CDSE_MAILBOX_PRIVATE_KEYS];

static int serve_verify(const cdse_descriptor *asked)
{
    const service *named = service_of(asked, KIND_PUBLIC_KEY);
    REQUIRE(named);
    const cdse_public_key_algorithm *algorithm = named->target;
    REQUIRE(borrow(asked->in, algorithm->digest_bytes) && borrow(asked->iv, algorithm->public_bytes) &&
            borrow(asked->aad, algorithm->signature_bytes));
    return cdse_verify_digest(algorithm, asked->iv, algorithm->public_bytes, asked->in,
                              algorithm->digest_bytes, asked->aad, algorithm->signature_bytes);
}

static int serve_private_load(const cdse_descriptor *asked, int slot)
{
    const service *named = service_of(asked, KIND_PUBLIC_KEY);
    REQUIRE(named);
    const cdse_public_key_algorithm *algorithm = named->target;
    REQUIRE(borrow(asked->in, algorithm->private_bytes));
    int status = cdse_private_key_load(&private_keys[slot], algorithm, asked->in, algorithm->private_bytes);
    private_key_names[slot] = status ? NULL : asked->name;
    return status;
}

static int serve_private_key(const cdse_descriptor *asked)
{
    int loads = asked->request == CDSE_REQUEST_PRIVATE_KEY_LOAD;
    int slot = slot_of(private_key_names, CDSE_MAILBOX_PRIVATE_KEYS, asked->name, loads);
    REQUIRE(slot >= 0);
    if (loads)
        return serve_private_load(asked, slot);
    cdse_private_key *key = &private_keys[slot];
    const cdse_public_key_algorithm *algorithm = key->algorithm;
    switch (asked->request) {
    case CDSE_REQUEST_PRIVATE_KEY_WIPE:
        private_key_names[slot] = NULL;
        return cdse_private_key_wipe(key);
    case CDSE_REQUEST_PUBLIC_KEY:
        REQUIRE(borrow(asked->out, algorithm->public_bytes));
        return cdse_public_key(key, asked->out);
    case CDSE_REQUEST_SIGN:
        REQUIRE(borrow(asked->in, algorithm->digest_bytes) && borrow(asked->iv, asked->iv_bytes) &&
                borrow(asked->out, algorithm->signature_bytes));
        return cdse_sign_digest(key, asked->in, algorithm->digest_bytes, asked->iv, asked->iv_bytes,
                                asked->out);
    default:
        REQUIRE(borrow(asked->in, algorithm->public_bytes) && borrow(asked->out, algorithm->shared_bytes));
        return cdse_derive(key, asked->in, algorithm->public_bytes, asked->out);
    }
}

#define PUBLIC_KEY_REQUESTS                                                                        \
    case CDSE_REQUEST_PRIVATE_KEY_LOAD ... CDSE_REQUEST_DERIVE:                                    \
        return serve_private_key(&asked);                                                          \
    case CDSE_REQUEST_VERIFY:                                                                      \
        return serve_verify(&asked);
