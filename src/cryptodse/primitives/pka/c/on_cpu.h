/* A command as the CPU runs it: the core's own program, compiled. */
#pragma once
#include "erase.h"
#include "products.h"

/* What a program has besides its memory. */
typedef struct {
    const word *in;
    word *out;
    word digit, previous_bit;
} machine;

INLINE void take_bit(machine *state, word earlier, word flip, word bit)
{
    state->digit = earlier << 1 | (bit ^ flip);
    state->previous_bit = bit;
}

typedef struct {
    void (*main)(word *m, machine *state);
    size_t memory_words;
} program;
typedef const program *command;

static int run(command chosen, const void *in, size_t in_bytes, void *out, size_t out_bytes)
{
    word memory[chosen->memory_words];
    machine state = {.in = in, .out = out};
    empty_accumulator();
    chosen->main(memory, &state);
    erase(memory, sizeof memory);
    erase(&state, sizeof state);
    return CDSE_OK;
}

#include "programs.h"
