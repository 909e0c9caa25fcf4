/* Names that start with move_ or await_ tell the report where the cycles go. */
#include <string.h>

#include "cdse_driver.h"
#include "words.h"

enum { BLOCK = 0, CHAIN = 16, CONTROL = 24 };

static void move_block(const uint8_t *block)
{
    for (int n = 0; n < 16; n++)
        CDSE_REGISTERS[BLOCK + n] = load_big(block + 4 * n);
}

static void await_core(void)
{
    CDSE_FENCE(); /* or the first read may pass the write that starts the core */
    while (CDSE_REGISTERS[CONTROL]) {
    }
    CDSE_FENCE();
}

static void compress(const uint8_t *block)
{
    move_block(block);
    CDSE_REGISTERS[CONTROL] = 0;
    await_core();
}

/* Pads a message of `length` bytes, which ends with the part of a block at `rest`. */
INLINE void finish(const uint8_t *rest, uint64_t length, uint8_t *digest)
{
    uint8_t tail[128] = {0};
    size_t held = length % 64, end = held < 56 ? 64 : 128;
    memcpy(tail, rest, held);
    tail[held] = 0x80;
    if (length >> 29)
        store_big(tail + end - 8, length >> 29);
    store_big(tail + end - 4, length << 3);
    for (size_t at = 0; at < end; at += 64)
        compress(tail + at);
    for (int n = 0; n < 8; n++)
        store_big(digest + 4 * n, CDSE_REGISTERS[CHAIN + n]);
    CDSE_FENCE(); /* or the write that begins the next message may pass these reads */
}

/* The core's chaining value cannot be written, so a message keeps the core until it ends. */
INLINE int begin_message(const cdse_hash_context *context)
{
    TRY(cdse_claim_core(context));
    CDSE_REGISTERS[CONTROL] = 1;
    return CDSE_OK;
}

int cdse_driver_hash(const cdse_hash_algorithm *algorithm, const uint8_t *in, size_t in_bytes,
                     uint8_t *out, size_t out_bytes)
{
    TRY(begin_message(NULL));
    for (size_t left = in_bytes; left >= 64; left -= 64, in += 64)
        compress(in);
    finish(in, in_bytes, out);
    return CDSE_OK;
}

/* The rest is optional: a message in parts. It needs the core only from its first whole block. */
typedef struct {
    uint64_t length;
    uint8_t block[64];
} __attribute__((may_alias)) message;

void cdse_driver_init(cdse_hash_context *context) { ((message *)context->state)->length = 0; }

int cdse_driver_update(cdse_hash_context *context, const uint8_t *in, size_t bytes)
{
    message *self = (message *)context->state;
    if (self->length < 64 && self->length + bytes >= 64)
        TRY(begin_message(context));
    while (bytes) {
        size_t held = self->length % 64, count = smaller(64 - held, bytes);
        const uint8_t *block = in;
        if (count < 64) {
            memcpy(self->block + held, in, count);
            block = self->block;
        }
        if (held + count == 64)
            compress(block);
        self->length += count;
        in += count;
        bytes -= count;
    }
    return CDSE_OK;
}

int cdse_driver_final(cdse_hash_context *context, uint8_t *out, size_t bytes)
{
    message *self = (message *)context->state;
    if (self->length < 64)
        TRY(begin_message(context));
    finish(self->block, self->length, out);
    return CDSE_OK;
}
