/* Batches on an engine with a queue. Each message's job lies in its own state. */
#pragma once
#include "batch_upkeep.h"
#include "keyed_commands.h"

/* All that a job is made from. These are copies, which can stay in registers. */
typedef struct {
    cdse_keyed_algorithm algorithm;
    size_t tag_bytes;
    int decrypts;
    const uint8_t *iv, *aad, *in;
    uint8_t *out;
    size_t iv_bytes, aad_bytes, bytes;
    message_state *state;
} job_inputs;

/* Writes a message's job, whose last descriptor must say so. It may refuse the message instead. */
typedef int job_writer(descriptor *job, const job_inputs *message);

/* The includer's. `add_jobs` calls `add_jobs_with`, with the writer for the batch's algorithm. */
static void add_jobs(cdse_batch *batch);
static void describe_key(descriptor job[2], const cdse_key *key, const engine_key *copy);
/* For an AEAD's message that was opened, from its `answer`. */
static int is_forged(cdse_message *message);

#define STRIDE sizeof(cdse_message)
#define MAC_BYTES(batch) ((batch)->key->algorithm->mac ? 16 : 0)

INLINE descriptor *job_of(cdse_message *message) { return (descriptor *)state_of(message)->job; }

INLINE void add_jobs_with(job_writer *write_job, cdse_batch *batch, int is_aead, int decrypts)
{
    job_inputs inputs = {*batch->key->algorithm, batch->key->tag_bytes, .decrypts = decrypts};
    cdse_message *end = batch->messages + batch->count;
    for (cdse_message *each = batch->messages; each != end; each++) {
        inputs.iv = each->iv, inputs.iv_bytes = each->iv_bytes;
        inputs.aad = each->aad, inputs.aad_bytes = each->aad_bytes;
        inputs.in = each->in, inputs.bytes = each->bytes;
        inputs.out = each->out, inputs.state = state_of(each);
        int fits = is_aead ? allows_aead(&inputs.algorithm, inputs.iv_bytes, inputs.aad_bytes,
                                         inputs.bytes)
                           : allows(&inputs.algorithm, inputs.bytes);
        int status = each->status = fits ? write_job(job_of(each), &inputs) : CDSE_ERROR_LENGTH;
        if (__builtin_expect(status, 0)) {
            batch->status = status;
            job_of(each)->out_bytes = DESCRIPTOR_EMPTY | DESCRIPTOR_LAST;
        }
#ifndef CDSE_CACHE_LINE_BYTES /* the engine works while the later jobs are written */
        queue_add(1, 0, STRIDE);
#endif
    }
}

static int submit_batch(cdse_batch *batch)
{
    const cdse_key *key = batch->key;
    if (queue_outcome)
        (void)checked(queue_finish());
    TRY(use_key(key));
    descriptor *setup = (descriptor *)batch->state;
    describe_key(setup, key, (const engine_key *)key->state);
    queue_outcome = &batch->outcome;
    queue_open(job_of(batch->messages), STRIDE, setup);
    add_jobs(batch);
#ifdef CDSE_CACHE_LINE_BYTES
    lend_batch(batch, MAC_BYTES(batch));
    queue_add(batch->count, 1, STRIDE);
#else
    queue_add(0, 1, STRIDE);
#endif
    return CDSE_OK;
}

static int batch_is_done(const cdse_batch *batch)
{
    return queue_outcome != &batch->outcome || !(queue_status() & QUEUE_BUSY);
}

static void wait_for_batch(cdse_batch *batch)
{
    if (queue_outcome == &batch->outcome) /* or a later call has waited for it */
        (void)checked(queue_finish());
    int opens = batch->direction == CDSE_DECRYPT && batch->key->algorithm->open;
    take_batch_back(batch, MAC_BYTES(batch), opens);
    if (!opens && !batch->outcome)
        return;
    int outcome = batch->outcome;
    for (cdse_message *each = batch->messages, *end = each + batch->count; each != end; each++) {
        if (__builtin_expect(!each->status && ((opens && is_forged(each)) || outcome), 0))
            fail_message(batch, each, outcome ? outcome : CDSE_ERROR_TAG);
    }
}

const struct cdse_batch_methods *FAMILY(batch_methods_of)(const cdse_keyed_algorithm *algorithm)
{
    static const struct cdse_batch_methods methods = {submit_batch, batch_is_done, wait_for_batch};
    return algorithm->wipe == wipe ? &methods : NULL;
}
