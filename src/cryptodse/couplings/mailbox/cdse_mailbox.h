/* What the host asks of the mailbox's CPU. */
#pragma once
#include "cryptodse.h"

enum {
    CDSE_REQUEST_HASH = 1,
    CDSE_REQUEST_INIT,
    CDSE_REQUEST_UPDATE,
    CDSE_REQUEST_OUTPUT,
    CDSE_REQUEST_CLONE, /* `in` names the original */
    CDSE_REQUEST_RELEASE,
    CDSE_REQUEST_KEY_LOAD, /* `out_bytes` is the length of an AEAD's tags */
    CDSE_REQUEST_KEY_WIPE,
    CDSE_REQUEST_ENCRYPT,
    CDSE_REQUEST_DECRYPT,
    CDSE_REQUEST_SEAL,
    CDSE_REQUEST_OPEN,
    CDSE_REQUEST_MAC,
    CDSE_REQUEST_IN_PLACE, /* on `out` */
    /* `algorithm` is the direction, `in` names the key, and `aad_bytes` and `in_bytes` are CCM's
     * totals. */
    CDSE_REQUEST_AEAD_INIT,
    CDSE_REQUEST_AEAD_AAD, /* from `in` */
    CDSE_REQUEST_AEAD_UPDATE,
    CDSE_REQUEST_AEAD_FINAL, /* the tag goes to `out` */
    CDSE_REQUEST_AEAD_RELEASE,
    CDSE_REQUEST_SEAL_DETACHED, /* in these two, `out_bytes` is the address of the tag */
    CDSE_REQUEST_OPEN_DETACHED,
};

/* How many the mailbox's CPU keeps. */
enum { CDSE_MAILBOX_CONTEXTS = 16, CDSE_MAILBOX_KEYS = 8, CDSE_MAILBOX_CIPHERS = 8 };

/* It lies in shared RAM, on a word boundary. A request reads only the fields that it needs. */
typedef struct {
    uint32_t request;
    uint32_t algorithm; /* its place in its family */
    const void *name;   /* of a context or a key: any value but 0, which is never followed */
    const void *in;
    size_t in_bytes;
    void *out;
    size_t out_bytes;
    const void *iv;
    size_t iv_bytes;
    const void *aad;
    size_t aad_bytes;
} cdse_descriptor;

/* Ring the doorbell, sleep until the reply, and return it. With cache hooks, it cleans the
 * descriptor; the upkeep of the buffers is the caller's. */
int cdse_mailbox_call(const cdse_descriptor *descriptor);
