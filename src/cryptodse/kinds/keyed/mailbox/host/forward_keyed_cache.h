/* Cache upkeep for the keyed requests, whose descriptors leave some lengths to the key. A request's
 * name is the address of its key or its context. */
#pragma once
#include "keyed_methods.h"

#ifdef CDSE_CACHE_LINE_BYTES
static int call_keyed(const cdse_descriptor *asked)
{
    static const uint16_t mac_bytes[] = MAC_BYTES;
    const cdse_key *key = asked->name;
    const cdse_cipher_context *message = asked->name;
    request_buffers lent = buffers_of(asked);
    switch (asked->request) {
    case CDSE_REQUEST_KEY_LOAD:
        lent.out.bytes = 0;
        break;
    case CDSE_REQUEST_ENCRYPT:
    case CDSE_REQUEST_DECRYPT:
        lent.iv.bytes = key->algorithm->max_iv_bytes;
        lent.out.bytes = lent.in.bytes;
        break;
    case CDSE_REQUEST_SEAL:
        lent.out.bytes = lent.in.bytes + key->tag_bytes;
        break;
    case CDSE_REQUEST_OPEN:
        lent.out.bytes = lent.in.bytes;
        lent.in.bytes += key->tag_bytes;
        break;
    case CDSE_REQUEST_SEAL_DETACHED:
    case CDSE_REQUEST_OPEN_DETACHED:
        lent.tag.address = (const void *)asked->out_bytes;
        lent.tag.bytes = key->tag_bytes;
        lent.tag.is_output = asked->request == CDSE_REQUEST_SEAL_DETACHED;
        lent.out.bytes = lent.in.bytes;
        break;
    case CDSE_REQUEST_MAC:
        lent.out.bytes = mac_bytes[key->algorithm->variant];
        break;
    case CDSE_REQUEST_AEAD_INIT:
        lent.in.bytes = lent.aad.bytes = 0;
        break;
    case CDSE_REQUEST_AEAD_UPDATE:
        lent.out.bytes = lent.in.bytes;
        break;
    case CDSE_REQUEST_AEAD_FINAL:
        lent.out.bytes = message->key->tag_bytes;
        break;
    default: /* the descriptor's lengths are those of its buffers */
        break;
    }
    return call_lending(asked, lent);
}
#else
#define call_keyed cdse_mailbox_call
#endif

#define ASK_KEYED(...) call_keyed(&(cdse_descriptor){__VA_ARGS__})
