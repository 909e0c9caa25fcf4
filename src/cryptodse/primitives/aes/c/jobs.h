/* The commands of a message, as descriptors for a queue. Part of driver.c. An algorithm's `variant`
 * is the code of the operation that encrypts its text, and the next code decrypts. */
#pragma once
#include "engine_batch.h"

#define XTS_MOST_BYTES (16 << 20)

static void describe_key(descriptor job[2], const cdse_key *key, const engine_key *copy)
{
    size_t bytes = copy->bytes;
    uint32_t code = OP_KEY.code;
    const uint8_t *secret = copy->secret;
#ifdef OP_TWEAK_KEY
    if (key->algorithm->min_bytes) {
        bytes /= 2;
        job = describe(job, code, secret, bytes, NULL, 0, 0);
        code = OP_TWEAK_KEY.code;
        secret += bytes;
    }
#endif
    describe(job, code, secret, bytes, NULL, 0, DESCRIPTOR_LAST);
}

INLINE descriptor *describe_text(descriptor *job, uint32_t code, const job_inputs *message,
                                 uint32_t flags)
{
    return describe(job, code, message->in, message->bytes, message->out, message->bytes, flags);
}

INLINE int cipher_job(descriptor *job, const job_inputs *message)
{
    const cdse_keyed_algorithm *cipher = &message->algorithm;
    uint32_t code = cipher->variant + message->decrypts;
#ifdef OP_CTR
    if (cipher->variant == OP_CTR.code)
        code = OP_CTR.code;
#endif
#ifdef OP_TWEAK
    if (cipher->min_bytes && message->bytes > XTS_MOST_BYTES)
        return CDSE_ERROR_LENGTH;
    if (cipher->min_bytes)
        job = describe(job, OP_TWEAK.code, message->iv, 16, NULL, 0, 0);
#endif
#ifdef OP_IV
    if (cipher->max_iv_bytes && !cipher->min_bytes)
        job = describe(job, OP_IV.code, message->iv, 16, NULL, 0, 0);
#endif
    describe_text(job, code, message, DESCRIPTOR_LAST);
    return CDSE_OK;
}

#ifdef OP_CMAC
INLINE int cmac_job(descriptor *job, const job_inputs *message)
{
    describe(job, OP_CMAC.code, message->in, message->bytes, message->out, 16, DESCRIPTOR_LAST);
    return CDSE_OK;
}
#endif

#ifdef OP_TAG
INLINE int end_aead_job(descriptor *job, const job_inputs *message, const uint8_t *aad,
                        size_t aad_bytes)
{
    if (aad_bytes)
        job = describe(job, OP_AAD.code, aad, aad_bytes, NULL, 0, 0);
    job = describe_text(job, message->algorithm.variant + message->decrypts, message, 0);
    if (message->decrypts) {
        uint32_t *forged = message->state->answer;
        *forged = 1;
        describe(job, OP_CHECK.code, message->in + message->bytes, message->tag_bytes, forged,
                 sizeof *forged, DESCRIPTOR_LAST);
    } else {
        describe(job, OP_TAG.code, NULL, 0, message->out + message->bytes, message->tag_bytes,
                 DESCRIPTOR_LAST);
    }
    return CDSE_OK;
}
#endif

static int is_forged(cdse_message *message) { return state_of(message)->answer[0] != 0; }

#ifdef OP_GCM_IV
INLINE int gcm_job(descriptor *job, const job_inputs *message)
{
    job = describe(job, OP_GCM_IV.code, message->iv, message->iv_bytes, NULL, 0, 0);
    return end_aead_job(job, message, message->aad, message->aad_bytes);
}
#endif

#ifdef OP_CCM_IV
_Static_assert(sizeof(ccm_header) <= sizeof((message_state *)0)->scratch, "it lies there");

INLINE int ccm_job(descriptor *job, const job_inputs *message)
{
    ccm_header *header = (ccm_header *)message->state->scratch;
    format_ccm(header, message->iv, message->iv_bytes, message->aad, message->aad_bytes,
               message->bytes, message->tag_bytes);
    size_t size = header->size, taken = header->aad_taken;
    job = describe(job, OP_CCM_IV.code, header->counter, 16, NULL, 0, 0);
    job = describe(job, OP_AAD.code, header->bytes, size, NULL, 0, 0);
    return end_aead_job(job, message, message->aad + taken, message->aad_bytes - taken);
}
#endif

static void add_jobs(cdse_batch *batch)
{
    const cdse_keyed_algorithm *algorithm = batch->key->algorithm;
    int decrypts = batch->direction == CDSE_DECRYPT;
    if (!algorithm->seal && !algorithm->mac)
        add_jobs_with(cipher_job, batch, 0, decrypts);
#ifdef OP_CMAC
    if (algorithm->mac)
        add_jobs_with(cmac_job, batch, 0, 0);
#endif
#ifdef OP_CCM_IV
    if (is_ccm(algorithm))
        add_jobs_with(ccm_job, batch, 1, decrypts);
#endif
#ifdef OP_GCM_IV
    if (algorithm->seal && !is_ccm(algorithm))
        add_jobs_with(gcm_job, batch, 1, decrypts);
#endif
}
