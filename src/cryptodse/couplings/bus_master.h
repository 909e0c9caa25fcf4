/* engine_run for couplings in which the engine reads and writes memory. The includer defines
 * run_transfer, which takes the same arguments and knows of no cache. */
#pragma once
#include "cache_upkeep.h"
#if HAS_QUEUE
#include "queue.h"
#endif

#ifdef CDSE_CACHE_LINE_BYTES
typedef struct {
    engine_op op;
    int last;
    const void *in;
    size_t in_bytes;
    void *out;
    size_t out_bytes;
} transfer;

static inline int transfer_job(const void *argument)
{
    const transfer *job = argument;
    return run_transfer(job->op, job->last, job->in, job->in_bytes, job->out, job->out_bytes);
}
#endif

ENGINE_INLINE int engine_run(engine_op op, int last, const void *in, size_t in_bytes, void *out,
                             size_t out_bytes)
{
#if HAS_QUEUE
    if (queue_outcome && queue_finish()) /* the reset took what this command counts on */
        return CDSE_ERROR_ENGINE;
#endif
#ifdef CDSE_LINUX
    uintptr_t from = cdse_linux_lend(in, in_bytes, 0), to = cdse_linux_lend(out, out_bytes, 1);
    int status = cdse_linux_hand_over();
    if (status == CDSE_OK)
        status = run_transfer(op, last, (const void *)from, in_bytes, (void *)to, out_bytes);
    cdse_linux_take_back();
    return status;
#elif defined(CDSE_CACHE_LINE_BYTES)
    shared_buffer buffers[] = {{in, in_bytes, 0}, {out, out_bytes, 1}};
    transfer job = {op, last, in, in_bytes, out, out_bytes};
    return lend_buffers(buffers, 2, transfer_job, &job);
#else
    return run_transfer(op, last, in, in_bytes, out, out_bytes);
#endif
}
