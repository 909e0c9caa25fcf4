/* The contexts that Mbed TLS includes under MBEDTLS_AES_ALT. */
#pragma once
#include "cryptodse.h"

/* Mbed TLS sets a key before it tells the mode, so the handle is loaded at the first use. */
typedef struct mbedtls_aes_context {
    cdse_key key;
    const cdse_keyed_algorithm *loaded; /* NULL until then */
    uint8_t secret[32];
    uint8_t secret_bytes, has_key;
} mbedtls_aes_context;

typedef struct mbedtls_aes_xts_context {
    cdse_key key;
    uint8_t has_key;
} mbedtls_aes_xts_context;
