/* The request for a batch. Part of serve_keyed.h. The host's messages are copied, a group at a time,
 * so that it can change neither what was checked nor the descriptors. */
#pragma once

#if HAS_QUEUE && SERVES_BATCHES
#include "batch_methods.h"

#ifdef CDSE_CACHE_LINE_BYTES
#define GROUP 1 /* `borrow` keeps track of one message's buffers */
#else
#define GROUP 32
#endif

/* A cdse_message as the host has it. */
#if HOST_XLEN == 64
typedef uint64_t host_word;
#else
typedef uint32_t host_word;
#endif
typedef struct {
    host_word iv, iv_bytes, aad, aad_bytes, in, bytes, out, status;
    message_state state;
} __attribute__((may_alias)) host_message;

static int take_message(cdse_message *ours, const volatile host_message *theirs, int slot,
                        int direction)
{
    const cdse_key *key = &keys[slot];
    const cdse_keyed_algorithm *algorithm = key->algorithm;
    int is_aead = algorithm->seal != NULL;
    host_word iv = theirs->iv, iv_bytes = is_aead ? theirs->iv_bytes : algorithm->max_iv_bytes;
    host_word aad = theirs->aad, aad_bytes = is_aead ? theirs->aad_bytes : 0;
    host_word in = theirs->in, bytes = theirs->bytes, out = theirs->out;
    host_word all = (iv_bytes ? iv : 0) | (aad_bytes ? aad : 0) | in | out;
    REQUIRE((all | iv_bytes | aad_bytes | bytes) <= UINT32_MAX);
    ours->iv = (const void *)(uintptr_t)iv, ours->iv_bytes = iv_bytes;
    ours->aad = (const void *)(uintptr_t)aad, ours->aad_bytes = aad_bytes;
    ours->in = (const void *)(uintptr_t)in, ours->bytes = bytes;
    ours->out = (void *)(uintptr_t)out;
    TRY(check_message(algorithm, ours));

    size_t in_bytes = bytes + (direction == CDSE_DECRYPT ? key->tag_bytes : 0);
    size_t out_bytes = bytes + (direction == CDSE_ENCRYPT ? key->tag_bytes : 0);
    REQUIRE(borrow(ours->iv, iv_bytes) && borrow(ours->aad, aad_bytes));
    REQUIRE(borrow(ours->in, in_bytes));
    REQUIRE(borrow(ours->out, algorithm->mac ? mac_bytes[slot] : out_bytes));
    return CDSE_OK;
}

static int serve_group(host_message *theirs, size_t count, int slot, int direction)
{
    __attribute__((section(".noinit"))) static cdse_message ours[GROUP];
    host_message *taken[GROUP];
    size_t accepted = 0;
    return_buffers();
    REQUIRE(borrow(theirs, count * sizeof *theirs));
    for (host_message *each = theirs; each != theirs + count; each++) {
        int status = take_message(&ours[accepted], each, slot, direction);
        if (status)
            each->state.answer[0] = status;
        else
            taken[accepted++] = each;
    }
    cdse_batch batch;
    TRY(cdse_submit(&batch, &keys[slot], direction, ours, accepted));
    (void)cdse_wait(&batch);
    for (size_t n = 0; n < accepted; n++)
        taken[n]->state.answer[0] = ours[n].status;
    return CDSE_OK;
}

static int serve_batch(const cdse_descriptor *asked)
{
    int slot = slot_of(key_names, KEYS, asked->name, 0);
    host_message *messages = (host_message *)asked->in;
    size_t count = asked->in_bytes;
    REQUIRE(slot >= 0 && (uintptr_t)messages % 4 == 0);
    REQUIRE(count <= CDSE_MAX_BYTES / sizeof *messages);
    REQUIRE(is_shared(messages, count * sizeof *messages));
    for (size_t done = 0; done < count; done += GROUP)
        TRY(serve_group(messages + done, smaller(GROUP, count - done), slot, asked->algorithm));
    return CDSE_OK;
}

#define BATCH_REQUESTS                                                                             \
    case CDSE_REQUEST_BATCH:                                                                       \
        return serve_batch(&asked);
#else
#define BATCH_REQUESTS
#endif
