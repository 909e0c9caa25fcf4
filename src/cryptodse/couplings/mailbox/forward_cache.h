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

#ifdef CDSE_LINUX
/* A field with no bytes may hold a name, which stays as it is. */
static inline void *as_lent(shared_buffer buffer)
{
    if (!buffer.bytes)
        return (void *)(uintptr_t)(uint32_t)(uintptr_t)buffer.address;
    return (void *)(uintptr_t)cdse_linux_lend(buffer.address, buffer.bytes, buffer.is_output);
}

static int call_lending(const cdse_descriptor *asked, request_buffers lent)
{
    cdse_descriptor request = *asked;
    request.name = as_lent((shared_buffer){asked->name});
    request.in = as_lent(lent.in), request.iv = as_lent(lent.iv), request.aad = as_lent(lent.aad);
    request.out = as_lent(lent.out);
    if (lent.tag.bytes)
        request.out_bytes = (uintptr_t)as_lent(lent.tag);
    return cdse_linux_post(&waiting, &request);
}
#else
static int call_job(const void *descriptor) { return cdse_mailbox_call(descriptor); }

static int call_lending(const cdse_descriptor *asked, request_buffers lent)
{
    shared_buffer buffers[] = {lent.in, lent.out, lent.iv, lent.aad, lent.tag};
    return lend_buffers(buffers, sizeof buffers / sizeof *buffers, call_job, asked);
}
#endif

static inline int call_with_upkeep(const cdse_descriptor *asked)
{
    return call_lending(asked, buffers_of(asked));
}
#else
#define call_with_upkeep cdse_mailbox_call
#endif
