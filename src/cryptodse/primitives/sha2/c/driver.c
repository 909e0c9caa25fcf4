/* The API on the core. An HMAC's `variant` is the address of its plain hash. */
#include "cdse_sha2.h"
#include "engine.h"
#include "sizes.h"

#ifdef OP_WIPE
#include "engine_key.h"
#define core_was_reset() (resident_key = NULL)
#else
#define core_was_reset() ((void)0)
#endif

#define MAX_GRANULE 128
#define GRANULE(algorithm) ((algorithm)->block_bytes)
#include "engine_hash.h"

#ifdef OP_WIPE
static inline const cdse_hash_algorithm *hash_of(const cdse_key *key)
{
    return (const cdse_hash_algorithm *)key->algorithm->variant;
}

static int send_key(const cdse_key *key, const engine_key *copy)
{
    return run_alone(FIRST_KEY_CODE + hash_of(key)->variant, 0, copy->secret, copy->bytes, NULL, 0);
}

static int hmac_load(cdse_key *key, const uint8_t *secret, size_t bytes)
{
    const cdse_hash_algorithm *plain = hash_of(key);
    if (bytes <= plain->block_bytes)
        return keep_key(key, secret, bytes);
    engine_key *copy = (engine_key *)key->state;
    resident_key = NULL;
    copy->bytes = plain->digest_bytes;
    int status = hash(plain, secret, bytes, copy->secret, copy->bytes);
    return status ? status : make_resident(key);
}

static int hmac(cdse_key *key, const uint8_t *in, size_t bytes, uint8_t *tag)
{
    const cdse_hash_algorithm *plain = hash_of(key);
    TRY(use_key(key));
    return run_alone(FIRST_MAC_CODE + plain->variant, 1, in, bytes, tag, plain->digest_bytes);
}

static int wipe(const cdse_key *key)
{
    resident_key = NULL;
    return run_alone(OP_WIPE.code, 0, NULL, 0, NULL, 0);
}
#endif

#include "algorithms.h"
