/* The context that Mbed TLS includes under MBEDTLS_SHA256_ALT. */
#pragma once
#include "cryptodse.h"

typedef struct mbedtls_sha256_context {
    cdse_hash_context hash;
    size_t digest_bytes;
} mbedtls_sha256_context;
