/* The requests for a hash. Part of the mailbox's guest.c. */
#pragma once
#include "hash_methods.h"

#define CONTEXTS CDSE_MAILBOX_CONTEXTS
static const void *context_names[CONTEXTS];
__attribute__((section(".noinit"))) static cdse_hash_context contexts[CONTEXTS];

static int serve_hash(const cdse_descriptor *asked)
{
    const service *named = service_of(asked, KIND_HASH);
    int request = asked->request;
    if (request == CDSE_REQUEST_HASH) {
        REQUIRE(named && borrow(asked->in, asked->in_bytes));
        REQUIRE(borrow(asked->out, asked->out_bytes));
        return cdse_hash(named->target, asked->in, asked->in_bytes, asked->out, asked->out_bytes);
    }
    int begins = request == CDSE_REQUEST_INIT || request == CDSE_REQUEST_CLONE;
    int slot = slot_of(context_names, CONTEXTS, asked->name, begins), original;
    if (SERVES_LISTS && slot < 0 && request == CDSE_REQUEST_RELEASE) /* which must not end a list */
        return CDSE_OK;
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

#define HASH_REQUESTS                                                                              \
    case CDSE_REQUEST_HASH ... CDSE_REQUEST_RELEASE:                                               \
        return serve_hash(&asked);
