/* Puts a user's driver behind the API. */
#include "cdse_driver.h"

static int hash(const cdse_hash_algorithm *algorithm, const uint8_t *in, size_t in_bytes,
                uint8_t *out, size_t out_bytes)
{
    return cdse_driver_hash(algorithm, in, in_bytes, out, out_bytes);
}

#include "one_shot.h"

#include "algorithms.h"
