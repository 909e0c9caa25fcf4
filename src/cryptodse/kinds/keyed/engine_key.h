/* Key handles on a core that holds one key at a time. A key never comes back out of the core, so
 * its handle keeps a copy, and sends it again only after another key has had the core. */
#pragma once
#include "engine.h"
#include "family.h"
#include "keyed_methods.h"

typedef struct {
    uint8_t secret[128];
    size_t bytes;
} __attribute__((may_alias)) engine_key;

static const cdse_key *resident_key;

/* Stands for a key in `resident_key` while the core also holds part of a message under it. */
static inline const cdse_key *mark_of(const cdse_key *key)
{
    return (const cdse_key *)((uintptr_t)key + 1);
}

/* The includer's. */
static int send_key(const cdse_key *key, const engine_key *copy);
static int wipe(const cdse_key *key);

static inline int make_resident(const cdse_key *key)
{
    resident_key = NULL;
    TRY(send_key(key, (const engine_key *)key->state));
    resident_key = key;
    return CDSE_OK;
}

static inline int use_key(const cdse_key *key)
{
    if (resident_key == key)
        return CDSE_OK;
    note_switch();
    return make_resident(key);
}

static inline int keep_key(cdse_key *key, const uint8_t *secret, size_t bytes)
{
    engine_key *copy = (engine_key *)key->state;
    __builtin_memcpy(copy->secret, secret, bytes);
    copy->bytes = bytes;
    return make_resident(key);
}

#if SEVERAL_FAMILIES
void FAMILY(forget_key)(const cdse_key *key, const cdse_keyed_algorithm *next)
{
    if ((resident_key == key || resident_key == mark_of(key)) && next->wipe != wipe)
        wipe(key); /* if it fails, the reset has erased the key */
}
#endif
