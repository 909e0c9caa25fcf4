/* The host's side of a batch: one request, whose reply it does not wait for. */
#pragma once
#include "batch_upkeep.h"

_Static_assert(sizeof(cdse_descriptor) <= sizeof((cdse_batch *)0)->state, "it lies there");

static inline size_t mac_bytes_of(const cdse_batch *batch)
{
    static const uint16_t mac_bytes[] = MAC_BYTES;
    return mac_bytes[batch->key->algorithm->variant];
}

static int submit_batch(cdse_batch *batch)
{
    finish_posted();
    for (cdse_message *each = batch->messages; each != batch->messages + batch->count; each++) {
        if ((each->status = check_message(batch->key->algorithm, each)))
            batch->status = each->status;
    }
    cdse_descriptor asked = {CDSE_REQUEST_BATCH, batch->direction, .name = batch->key,
                             batch->messages, batch->count};
    __builtin_memcpy(batch->state, &asked, sizeof asked);
    lend_batch(batch, mac_bytes_of(batch));
    post((const cdse_descriptor *)batch->state, &batch->outcome);
    return CDSE_OK;
}

static int batch_is_done(const cdse_batch *batch)
{
    return posted_reply != &batch->outcome || !REG_PENDING;
}

static void wait_for_batch(cdse_batch *batch)
{
    if (posted_reply == &batch->outcome) /* or a later call has waited for it */
        finish_posted();
    take_batch_back(batch, mac_bytes_of(batch), 1);
    for (cdse_message *each = batch->messages; each != batch->messages + batch->count; each++) {
        if (each->status)
            continue;
        if (batch->outcome)
            fail_message(batch, each, batch->outcome);
        else if ((each->status = state_of(each)->answer[0]))
            batch->status = each->status;
    }
}

const struct cdse_batch_methods *FAMILY(batch_methods_of)(const cdse_keyed_algorithm *algorithm)
{
    static const struct cdse_batch_methods methods = {submit_batch, batch_is_done, wait_for_batch};
    return algorithm->wipe == forward_wipe ? &methods : NULL;
}
