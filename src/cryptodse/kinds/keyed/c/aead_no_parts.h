/* The methods of an AEAD whose core takes a message's commands only in the usual order. */
#pragma once
#include "aead_methods.h"
#include "refusal.h"

static int refuse_aead_in_parts(cdse_cipher_context *context, const uint8_t *iv, size_t iv_bytes)
{
    return refuse();
}

static const struct cdse_aead_methods aead_methods = {.init = refuse_aead_in_parts};
