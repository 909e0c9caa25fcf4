/* ECB, CBC, CTR and ChaCha20 in parts. All their state is an IV, so each part becomes a whole message
 * under the IV that the part before it left. That works on any implementation. */
#pragma once
#include "keyed_methods.h"
#include "words.h"

typedef struct {
    uint8_t iv[16];    /* of the next block */
    uint8_t block[64]; /* the input so far of a block that is not whole, or else its key stream */
} __attribute__((may_alias)) chaining;

static inline chaining *chaining_of(cdse_cipher_context *context)
{
    return (chaining *)context->state;
}

static inline int is_ecb(const cdse_keyed_algorithm *cipher) { return !cipher->max_iv_bytes; }
static inline int is_ctr(const cdse_keyed_algorithm *cipher) { return cipher->multiple_bytes == 1; }
static inline int is_xts(const cdse_keyed_algorithm *cipher) { return cipher->min_bytes != 0; }
static inline int has_short_counter(const cdse_keyed_algorithm *cipher) { return cipher->iv_limits_length; }

static inline cipher_method *method_of(const cdse_keyed_algorithm *cipher, int direction)
{
    return direction == CDSE_DECRYPT ? cipher->decrypt : cipher->encrypt;
}

static void add_to_counter(uint8_t counter[16], uint32_t amount)
{
    ROLLED for (int at = 12; at >= 0; at -= 4) {
        uint32_t sum = load_big(counter + at) + amount;
        amount = sum < amount;
        store_big(counter + at, sum);
    }
}

/* Runs some whole blocks, and leaves the IV for the next. */
static int run_blocks(cdse_cipher_context *context, const uint8_t *in, size_t bytes, uint8_t *out)
{
    const cdse_keyed_algorithm *cipher = context->algorithm;
    uint8_t *iv = chaining_of(context)->iv, last_in[16];
    if (!bytes)
        return CDSE_OK;
    __builtin_memcpy(last_in, in + bytes - 16, 16); /* `out` may overwrite it */
    TRY(method_of(cipher, context->direction)(context->key, iv, in, bytes, out));
    if (has_short_counter(cipher))
        store32(iv, load32(iv) + bytes / 64);
    else if (is_ctr(cipher))
        add_to_counter(iv, bytes / 16);
    else if (!is_ecb(cipher))
        __builtin_memcpy(iv, context->direction == CDSE_DECRYPT ? last_in : out + bytes - 16, 16);
    return CDSE_OK;
}

static int update_ctr(cdse_cipher_context *context, const uint8_t *in, size_t bytes, uint8_t *out)
{
    uint8_t *stream = chaining_of(context)->block;
    size_t block_bytes = has_short_counter(context->algorithm) ? 64 : 16, within = block_bytes - 1;
    size_t used = context->text_bytes & within, head = smaller(-used & within, bytes);
    size_t whole = (bytes - head) & ~within;
    ROLLED for (size_t n = 0; n < head; n++)
        out[n] = in[n] ^ stream[used + n];
    TRY(run_blocks(context, in + head, whole, out + head));
    if (head + whole < bytes) {
        __builtin_memset(stream, 0, block_bytes);
        TRY(run_blocks(context, stream, block_bytes, stream));
        ROLLED for (size_t n = head + whole; n < bytes; n++)
            out[n] = in[n] ^ *stream++;
    }
    return CDSE_OK;
}

/* Whole words, to a higher address that may overlap. */
static void shift_up(uint8_t *to, const uint8_t *from, size_t bytes)
{
    for (; bytes; bytes -= 4)
        store32(to + bytes - 4, load32(from + bytes - 4));
}

/* ECB and CBC give a block once it is whole. */
static int update_blocks(cdse_cipher_context *context, const uint8_t *in, size_t bytes,
                         uint8_t *out)
{
    uint8_t *block = chaining_of(context)->block, first[16];
    size_t held = context->text_bytes % 16;
    if (held + bytes < 16) {
        __builtin_memcpy(block + held, in, bytes);
        return CDSE_OK;
    }
    size_t head = -held % 16, whole = (bytes - head) & ~15u, tail = bytes - head - whole;
    const uint8_t *rest = in + head;
    if (held) {
        __builtin_memcpy(first, block, 16);
        __builtin_memcpy(first + held, in, head);
    }
    if (tail)
        __builtin_memcpy(block, rest + whole, tail);
    if (held) {
        if (out == in) { /* the output runs ahead of the input, by the bytes that were held */
            shift_up(out + 16, rest, whole);
            rest = out + 16;
        }
        TRY(run_blocks(context, first, 16, out));
        out += 16;
    }
    return run_blocks(context, rest, whole, out);
}
