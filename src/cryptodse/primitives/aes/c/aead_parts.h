/* GCM and CCM in parts of any length, on a back end that sees only whole blocks.
 *
 * Both modes XOR the text with a key stream, and feed an authenticator (GHASH, or a CBC-MAC) with
 * the associated data and then the text, each padded with zeros to whole blocks. This file keeps
 * the block in which a part has ended: its key stream, and its bytes for the authenticator.
 *
 * The includer defines the type `back_end` first, and the functions declared here afterwards. */
#pragma once
#include "aead_methods.h"
#include "ccm_header.h"

typedef struct {
    uint8_t stream[16];
    uint8_t block[16];
    size_t held; /* bytes in `block` */
    back_end back;
} __attribute__((may_alias)) aead_state;

_Static_assert(sizeof(aead_state) <= sizeof(((cdse_cipher_context *)0)->state), "context too small");

static int start_gcm(cdse_cipher_context *, const uint8_t *iv, size_t iv_bytes);
static int start_ccm(cdse_cipher_context *, const uint8_t first_counter[16]);
/* These two take one or more whole blocks. */
static int authenticate(cdse_cipher_context *, const uint8_t *in, size_t bytes);
static int crypt_and_authenticate(cdse_cipher_context *, const uint8_t *in, size_t bytes,
                                  uint8_t *out);
static int next_key_stream(cdse_cipher_context *, uint8_t stream[16]);
static int whole_tag(cdse_cipher_context *, uint32_t tag[4]);

INLINE aead_state *parts_of(cdse_cipher_context *context) { return (aead_state *)context->state; }
INLINE back_end *back_end_of(cdse_cipher_context *context) { return &parts_of(context)->back; }
INLINE int runs_ccm(const cdse_cipher_context *context)
{
    return HOLDS_CCM && (!HOLDS_GCM || is_ccm(context->algorithm));
}

/* GCM authenticates the ciphertext, and CCM the plaintext. */
INLINE int authenticates_input(const cdse_cipher_context *context)
{
    return context->direction == (runs_ccm(context) ? CDSE_ENCRYPT : CDSE_DECRYPT);
}

/* Gives the authenticator what is held, with its padding. */
static int end_block(cdse_cipher_context *context)
{
    aead_state *self = parts_of(context);
    if (!self->held)
        return CDSE_OK;
    self->held = 0;
    TRY(authenticate(context, self->block, 16));
    __builtin_memset(self->block, 0, 16);
    return CDSE_OK;
}

static int parts_aad(cdse_cipher_context *context, const uint8_t *in, size_t bytes)
{
    aead_state *self = parts_of(context);
    if (self->held) {
        size_t count = smaller(16 - self->held, bytes);
        __builtin_memcpy(self->block + self->held, in, count);
        self->held += count;
        if (self->held < 16)
            return CDSE_OK;
        TRY(end_block(context));
        in += count;
        bytes -= count;
    }
    size_t whole = bytes & ~15u;
    if (whole)
        TRY(authenticate(context, in, whole));
    self->held = bytes - whole;
    __builtin_memcpy(self->block, in + whole, self->held);
    return CDSE_OK;
}

static int parts_init(cdse_cipher_context *context, const uint8_t *iv, size_t iv_bytes)
{
    aead_state *self = parts_of(context);
    self->held = 0;
    __builtin_memset(self->block, 0, 16);
    if (!runs_ccm(context))
        return start_gcm(context, iv, iv_bytes);
    /* The header's first bytes of associated data are still to come, so zeros stand in. */
    ccm_header header;
    format_ccm(&header, iv, iv_bytes, self->block, context->aad_limit, context->text_limit,
               context->key->tag_bytes);
    TRY(start_ccm(context, header.counter));
    return parts_aad(context, header.bytes, header.size - header.aad_taken);
}

/* Text within the block whose key stream is in `stream`. */
static void crypt_bytes(cdse_cipher_context *context, const uint8_t *in, size_t bytes, uint8_t *out)
{
    aead_state *self = parts_of(context);
    uint8_t *kept = self->block + self->held;
    const uint8_t *stream = self->stream + self->held;
    uint32_t mask = authenticates_input(context) ? 0 : ~0u; /* of the stream, in what is kept */
    size_t n = 0;
    ROLLED for (; n + 4 <= bytes; n += 4) {
        uint32_t text = load32(in + n), key_stream = load32(stream + n);
        store32(kept + n, text ^ (key_stream & mask));
        store32(out + n, text ^ key_stream);
    }
    ROLLED for (; n < bytes; n++) {
        uint8_t text = in[n], key_stream = stream[n];
        kept[n] = text ^ (key_stream & mask);
        out[n] = text ^ key_stream;
    }
    self->held += bytes;
}

static int parts_update(cdse_cipher_context *context, const uint8_t *in, size_t bytes, uint8_t *out)
{
    aead_state *self = parts_of(context);
    if (!context->text_bytes) /* the associated data ends here */
        TRY(end_block(context));
    if (self->held) {
        size_t count = smaller(16 - self->held, bytes);
        crypt_bytes(context, in, count, out);
        if (self->held < 16)
            return CDSE_OK;
        TRY(end_block(context));
        in += count;
        out += count;
        bytes -= count;
    }
    size_t whole = bytes & ~15u;
    if (whole)
        TRY(crypt_and_authenticate(context, in, whole, out));
    if (whole < bytes) {
        TRY(next_key_stream(context, self->stream));
        crypt_bytes(context, in + whole, bytes - whole, out + whole);
    }
    return CDSE_OK;
}

static int parts_tag(cdse_cipher_context *context, uint8_t *out)
{
    uint32_t tag[4];
    TRY(end_block(context));
    TRY(whole_tag(context, tag));
    __builtin_memcpy(out, tag, context->key->tag_bytes);
    return CDSE_OK;
}

static const struct cdse_aead_methods aead_methods = {
    .init = parts_init, .aad = parts_aad, .update = parts_update, .tag = parts_tag};
