/* GCM and CCM in parts, on a core that has no command to save or restore a message.
 *
 * The context holds the whole message between calls, so any other call may take the core. Two
 * things have to get in and out of it.
 *
 * The *sum* is the authenticator's state. The tag command gives it, XORed with a mask that the
 * same command gives for an empty message. It cannot be written, but the authenticator XORs each
 * block into it, so a sum can ride in on a later block, and the core's own sum can be cancelled
 * in the same way. For CCM that is the next block. For GCM it is the one after, because the tag
 * command multiplies once more, for the lengths. So the latest blocks wait in a *queue*, which
 * always stands for the whole message so far: the sum of the earlier blocks is XORed into it.
 * The core knows only the lengths of its last commands, so those are made zero, and the true
 * lengths are added to GCM's tag here.
 *
 * The *counter* stays in the core for as long as nothing else uses it. After that, CCM sets it
 * again. GCM can only set it through an IV: see resume_gcm. */
#pragma once
#include "engine_message.h"
#include "ghash_field.h"

#define QUEUE_BYTES 128
#define HELD_BACK 32       /* the two blocks that a sum may have to ride in on */
#define MOST_SKIPPED 256   /* blocks; see resume_gcm */
#define COUNT_OF_ONE (1u << 24) /* a counter block's last word after a 12-byte IV */
#define EACH_WORD(n) UNROLLED for (int n = 0; n < 4; n++)

typedef struct {
    uint32_t first[4];     /* the counter block that masks the tag */
    uint32_t blocks;       /* of key stream, so far */
    uint32_t tag_mask[4];  /* `first`, encrypted */
    uint32_t core_mask[4]; /* the core's mask, which is another after it has resumed */
    uint32_t core_sum[4];
    uint8_t knows_core_sum, has_inverse;
    uint16_t queued; /* bytes */
    uint32_t queue[QUEUE_BYTES / 4];
    uint32_t unit[4];  /* H x^60 */
    ghash_key inverse; /* 1 / H */
} back_end;

#include "aead_parts.h"

/* The commands of whichever modes the core holds. */
#if HOLDS_GCM
#define GCM_CODE(name) OP_GCM_##name.code
#else
#define GCM_CODE(name) 0
#endif
#if HOLDS_CCM
#define CCM_CODE(name) OP_CCM_##name.code
#else
#define CCM_CODE(name) 0
#endif
#define CODE(context, name) (runs_ccm(context) ? CCM_CODE(name) : GCM_CODE(name))

INLINE void xor_into(uint32_t *target, const uint32_t *source)
{
    EACH_WORD(n) target[n] ^= source[n];
}

static int read_core_sum(back_end *self)
{
    TRY(command(OP_TAG.code, NULL, 0, self->core_sum, 16));
    xor_into(self->core_sum, self->core_mask);
    self->knows_core_sum = 1;
    return CDSE_OK;
}

/* Begins a message in the core, and learns its mask. */
static int send_iv(cdse_cipher_context *context, const void *iv, size_t iv_bytes)
{
    back_end *self = back_end_of(context);
    TRY(claim_core(context));
    TRY(command(CODE(context, IV), iv, iv_bytes, NULL, 0));
    EACH_WORD(n) self->core_sum[n] = 0;
    self->knows_core_sum = 1;
    return command(OP_TAG.code, NULL, 0, self->core_mask, 16);
}

/* A short way into a message with a 12-byte IV, the core runs up to the count again. Otherwise it
 * gets the 16-byte IV that it will hash to the counter block J: ((J / H) + lengths) / H. */
static int resume_gcm(cdse_cipher_context *context, uint32_t counter[4])
{
    back_end *self = back_end_of(context);
    if (self->first[3] == COUNT_OF_ONE && self->blocks <= MOST_SKIPPED) {
        uint32_t scratch[64];
        TRY(send_iv(context, self->first, 12));
        for (size_t left = 16 * self->blocks, count; left; left -= count) {
            count = smaller(left, sizeof scratch);
            self->knows_core_sum = 0;
            TRY(text(GCM_CODE(ENCRYPT), scratch, count, scratch));
        }
        return CDSE_OK;
    }
    if (!(self->unit[0] | self->unit[1] | self->unit[2] | self->unit[3]))
        return CDSE_ERROR_ENGINE; /* H is 0, which only a broken cipher gives */
    if (!self->has_inverse)
        invert_h(&self->inverse, self->unit);
    self->has_inverse = 1;
    EACH_WORD(n) counter[n] = swap_bytes(counter[n]);
    multiply(&self->inverse, counter);
    counter[3] ^= 128;
    multiply(&self->inverse, counter);
    EACH_WORD(n) counter[n] = swap_bytes(counter[n]);
    return send_iv(context, counter, 16);
}

static int resume(cdse_cipher_context *context)
{
    back_end *self = back_end_of(context);
    uint32_t counter[4];
    EACH_WORD(n) counter[n] = self->first[n];
    counter[3] = swap_bytes(swap_bytes(counter[3]) + self->blocks);
    return runs_ccm(context) ? send_iv(context, counter, 16) : resume_gcm(context, counter);
}

INLINE int take_core(cdse_cipher_context *context)
{
    return has_core(context) ? CDSE_OK : resume(context);
}

/* Makes the core's sum that of the queue's first bytes, and empties the queue. */
static int send_queue(cdse_cipher_context *context, size_t bytes)
{
    back_end *self = back_end_of(context);
    TRY(take_core(context));
    if (!self->knows_core_sum)
        TRY(read_core_sum(self));
    xor_into(self->queue, self->core_sum);
    self->queued = 0;
    self->knows_core_sum = 0;
    return send(OP_AAD, self->queue, bytes);
}

/* The sum of what the core has had since send_queue, in `core_sum`. */
static int read_sum(cdse_cipher_context *context)
{
    if (!runs_ccm(context)) { /* empty commands make both lengths zero */
        TRY(send(OP_AAD, NULL, 0));
        TRY(command(GCM_CODE(ENCRYPT), NULL, 0, NULL, 0));
    }
    return read_core_sum(back_end_of(context));
}

/* The queue holds the two blocks that follow those whose sum this is. */
INLINE void add_sum_to_queue(cdse_cipher_context *context, const uint32_t sum[4])
{
    xor_into(back_end_of(context)->queue + (runs_ccm(context) ? 0 : 4), sum);
}

static void enqueue(back_end *self, const uint8_t *in, size_t bytes)
{
    uint32_t *to = self->queue + self->queued / 4;
    self->queued += bytes;
    ROLLED for (; bytes; bytes -= 16, in += 16, to += 4)
        EACH_WORD(n) to[n] = load32(in + 4 * n);
}

/* Always leaves room in the queue for one more block. */
static int authenticate(cdse_cipher_context *context, const uint8_t *in, size_t bytes)
{
    back_end *self = back_end_of(context);
    const uint8_t *last_two;
    if (self->queued + bytes > QUEUE_BYTES) {
        last_two = in + bytes - HELD_BACK;
        TRY(send_queue(context, self->queued));
        TRY(send(OP_AAD, in, bytes - HELD_BACK));
    } else {
        enqueue(self, in, bytes);
        if (self->queued < QUEUE_BYTES)
            return CDSE_OK;
        last_two = (const uint8_t *)self->queue + QUEUE_BYTES - HELD_BACK;
        TRY(send_queue(context, QUEUE_BYTES - HELD_BACK));
    }
    TRY(read_sum(context));
    enqueue(self, last_two, HELD_BACK);
    add_sum_to_queue(context, self->core_sum);
    return CDSE_OK;
}

/* The core also authenticates the text. That is of use only straight after send_queue. */
static int crypt(cdse_cipher_context *context, const uint8_t *in, size_t bytes, uint8_t *out)
{
    back_end *self = back_end_of(context);
    TRY(take_core(context));
    self->blocks += bytes / 16;
    self->knows_core_sum = 0;
    int decrypts = context->direction == CDSE_DECRYPT;
    return text(decrypts ? CODE(context, DECRYPT) : CODE(context, ENCRYPT), in, bytes, out);
}

static int crypt_and_queue(cdse_cipher_context *context, const uint8_t *in, size_t bytes,
                           uint8_t *out)
{
    if (authenticates_input(context)) {
        TRY(authenticate(context, in, bytes));
        return crypt(context, in, bytes, out);
    }
    TRY(crypt(context, in, bytes, out));
    return authenticate(context, out, bytes);
}

/* All but the last two blocks of a long part pass through the core just once. */
static int crypt_and_authenticate(cdse_cipher_context *context, const uint8_t *in, size_t bytes,
                                  uint8_t *out)
{
    back_end *self = back_end_of(context);
    if (self->queued + bytes < QUEUE_BYTES || bytes <= HELD_BACK)
        return crypt_and_queue(context, in, bytes, out);
    size_t most = bytes - HELD_BACK;
    uint32_t sum[4];
    TRY(send_queue(context, self->queued));
    TRY(crypt(context, in, most, out));
    TRY(read_sum(context));
    EACH_WORD(n) sum[n] = self->core_sum[n];
    TRY(crypt_and_queue(context, in + most, HELD_BACK, out + most));
    add_sum_to_queue(context, sum);
    return CDSE_OK;
}

static int next_key_stream(cdse_cipher_context *context, uint8_t stream[16])
{
    __builtin_memset(stream, 0, 16);
    return crypt(context, stream, 16, stream);
}

/* The sum of the whole message, for GCM with these lengths. */
static int final_sum(cdse_cipher_context *context, uint32_t aad_bytes, uint32_t text_bytes,
                     uint32_t sum[4])
{
    back_end *self = back_end_of(context);
    uint32_t lengths[4] = {0};
    TRY(send_queue(context, self->queued));
    TRY(read_sum(context));
    if (!runs_ccm(context))
        lengths_times_h(lengths, self->unit, aad_bytes, text_bytes);
    EACH_WORD(n) sum[n] = self->core_sum[n] ^ swap_bytes(lengths[n]);
    return CDSE_OK;
}

static int whole_tag(cdse_cipher_context *context, uint32_t tag[4])
{
    back_end *self = back_end_of(context);
    if (!has_core(context)) /* the counter no longer matters, so any IV will do */
        TRY(send_iv(context, self->first, runs_ccm(context) ? 16 : 12));
    TRY(final_sum(context, context->aad_bytes, context->text_bytes, tag));
    xor_into(tag, self->tag_mask);
    resident_key = context->key;
    return CDSE_OK;
}

static int start(cdse_cipher_context *context, const uint8_t *iv, size_t iv_bytes)
{
    back_end *self = back_end_of(context);
    self->blocks = self->queued = self->has_inverse = 0;
    TRY(send_iv(context, iv, iv_bytes));
    EACH_WORD(n) self->tag_mask[n] = self->core_mask[n];
    return CDSE_OK;
}

static int start_ccm(cdse_cipher_context *context, const uint8_t first_counter[16])
{
    __builtin_memcpy(back_end_of(context)->first, first_counter, 16);
    return start(context, first_counter, 16);
}

/* A block of zeros at the start changes no GHASH, and keeps the queue from being empty. */
INLINE void queue_zeros(back_end *self)
{
    EACH_WORD(n) self->queue[n] = 0;
    self->queued = 16;
}

static int start_gcm(cdse_cipher_context *context, const uint8_t *iv, size_t iv_bytes)
{
    back_end *self = back_end_of(context);
    TRY(start(context, iv, iv_bytes));
    queue_zeros(self);
    /* With one zero byte of associated data, the sum is just H times the lengths. */
    TRY(send(OP_AAD, self->queue, 1));
    TRY(read_core_sum(self));
    EACH_WORD(n) self->unit[n] = swap_bytes(self->core_sum[n]);
    if (iv_bytes == 12) {
        __builtin_memcpy(self->first, iv, 12);
        self->first[3] = COUNT_OF_ONE;
        return CDSE_OK;
    }
    /* The core does not tell what it hashed the IV to, so that is hashed once more. */
    TRY(parts_aad(context, iv, iv_bytes));
    TRY(end_block(context));
    TRY(final_sum(context, 0, iv_bytes, self->first));
    queue_zeros(self);
    return CDSE_OK;
}
