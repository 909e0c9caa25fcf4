/* The hash API for a core that takes only whole messages. The includer defines hash(). */
#pragma once
#include "hash_methods.h"
#include "refusal.h"

static void init(cdse_hash_context *context) {}

static int refuse_hash_update(cdse_hash_context *context, const uint8_t *in, size_t bytes)
{
    return refuse();
}

static int refuse_hash_output(cdse_hash_context *context, uint8_t *out, size_t bytes)
{
    return refuse();
}

static const struct cdse_hash_methods methods = {
    .hash = hash, .init = init, .update = refuse_hash_update, .squeeze = refuse_hash_output};
