/* The host's side of the TRNG. A DRBG runs on the host, whatever its AES is behind. */
#pragma once

static int forward_random(uint32_t request, void *out, size_t bytes)
{
    return bytes > CDSE_MAX_BYTES ? CDSE_ERROR_LENGTH : ASK(request, .out = out, bytes);
}

int cdse_trng_start(void) { return forward_random(CDSE_REQUEST_TRNG_START, NULL, 0); }

int cdse_trng_read(void *out, size_t bytes)
{
    return forward_random(CDSE_REQUEST_TRNG_READ, out, bytes);
}

int cdse_trng_raw(void *out, size_t bytes)
{
    return forward_random(CDSE_REQUEST_TRNG_RAW, out, bytes);
}

#include "cdse_trng_seed.h"
