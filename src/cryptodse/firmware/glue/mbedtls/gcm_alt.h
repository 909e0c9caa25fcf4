/* The context that Mbed TLS includes under MBEDTLS_GCM_ALT. */
#pragma once
#include "cryptodse.h"

typedef struct mbedtls_gcm_context {
    cdse_key key;
    cdse_cipher_context message;
    uint8_t has_key, has_message;
} mbedtls_gcm_context;
