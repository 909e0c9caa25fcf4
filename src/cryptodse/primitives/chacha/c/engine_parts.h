/* The back end of parts.h on the core.
 *
 * The context has the counter and Poly1305's sum after each call, so any other call may take the
 * core. Poly1305's key stays in the core, which derives it again from the nonce. */
#pragma once
#include "engine_message.h"

typedef struct {
    struct {
        uint32_t counter;
        uint8_t nonce[12];
    } iv;
    uint32_t sum[5];
} back_end;

#include "parts.h"

static int start(cdse_cipher_context *context, const uint8_t nonce[12])
{
    back_end *self = &message_of(context)->back;
    *self = (back_end){.iv.counter = 1};
    __builtin_memcpy(self->iv.nonce, nonce, 12);
    TRY(claim_core(context));
    return send(OP_NONCE, nonce, 12);
}

static int take_core(cdse_cipher_context *context)
{
    back_end *self = &message_of(context)->back;
    if (has_core(context))
        return CDSE_OK;
    TRY(claim_core(context));
    TRY(send(OP_NONCE, self->iv.nonce, 12));
    TRY(send(OP_RESTORE, self->sum, sizeof self->sum));
    return send(OP_IV, &self->iv, sizeof self->iv);
}

static int save_sum(cdse_cipher_context *context)
{
    back_end *self = &message_of(context)->back;
    return command(OP_SAVE.code, NULL, 0, self->sum, sizeof self->sum);
}

static int authenticate(cdse_cipher_context *context, const uint8_t *in, size_t bytes)
{
    TRY(take_core(context));
    TRY(send(OP_AAD, in, bytes));
    return save_sum(context);
}

static int crypt(cdse_cipher_context *context, engine_op op, const uint8_t *in, size_t bytes,
                 uint8_t *out)
{
    TRY(take_core(context));
    message_of(context)->back.iv.counter += bytes / 64;
    return text(op.code, in, bytes, out);
}

static int crypt_and_authenticate(cdse_cipher_context *context, const uint8_t *in, size_t bytes,
                                  uint8_t *out)
{
    TRY(crypt(context, context->direction == CDSE_DECRYPT ? OP_DECRYPT : OP_ENCRYPT, in, bytes, out));
    return save_sum(context);
}

static int crypt_one_block(cdse_cipher_context *context, uint8_t block[64])
{
    return crypt(context, OP_CRYPT, block, 64, block);
}

static int tag_after(cdse_cipher_context *context, const message_lengths *lengths, uint8_t *tag)
{
    TRY(take_core(context));
    resident_key = context->key;
    return command(OP_TAG.code, lengths, sizeof *lengths, tag, 16);
}
