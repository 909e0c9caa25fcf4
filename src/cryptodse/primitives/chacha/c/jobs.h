/* The commands of a message, as descriptors for a queue. Part of driver.c. */
#pragma once
#include "engine_batch.h"

static void describe_key(descriptor job[2], const cdse_key *key, const engine_key *copy)
{
    describe(job, key_operation(key).code, copy->secret, 32, NULL, 0, DESCRIPTOR_LAST);
}

#if HOLDS_CHACHA20
INLINE int chacha20_job(descriptor *job, const job_inputs *message)
{
    size_t bytes = message->bytes;
    if (bytes > bytes_left_in_counter(message->iv))
        return CDSE_ERROR_LENGTH;
    job = describe(job, OP_IV.code, message->iv, 16, NULL, 0, 0);
    describe(job, OP_CRYPT.code, message->in, bytes, message->out, bytes, DESCRIPTOR_LAST);
    return CDSE_OK;
}
#endif

#if HOLDS_POLY1305
INLINE int poly1305_job(descriptor *job, const job_inputs *message)
{
    describe(job, OP_MAC.code, message->in, message->bytes, message->out, 16, DESCRIPTOR_LAST);
    return CDSE_OK;
}
#endif

#if HOLDS_CHACHA20_POLY1305
INLINE int aead_job(descriptor *job, const job_inputs *message)
{
    size_t bytes = message->bytes;
    message_lengths *lengths = (message_lengths *)message->state->scratch;
    *lengths = (message_lengths){message->aad_bytes, bytes};
    engine_op text = OP_ENCRYPT;
    void *tag = message->out + bytes;
    if (message->decrypts) { /* the answer begins as a wrong tag, in case none ever arrives */
        message->state->answer[0] = ~load32(message->in + bytes);
        text = OP_DECRYPT;
        tag = message->state->answer;
    }
    job = describe(job, OP_NONCE.code, message->iv, 12, NULL, 0, 0);
    if (message->aad_bytes)
        job = describe(job, OP_AAD.code, message->aad, message->aad_bytes, NULL, 0, 0);
    job = describe(job, text.code, message->in, bytes, message->out, bytes, 0);
    describe(job, OP_TAG.code, lengths, sizeof *lengths, tag, 16, DESCRIPTOR_LAST);
    return CDSE_OK;
}
#endif

static int is_forged(cdse_message *message)
{
    uint32_t *right = state_of(message)->answer, differs = 0;
    const uint8_t *given = (const uint8_t *)message->in + message->bytes;
    UNROLLED for (int n = 0; n < 4; n++) {
        differs |= right[n] ^ load32(given + 4 * n);
        right[n] = 0; /* or it would be there for a forger to send next */
    }
    return differs != 0;
}

static void add_jobs(cdse_batch *batch)
{
    const cdse_keyed_algorithm *algorithm = batch->key->algorithm;
#if HOLDS_CHACHA20_POLY1305
    if (algorithm->seal)
        add_jobs_with(aead_job, batch, 1, batch->direction == CDSE_DECRYPT);
#endif
#if HOLDS_POLY1305
    if (algorithm->mac)
        add_jobs_with(poly1305_job, batch, 0, 0);
#endif
#if HOLDS_CHACHA20
    if (algorithm->encrypt)
        add_jobs_with(chacha20_job, batch, 0, 0);
#endif
}
