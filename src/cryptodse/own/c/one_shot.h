/* The hash API for a core that takes only whole messages. The includer defines hash(). */
#pragma once
#include "hash_methods.h"

static void init(cdse_hash_context *context) {}

static int no_update(cdse_hash_context *context, const uint8_t *in, size_t bytes)
{
    return CDSE_ERROR_STATE;
}

static int no_squeeze(cdse_hash_context *context, uint8_t *out, size_t bytes)
{
    return CDSE_ERROR_STATE;
}

static const struct cdse_hash_methods methods = {
    .hash = hash, .init = init, .update = no_update, .squeeze = no_squeeze};
