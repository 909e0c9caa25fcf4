/* Lends a batch's buffers to an engine, on a CPU whose data cache that engine does not see. */
#pragma once
#include "batch_methods.h"
#include "cache_upkeep.h"

#ifdef CDSE_CACHE_LINE_BYTES
_Static_assert(CDSE_CACHE_LINE_BYTES <= 64, "see message_state");

/* `mac_bytes` is a MAC's output, and otherwise 0. */
static inline size_t output_bytes(const cdse_batch *batch, const cdse_message *message,
                                  size_t mac_bytes)
{
    size_t tag_bytes = batch->direction == CDSE_ENCRYPT ? batch->key->tag_bytes : 0;
    return mac_bytes ? mac_bytes : message->bytes + tag_bytes;
}

static inline void lend_batch(const cdse_batch *batch, size_t mac_bytes)
{
    shared_buffer whole[] = {{batch, sizeof *batch, 0},
                             {batch->key, sizeof *batch->key, 0},
                             {batch->messages, batch->count * sizeof *batch->messages, 0}};
    upkeep_clean(whole, 3);
#ifndef CDSE_CACHE_CLEANS_ALL
    const cdse_keyed_algorithm *algorithm = batch->key->algorithm;
    size_t tag_bytes = batch->direction == CDSE_DECRYPT ? batch->key->tag_bytes : 0;
    for (cdse_message *each = batch->messages; each != batch->messages + batch->count; each++) {
        shared_buffer buffers[] = {
            {each->iv, algorithm->seal ? each->iv_bytes : algorithm->max_iv_bytes, 0},
            {each->aad, algorithm->seal ? each->aad_bytes : 0, 0},
            {each->in, each->bytes + tag_bytes, 0},
            {each->out, output_bytes(batch, each, mac_bytes), 1},
        };
        if (!each->status)
            upkeep_clean(buffers, 4);
    }
#endif
}

static inline void take_batch_back(const cdse_batch *batch, size_t mac_bytes, int has_answers)
{
    for (cdse_message *each = batch->messages; each != batch->messages + batch->count; each++) {
        if (each->status)
            continue;
        upkeep_invalidate(each->out, output_bytes(batch, each, mac_bytes));
        if (has_answers)
            upkeep_invalidate(state_of(each)->answer, sizeof state_of(each)->answer);
    }
}
#else
#define lend_batch(batch, mac_bytes) ((void)0)
#define take_batch_back(batch, mac_bytes, has_answers) ((void)0)
#endif
