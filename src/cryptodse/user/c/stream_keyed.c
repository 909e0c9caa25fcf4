/* The driver of a user's AEAD or MAC core. */
#include "engine_key.h"
#include "sizes.h"
#include "words.h"

INLINE int checked(int status)
{
    if (status) /* the core was reset, and its key is gone */
        resident_key = NULL;
    return status;
}

/* One copy of the transport serves every operation that has no window. */
__attribute__((noinline)) static int command(uint32_t code, const void *in, size_t in_bytes,
                                             void *out, size_t out_bytes)
{
    return checked(engine_run((engine_op){.code = code}, 1, in, in_bytes, out, out_bytes));
}

static int core_load(cdse_key *key, const uint8_t *secret, size_t bytes)
{
    return keep_key(key, secret, bytes);
}

static int send_key(const cdse_key *key, const engine_key *copy)
{
    return command(OP_KEY.code, copy->secret, copy->bytes, NULL, 0);
}

static int wipe(const cdse_key *key)
{
    uint8_t zeros[KEY_BYTES] = {0};
    resident_key = NULL;
    return command(OP_KEY.code, zeros, sizeof zeros, NULL, 0);
}

#ifdef OP_MAC
static int core_mac(cdse_key *key, const uint8_t *in, size_t bytes, uint8_t *tag)
{
    TRY(use_key(key));
    return command(OP_MAC.code, in, bytes, tag, MAC_BYTES);
}
#else
/* It takes the same time wherever the two differ, and leaves no copy of the right tag. */
static int check_tag(const uint8_t *given, size_t bytes)
{
    volatile uint8_t right[16];
    TRY(command(OP_TAG.code, NULL, 0, (void *)right, bytes));
    uint8_t difference = 0;
    for (size_t n = 0; n < bytes; n++) {
        difference |= right[n] ^ given[n];
        right[n] = 0;
    }
    return difference ? CDSE_ERROR_TAG : CDSE_OK;
}

static int detached(cdse_key *key, const uint8_t *iv, size_t iv_bytes, const uint8_t *aad,
                    size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out, uint8_t *tag,
                    int opens)
{
    TRY(use_key(key));
    TRY(command((opens ? OP_OPEN : OP_SEAL).code, iv, iv_bytes, NULL, 0));
    TRY(command(OP_AAD.code, aad, aad_bytes, NULL, 0));
    TRY(checked(engine_run(OP_TEXT, 1, in, bytes, out, bytes)));
    if (opens)
        return check_tag(tag, key->tag_bytes);
    return command(OP_TAG.code, NULL, 0, tag, key->tag_bytes);
}

static int core_seal(cdse_key *key, const uint8_t *iv, size_t iv_bytes, const uint8_t *aad,
                     size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out)
{
    return detached(key, iv, iv_bytes, aad, aad_bytes, in, bytes, out, out + bytes, 0);
}

static int core_open(cdse_key *key, const uint8_t *iv, size_t iv_bytes, const uint8_t *aad,
                     size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out)
{
    return detached(key, iv, iv_bytes, aad, aad_bytes, in, bytes, out, (uint8_t *)in + bytes, 1);
}

INLINE int is_ours(const cdse_keyed_algorithm *aead) { return aead->wipe == wipe; }

#include "aead_no_parts.h"

#include "aead_exports.h"
#endif

#include "algorithms.h"
