/* The rocc transport. */
#pragma once

ENGINE_INLINE uint32_t await_command(uint32_t command, uint32_t out_bytes)
{
    uint32_t errors;
    /* Using the result at once keeps later loads from overtaking the engine's stores. */
    __asm__ volatile(INSN_RUN "%0, %1, %z2\n\tmv %0, %0"
                     : "=r"(errors)
                     : "r"(command), "rJ"(out_bytes)
                     : "memory");
    return errors;
}

ENGINE_INLINE int run_transfer(engine_op op, int last, const void *in, size_t in_bytes, void *out,
                               size_t out_bytes)
{
    CDSE_FENCE(); /* the input is in memory before the engine reads it */
    __asm__ volatile(INSN_POINT "x0, %z0, %z1" ::"rJ"(in), "rJ"(out));
    uint32_t errors = await_command(command_word(op, last, in_bytes), out_bytes);
    CDSE_FENCE(); /* the output is not read early */
    if (__builtin_expect(errors, 0))
        return CDSE_ERROR_ENGINE;
    return CDSE_OK;
}

#if HAS_QUEUE /* the port of queue.h */
ENGINE_INLINE void queue_open(const void *first_job, size_t stride, const void *setup)
{
    __asm__ volatile(INSN_OPEN "x0, %0, %1" ::"r"(first_job), "r"(setup));
}

ENGINE_INLINE void queue_push(uint32_t addition, size_t stride)
{
    __asm__ volatile(INSN_ADD "x0, %0, %1" ::"r"(addition), "r"(stride));
}

ENGINE_INLINE uint32_t queue_status(void)
{
    uint32_t status;
    __asm__ volatile(INSN_STATUS "%0, x0, x0" : "=r"(status));
    return status;
}

ENGINE_INLINE void queue_forget_errors(void) {} /* the next command or batch does */
#endif

#include "bus_master.h"
