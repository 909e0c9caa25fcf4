/* The generator for programs: one DRBG, which the TRNG seeds. */
#include "erase.h"
#include "try.h"
#include "words.h"

/* A design may lack either. */
extern const cdse_keyed_algorithm cdse_aes_256_ctr __attribute__((weak));
int cdse_trng_read(void *out, size_t bytes) __attribute__((weak));
/* How much of the TRNG's output holds 384 bits of entropy, if its source is as good as assumed. */
extern const size_t cdse_trng_seed_bytes __attribute__((weak));

#ifndef CDSE_RESEED_REQUESTS
#define CDSE_RESEED_REQUESTS 256
#endif

static cdse_drbg drbg;

static int seed(void)
{
    uint32_t entropy[cdse_trng_seed_bytes / 4];
    int status = cdse_trng_read(entropy, sizeof entropy);
    if (!status && drbg.requests)
        status = cdse_drbg_reseed(&drbg, entropy, sizeof entropy, NULL, 0);
    else if (!status)
        status = cdse_drbg_instantiate(&drbg, &cdse_aes_256_ctr, entropy, sizeof entropy, NULL, 0);
    erase(entropy, sizeof entropy);
    return status;
}

static int fill(uint8_t *out, size_t bytes)
{
    if (!cdse_trng_read || !&cdse_aes_256_ctr)
        return CDSE_ERROR_STATE;
    for (size_t done = 0; done < bytes; done += CDSE_DRBG_MAX_BYTES) {
        if (!drbg.requests || drbg.requests > CDSE_RESEED_REQUESTS)
            TRY(seed());
        size_t part = smaller(bytes - done, CDSE_DRBG_MAX_BYTES);
        TRY(cdse_drbg_generate(&drbg, out + done, part, NULL, 0));
    }
    return CDSE_OK;
}

int cdse_random_bytes(void *out, size_t bytes)
{
    if (bytes > CDSE_MAX_BYTES)
        return CDSE_ERROR_LENGTH;
    int status = fill(out, bytes);
    if (status)
        erase(out, bytes);
    return status;
}
