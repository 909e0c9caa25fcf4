/* A command as the core runs it. */
#pragma once
#include "engine.h"

typedef uint32_t command;

static int run(command code, const void *in, size_t in_bytes, void *out, size_t out_bytes)
{
    return engine_run((engine_op){code, 0, 0}, 0, in, in_bytes, out, out_bytes);
}
