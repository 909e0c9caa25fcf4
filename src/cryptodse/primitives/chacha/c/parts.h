/* The AEAD in parts of any length, on an implementation that takes whole blocks.
 *
 * The includer defines the type `back_end` first, and the functions declared below. */
#pragma once
#include "aead.h"

typedef struct {
    back_end back;
    _Alignas(4) uint8_t stream[64]; /* the key stream of a block that is not used up */
    _Alignas(4) uint8_t held[16];   /* what Poly1305 has yet to take of a block */
    uint8_t has_text;
} __attribute__((may_alias)) message;
_Static_assert(sizeof(message) <= sizeof((cdse_cipher_context *)0)->state, "it must fit its context");

static inline message *message_of(cdse_cipher_context *context) { return (message *)context->state; }

static int start(cdse_cipher_context *, const uint8_t nonce[12]);
/* A short last block is filled with zeros. */
static int authenticate(cdse_cipher_context *, const uint8_t *in, size_t bytes);
/* `bytes` is a multiple of 64. */
static int crypt_and_authenticate(cdse_cipher_context *, const uint8_t *in, size_t bytes, uint8_t *out);
static int crypt_one_block(cdse_cipher_context *, uint8_t block[64]);
static int tag_after(cdse_cipher_context *, const message_lengths *, uint8_t *tag);

/* `before` counts the earlier bytes of the associated data, or of the text. */
static int authenticate_part(cdse_cipher_context *context, size_t before, const uint8_t *in,
                             size_t bytes)
{
    uint8_t *held = message_of(context)->held;
    size_t head = smaller(-before % 16, bytes), whole = (bytes - head) & ~(size_t)15;
    __builtin_memcpy(held + before % 16, in, head);
    if (head && (before + head) % 16 == 0)
        TRY(authenticate(context, held, 16));
    if (whole)
        TRY(authenticate(context, in + head, whole));
    __builtin_memcpy(held, in + head + whole, bytes - head - whole);
    return CDSE_OK;
}

static int authenticate_held(cdse_cipher_context *context, size_t total)
{
    return total % 16 ? authenticate(context, message_of(context)->held, total % 16) : CDSE_OK;
}

static int end_aad(cdse_cipher_context *context)
{
    if (message_of(context)->has_text)
        return CDSE_OK;
    message_of(context)->has_text = 1;
    return authenticate_held(context, context->aad_bytes);
}

/* Text within the block whose key stream is in `stream`. */
static int crypt_within_block(cdse_cipher_context *context, size_t before, const uint8_t *in,
                              size_t bytes, uint8_t *out)
{
    const uint8_t *stream = message_of(context)->stream + before % 64;
    int decrypts = context->direction == CDSE_DECRYPT;
    if (decrypts)
        TRY(authenticate_part(context, before, in, bytes));
    ROLLED for (size_t n = 0; n < bytes; n++)
        out[n] = in[n] ^ stream[n];
    return decrypts ? CDSE_OK : authenticate_part(context, before, out, bytes);
}

static int parts_init(cdse_cipher_context *context, const uint8_t *iv, size_t iv_bytes)
{
    message_of(context)->has_text = 0;
    return start(context, iv);
}

static int parts_aad(cdse_cipher_context *context, const uint8_t *in, size_t bytes)
{
    return authenticate_part(context, context->aad_bytes, in, bytes);
}

static int parts_update(cdse_cipher_context *context, const uint8_t *in, size_t bytes, uint8_t *out)
{
    size_t before = context->text_bytes, head = smaller(-before % 64, bytes);
    size_t whole = (bytes - head) & ~(size_t)63, done = head + whole;
    TRY(end_aad(context));
    if (head)
        TRY(crypt_within_block(context, before, in, head, out));
    if (whole)
        TRY(crypt_and_authenticate(context, in + head, whole, out + head));
    if (done == bytes)
        return CDSE_OK;
    __builtin_memset(message_of(context)->stream, 0, 64);
    TRY(crypt_one_block(context, message_of(context)->stream));
    return crypt_within_block(context, 0, in + done, bytes - done, out + done);
}

static int parts_tag(cdse_cipher_context *context, uint8_t *tag)
{
    TRY(end_aad(context));
    TRY(authenticate_held(context, context->text_bytes));
    return tag_after(context, &(message_lengths){context->aad_bytes, context->text_bytes}, tag);
}

static const struct cdse_aead_methods aead_methods = {parts_init, parts_aad, parts_update, parts_tag};
