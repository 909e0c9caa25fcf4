/* Commands to a core that holds a key, with one copy of the transport for text and one for the
 * rest. `pacing.h` has the window and the step of the operations on text. */
#pragma once
#include "engine_key.h"
#include "pacing.h"
#include "words.h"

INLINE int checked(int status)
{
    if (status) /* the core was reset, and its key is gone */
        resident_key = NULL;
    return status;
}

__attribute__((noinline)) static int command(uint32_t code, const void *in, size_t in_bytes,
                                             void *out, size_t out_bytes)
{
    return checked(engine_run((engine_op){.code = code}, 0, in, in_bytes, out, out_bytes));
}

static inline int send(engine_op op, const void *in, size_t bytes)
{
    return command(op.code, in, bytes, NULL, 0);
}

__attribute__((noinline)) static int text(uint32_t code, const void *in, size_t bytes, void *out)
{
    return checked(engine_run((engine_op){code, TEXT_WINDOW, TEXT_STEP}, 0, in, bytes, out, bytes));
}
