/* What an engine with a queue gives batch.c. Its family exports FAMILY(batch_methods_of), which
 * returns NULL for another family's algorithm, so that only a program with batches links this. */
#pragma once
#include "keyed_methods.h"

struct cdse_batch_methods {
    /* On an error, nothing has been started. */
    int (*submit)(cdse_batch *);
    int (*is_done)(const cdse_batch *);
    /* Leaves each message's status, and sets the batch's if any has failed. */
    void (*wait)(cdse_batch *);
};

typedef const struct cdse_batch_methods *batch_methods_look_up(const cdse_keyed_algorithm *);

/* A message's `state`. An engine writes only `answer`, which lies so far from both ends of the
 * message that no cache line of up to 64 bytes holds both that and a neighbour's data. */
typedef struct {
    uint32_t job[20];
    uint32_t answer[4];
    uint64_t scratch[8];
} __attribute__((may_alias)) message_state;
_Static_assert(sizeof(message_state) == sizeof((cdse_message *)0)->state, "it fills the state");

static inline message_state *state_of(cdse_message *message)
{
    return (message_state *)message->state;
}

/* Its result is the status so far. */
static inline int check_message(const cdse_keyed_algorithm *algorithm, const cdse_message *message)
{
    int is_allowed = algorithm->seal ? allows_aead(algorithm, message->iv_bytes, message->aad_bytes,
                                                   message->bytes)
                                     : allows(algorithm, message->bytes);
    return is_allowed ? CDSE_OK : CDSE_ERROR_LENGTH;
}

/* For a message that was started, and whose `status` so far is CDSE_OK. */
static inline void fail_message(cdse_batch *batch, cdse_message *message, int status)
{
    if (batch->direction == CDSE_DECRYPT && batch->key->algorithm->open)
        __builtin_memset(message->out, 0, message->bytes); /* it has not been authenticated */
    batch->status = message->status = status;
}
