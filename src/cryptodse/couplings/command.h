/* What every transport offers a driver. A transport names its functions `move_...` if they carry
 * data, `await_...` if they wait for the engine, and `idle_...` if they wait where a program could
 * have done other work. That is how their cycles are told apart. */
#pragma once
#include "cdse_markers.h"
#include "cdse_port.h"

typedef struct {
    uint32_t code, window, step; /* see Operation in the core contract */
} engine_op;

#define ENGINE_INLINE static inline __attribute__((always_inline))

/* Run one command to its end. Buffers may have any alignment, and `out` may equal `in`. Each
 * length is at most COMMAND_MAX_BYTES. On CDSE_ERROR_ENGINE the core has been reset. */
ENGINE_INLINE int engine_run(engine_op op, int last, const void *in, size_t in_bytes, void *out,
                             size_t out_bytes);

/* A hint instruction, which the simulation counts: a context is saved, or a key sent again. */
ENGINE_INLINE void note_switch(void)
{
    __asm__ volatile("slti x0, x0, %0" ::"i"(CDSE_MARKER_SWITCH));
}

ENGINE_INLINE uint32_t command_word(engine_op op, int last, size_t in_bytes)
{
    return op.code << COMMAND_OPERATION_SHIFT | (uint32_t)last << COMMAND_LAST_SHIFT | in_bytes;
}
