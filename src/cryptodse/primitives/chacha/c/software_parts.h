/* The back end of parts.h in software. */
#pragma once

typedef struct {
    chacha20_input input;
    poly1305 mac;
} back_end;

#include "parts.h"

static int start(cdse_cipher_context *context, const uint8_t nonce[12])
{
    back_end *self = &message_of(context)->back;
    begin_aead(&self->input, &self->mac, context->key, nonce);
    return CDSE_OK;
}

static int authenticate(cdse_cipher_context *context, const uint8_t *in, size_t bytes)
{
    absorb(&message_of(context)->back.mac, in, bytes, 0);
    return CDSE_OK;
}

static int crypt_and_authenticate(cdse_cipher_context *context, const uint8_t *in, size_t bytes,
                                  uint8_t *out)
{
    back_end *self = &message_of(context)->back;
    crypt_and_absorb(&self->input, &self->mac, in, bytes, out, context->direction == CDSE_DECRYPT);
    return CDSE_OK;
}

static int crypt_one_block(cdse_cipher_context *context, uint8_t block[64])
{
    crypt_blocks(&message_of(context)->back.input, block, 64, block);
    return CDSE_OK;
}

static int tag_after(cdse_cipher_context *context, const message_lengths *lengths, uint8_t *tag)
{
    end_aead(&message_of(context)->back.mac, lengths, tag);
    return CDSE_OK;
}
