/* The host's side of a hash. A context holds nothing: its address is the name of the one that the
 * other CPU keeps. */
#pragma once
#include "hash_methods.h"

/* Kept only if there are several families, whose every init then asks about a name, or if a request
 * is dear. */
#ifndef KEEPS_NAMES
#define KEEPS_NAMES SEVERAL_FAMILIES
#endif
static const void *context_names[CDSE_MAILBOX_CONTEXTS];

static int hash(const cdse_hash_algorithm *algorithm, const uint8_t *in, size_t in_bytes,
                uint8_t *out, size_t out_bytes)
{
    return ASK(CDSE_REQUEST_HASH, algorithm->variant, .in = in, in_bytes, out, out_bytes);
}

#if !TAKES_PARTS
#include "hash_one_shot.h"
#else
/* If there is no room for the context, the next call on it fails. */
static void init(cdse_hash_context *context)
{
    int status = ASK(CDSE_REQUEST_INIT, context->algorithm->variant, .name = context);
    if (KEEPS_NAMES && status == CDSE_OK)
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
    if (KEEPS_NAMES && status == CDSE_OK)
        (void)ADD_NAME(context_names, copy);
    return status;
}

static void release(cdse_hash_context *context)
{
    if (!KEEPS_NAMES || REMOVE_NAME(context_names, context))
        ASK(CDSE_REQUEST_RELEASE, .name = context);
}

#if SEVERAL_FAMILIES
void FAMILY(forget_context)(cdse_hash_context *context) { release(context); }
#endif

static const struct cdse_hash_methods methods = {hash, init, update, squeeze, cloned, release};
#endif
