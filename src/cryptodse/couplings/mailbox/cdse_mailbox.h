/* What the host asks of the mailbox's CPU. */
#pragma once
#include "cdse_mailbox_requests.h"
#include "cryptodse.h"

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
_Static_assert(sizeof(cdse_descriptor) == 8 + 9 * sizeof(void *), "the guest counts on this layout");

/* `in` has descriptors up to an END_OF_LIST, which are served in turn until one fails. A host that
 * would sleep for each can so sleep once for all. One whose request is still 0 is waited for. */
enum { CDSE_REQUEST_LIST = 40, CDSE_REQUEST_END_OF_LIST };

/* Ring the doorbell, sleep until the reply, and return it. With cache hooks, it cleans the
 * descriptor; the upkeep of the buffers is the caller's. */
int cdse_mailbox_call(const cdse_descriptor *descriptor);
