/* Which message in parts a core is in the middle of. */
#pragma once
#include "engine_key.h"
#include "words.h"

/* The context whose counter is in the core, if `resident_key` is also its key's mark. Every other
 * call replaces that mark, as it takes it for another key. The section keeps the compiler from
 * merging this with `resident_key`, which every program links. */
__attribute__((section(".bss.resident_context"))) static const cdse_cipher_context *resident_context;

INLINE int has_core(const cdse_cipher_context *context)
{
    return resident_key == mark_of(context->key) && resident_context == context;
}

/* Gives the core the message's key. The caller then begins or resumes the message. */
INLINE int claim_core(const cdse_cipher_context *context)
{
    if (resident_key != mark_of(context->key) && resident_key != context->key) {
        note_switch();
        TRY(make_resident(context->key));
    }
    resident_key = mark_of(context->key);
    resident_context = context;
    return CDSE_OK;
}
