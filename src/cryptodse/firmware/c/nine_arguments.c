/* Part of the test harness, whose table of calls has room for only eight arguments. */
#include "cryptodse.h"

typedef int detached_call(cdse_key *, const void *, size_t, const void *, size_t, const void *,
                          size_t, void *, void *);

/* `lengths` are those of the IV, the associated data and the text. */
int cdse_call_detached(detached_call *call, cdse_key *key, const void *iv, const void *aad,
                       const void *in, void *out, void *tag, const uint32_t lengths[3])
{
    return call(key, iv, lengths[0], aad, lengths[1], in, lengths[2], out, tag);
}
