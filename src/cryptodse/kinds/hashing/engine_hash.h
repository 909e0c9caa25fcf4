/* The hash API on any core that can start, absorb, squeeze, save and restore. An algorithm's
 * `variant` is the code of its start operation; the includer defines SAVED_BYTES.
 *
 * One context is resident in the core. Its state moves out only when another needs the core.
 * Commands carry whole granules until the last, so odd bytes wait here. The includer defines
 * GRANULE(algorithm), MAX_GRANULE, and core_was_reset() to forget what else the core held. */
#pragma once
#include "engine.h"
#include "family.h"
#include "hash_methods.h"
#include "words.h"

typedef struct {
    uint8_t saved[SAVED_BYTES];
    uint8_t odd[MAX_GRANULE]; /* input not yet sent, or the end of a word of output */
    uint8_t odd_bytes;
    uint8_t started; /* the core has seen this message */
} __attribute__((may_alias)) engine_state;

_Static_assert(sizeof(engine_state) <= sizeof(((cdse_hash_context *)0)->state), "context too small");
_Static_assert(CDSE_MAX_BYTES <= COMMAND_MAX_BYTES, "a call must fit one command");

static cdse_hash_context *resident;

#ifndef WORD_BYTES
#define WORD_BYTES 4 /* what the core's output comes in */
#endif

static inline engine_state *state_of(const cdse_hash_context *context)
{
    return (engine_state *)context->state;
}

__attribute__((noinline)) static int run(uint32_t code, int last, const void *in, size_t in_bytes,
                                         void *out, size_t out_bytes)
{
    int status = engine_run((engine_op){.code = code}, last, in, in_bytes, out, out_bytes);
    if (status) {
        if (resident) /* the reset took its state */
            resident->phase = PHASE_CLOSED;
        resident = NULL;
        core_was_reset();
    }
    return status;
}

static int save_resident(engine_state *target)
{
    return run(OP_SAVE.code, 0, NULL, 0, target->saved, SAVED_BYTES);
}

static int evict(void)
{
    if (resident) {
        note_switch();
        TRY(save_resident(state_of(resident)));
    }
    resident = NULL;
    return CDSE_OK;
}

/* Apart, so that the usual call needs no stack frame. */
__attribute__((noinline)) static int evict_and_run(uint32_t code, int last, const void *in,
                                                   size_t in_bytes, void *out, size_t out_bytes)
{
    TRY(evict());
    return run(code, last, in, in_bytes, out, out_bytes);
}

/* A command that needs the core but belongs to no context. */
static inline int run_alone(uint32_t code, int last, const void *in, size_t in_bytes, void *out,
                            size_t out_bytes)
{
    if (__builtin_expect(resident != NULL, 0))
        return evict_and_run(code, last, in, in_bytes, out, out_bytes);
    return run(code, last, in, in_bytes, out, out_bytes);
}

static int run_for(cdse_hash_context *context, uint32_t code, int last, const void *in,
                   size_t in_bytes, void *out, size_t out_bytes)
{
    engine_state *self = state_of(context);
    if (resident != context) {
        TRY(evict());
        resident = context;
        if (self->started)
            TRY(run(OP_RESTORE.code, 0, self->saved, SAVED_BYTES, NULL, 0));
        else
            code = context->algorithm->variant;
        self->started = 1;
    }
    return run(code, last, in, in_bytes, out, out_bytes);
}

static int hash(const cdse_hash_algorithm *algorithm, const uint8_t *in, size_t in_bytes,
                uint8_t *out, size_t out_bytes)
{
    uint32_t code = algorithm->variant;
#if ENGINE_ONE_BLOCK_PER_COMMAND
    for (size_t block = algorithm->block_bytes; in_bytes > block; in_bytes -= block, in += block) {
        TRY(run_alone(code, 0, in, block, NULL, 0));
        code = OP_ABSORB.code;
    }
#endif
    return run_alone(code, 1, in, in_bytes, out, out_bytes);
}

static void release(cdse_hash_context *context)
{
    if (resident == context)
        resident = NULL;
}

#if SEVERAL_FAMILIES
void FAMILY(forget_context)(cdse_hash_context *context) { release(context); }
#endif

static void init(cdse_hash_context *context)
{
    state_of(context)->odd_bytes = 0;
    state_of(context)->started = 0;
}

static int update(cdse_hash_context *context, const uint8_t *in, size_t bytes)
{
    engine_state *self = state_of(context);
    size_t granule = GRANULE(context->algorithm);
    if (self->odd_bytes) {
        size_t count = smaller(granule - self->odd_bytes, bytes);
        __builtin_memcpy(self->odd + self->odd_bytes, in, count);
        in += count;
        bytes -= count;
        self->odd_bytes += count;
        if (self->odd_bytes < granule)
            return CDSE_OK;
        TRY(run_for(context, OP_ABSORB.code, 0, self->odd, granule, NULL, 0));
    }
    size_t whole = bytes & -granule;
    self->odd_bytes = bytes - whole;
    if (self->odd_bytes)
        __builtin_memcpy(self->odd, in + whole, self->odd_bytes);
#if ENGINE_ONE_BLOCK_PER_COMMAND
    for (size_t block = context->algorithm->block_bytes; whole > block; whole -= block, in += block)
        TRY(run_for(context, OP_ABSORB.code, 0, in, block, NULL, 0));
#endif
    return whole ? run_for(context, OP_ABSORB.code, 0, in, whole, NULL, 0) : CDSE_OK;
}

static int squeeze(cdse_hash_context *context, uint8_t *out, size_t bytes)
{
    engine_state *self = state_of(context);
#ifndef OP_SQUEEZE
    return run_for(context, OP_ABSORB.code, 1, self->odd, self->odd_bytes, out, bytes);
#else
    size_t whole;
    if (context->phase == PHASE_ABSORBING) {
        whole = bytes & -WORD_BYTES;
        TRY(run_for(context, OP_ABSORB.code, 1, self->odd, self->odd_bytes, out, whole));
        self->odd_bytes = 0;
    } else {
        for (; bytes && self->odd_bytes; bytes--)
            *out++ = self->odd[WORD_BYTES - self->odd_bytes--];
        whole = bytes & -WORD_BYTES;
        if (whole)
            TRY(run_for(context, OP_SQUEEZE.code, 0, NULL, 0, out, whole));
    }
    if (whole < bytes) {
        TRY(run_for(context, OP_SQUEEZE.code, 0, NULL, 0, self->odd, WORD_BYTES));
        self->odd_bytes = WORD_BYTES;
        for (size_t n = whole; n < bytes; n++)
            out[n] = self->odd[WORD_BYTES - self->odd_bytes--];
    }
    return CDSE_OK;
#endif
}

static int cloned(cdse_hash_context *copy, const cdse_hash_context *original)
{
    return resident == original ? save_resident(state_of(copy)) : CDSE_OK;
}

static const struct cdse_hash_methods methods = {
    .hash = hash,
    .init = init,
    .update = update,
    .squeeze = squeeze,
    .cloned = cloned,
    .release = release,
};
