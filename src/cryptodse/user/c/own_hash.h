/* Puts a user's hash driver behind the API. */
#pragma once
#include "cdse_driver.h"
#include "family.h"
#include "optional.h"

OPTIONAL(void, cdse_driver_init, cdse_hash_context *context);
OPTIONAL(int, cdse_driver_update, cdse_hash_context *context, const uint8_t *in, size_t bytes);
OPTIONAL(int, cdse_driver_final, cdse_hash_context *context, uint8_t *out, size_t bytes);

/* The context whose message is in a core that cannot save it. */
static const cdse_hash_context *claimant;

__attribute__((noinline)) static int refuse_second_message(void) { return refuse(); }

int cdse_claim_core(const cdse_hash_context *context)
{
    if (claimant && claimant != context)
        return refuse_second_message();
    claimant = context;
    return CDSE_OK;
}

static int hash(const cdse_hash_algorithm *algorithm, const uint8_t *in, size_t in_bytes,
                uint8_t *out, size_t out_bytes)
{
    return cdse_driver_hash(algorithm, in, in_bytes, out, out_bytes);
}

static int cloned(cdse_hash_context *copy, const cdse_hash_context *original)
{
    return original == claimant ? refuse_second_message() : CDSE_OK;
}

static void release(cdse_hash_context *context)
{
    if (claimant == context)
        claimant = NULL;
}

#if SEVERAL_FAMILIES
void FAMILY(forget_context)(cdse_hash_context *context) { release(context); }
#endif

static const struct cdse_hash_methods methods = {
    .hash = hash,
    .init = cdse_driver_init,
    .update = cdse_driver_update,
    .squeeze = cdse_driver_final,
    .cloned = cloned,
    .release = release,
};
