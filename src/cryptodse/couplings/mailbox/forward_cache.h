/* The host's cache upkeep: which bytes the other CPU reads and writes for each request. Part of
 * forward.c, where a request's name is the address of its key or its context. */
#pragma once
#include "cache_upkeep.h"

#ifdef CDSE_CACHE_LINE_BYTES
static int call_job(const void *descriptor) { return cdse_mailbox_call(descriptor); }

static int call_with_upkeep(const cdse_descriptor *asked)
{
    static const uint16_t fixed_bytes[] = FIXED_OUTPUT_BYTES;
    const cdse_key *key = asked->name;
    const cdse_cipher_context *message = asked->name;
    shared_buffer in = {asked->in, asked->in_bytes, 0}, out = {asked->out, asked->out_bytes, 1};
    shared_buffer iv = {asked->iv, asked->iv_bytes, 0}, aad = {asked->aad, asked->aad_bytes, 0};
    shared_buffer tag = {NULL, 0, 0};
    switch (asked->request) {
    case CDSE_REQUEST_KEY_LOAD:
        out.bytes = 0;
        break;
    case CDSE_REQUEST_ENCRYPT:
    case CDSE_REQUEST_DECRYPT:
        iv.bytes = key->algorithm->max_iv_bytes;
        out.bytes = in.bytes;
        break;
    case CDSE_REQUEST_SEAL:
        out.bytes = in.bytes + key->tag_bytes;
        break;
    case CDSE_REQUEST_OPEN:
        out.bytes = in.bytes;
        in.bytes += key->tag_bytes;
        break;
    case CDSE_REQUEST_SEAL_DETACHED:
    case CDSE_REQUEST_OPEN_DETACHED:
        tag.address = (const void *)asked->out_bytes;
        tag.bytes = key->tag_bytes;
        tag.is_output = asked->request == CDSE_REQUEST_SEAL_DETACHED;
        out.bytes = in.bytes;
        break;
    case CDSE_REQUEST_MAC:
        out.bytes = fixed_bytes[key->algorithm->variant];
        break;
    case CDSE_REQUEST_IN_PLACE:
        out.bytes = fixed_bytes[asked->algorithm];
        break;
    case CDSE_REQUEST_AEAD_INIT:
        in.bytes = aad.bytes = 0;
        break;
    case CDSE_REQUEST_AEAD_UPDATE:
        out.bytes = in.bytes;
        break;
    case CDSE_REQUEST_AEAD_FINAL:
        out.bytes = message->key->tag_bytes;
        break;
    default: /* the descriptor's lengths are those of its buffers */
        break;
    }
    shared_buffer buffers[] = {in, out, iv, aad, tag};
    return lend_buffers(buffers, sizeof buffers / sizeof *buffers, call_job, asked);
}
#else
#define call_with_upkeep cdse_mailbox_call
#endif
