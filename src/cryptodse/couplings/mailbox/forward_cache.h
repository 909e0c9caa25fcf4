/* The host's cache upkeep around a request. Part of forward.c. */
#pragma once
#include "cache_upkeep.h"

#ifdef CDSE_CACHE_LINE_BYTES
/* The bytes that the other CPU reads and writes for one request. */
typedef struct {
    shared_buffer in, out, iv, aad, tag;
} request_buffers;

static inline request_buffers buffers_of(const cdse_descriptor *asked)
{
    return (request_buffers){
        .in = {asked->in, asked->in_bytes, 0},
        .out = {asked->out, asked->out_bytes, 1},
        .iv = {asked->iv, asked->iv_bytes, 0},
        .aad = {asked->aad, asked->aad_bytes, 0},
    };
}

static int call_job(const void *descriptor) { return cdse_mailbox_call(descriptor); }

static int call_lending(const cdse_descriptor *asked, request_buffers lent)
{
    shared_buffer buffers[] = {lent.in, lent.out, lent.iv, lent.aad, lent.tag};
    return lend_buffers(buffers, sizeof buffers / sizeof *buffers, call_job, asked);
}

static inline int call_with_upkeep(const cdse_descriptor *asked)
{
    return call_lending(asked, buffers_of(asked));
}
#else
#define call_with_upkeep cdse_mailbox_call
#endif
