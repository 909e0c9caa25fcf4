/* The driver of a user's hash core. An algorithm's `variant` is the code of its operation. */
#include "engine.h"
#include "hash_methods.h"

static int hash(const cdse_hash_algorithm *algorithm, const uint8_t *in, size_t in_bytes,
                uint8_t *out, size_t out_bytes)
{
    return engine_run((engine_op){.code = algorithm->variant}, 1, in, in_bytes, out, out_bytes);
}

#include "hash_one_shot.h"

#include "algorithms.h"
