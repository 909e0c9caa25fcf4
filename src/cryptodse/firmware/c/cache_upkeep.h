/* Lends buffers to another bus master, on a CPU whose data cache that master does not see.
 *
 * An output's first and last lines may hold other data. So it is cleaned beforehand, like an input,
 * and the driver writes nothing in those lines until they are invalidated. No dirty line can then
 * be evicted over the output, and the invalidation loses nothing. */
#pragma once
#include "cdse_port.h"

#ifdef CDSE_CACHE_LINE_BYTES
typedef struct {
    const void *address;
    size_t bytes;
    int is_output;
} shared_buffer;

static inline void upkeep_clean(const shared_buffer *buffers, size_t count)
{
    CDSE_FENCE();
    for (size_t n = 0; n < count; n++) {
        if (buffers[n].bytes) {
            CDSE_CACHE_CLEAN(buffers[n].address, buffers[n].bytes);
#ifdef CDSE_CACHE_CLEANS_ALL
            break;
#endif
        }
    }
    CDSE_FENCE();
}

static inline void upkeep_invalidate(const void *address, size_t bytes)
{
    if (bytes) {
        CDSE_FENCE();
        CDSE_CACHE_INVALIDATE(address, bytes);
        CDSE_FENCE();
    }
}

/* Starts the other master, waits for it, and returns a status. */
typedef int master_job(const void *argument);

__attribute__((noinline, unused)) static int
run_between_hooks(const shared_buffer *buffers, size_t count, master_job *job, const void *argument)
{
#if !(defined(JOB_CLEANS) && defined(CDSE_CACHE_CLEANS_ALL))
    upkeep_clean(buffers, count);
#endif
    int status = job(argument);
    for (size_t n = 0; n < count; n++) {
        if (buffers[n].is_output)
            upkeep_invalidate(buffers[n].address, buffers[n].bytes);
    }
    return status;
}

/* An output may lie on the stack. The gap keeps its lines clear of the frames that are written
 * while the job runs: the job's, the hooks' and an interrupt handler's. */
__attribute__((noinline, unused)) static int
lend_buffers(const shared_buffer *buffers, size_t count, master_job *job, const void *argument)
{
    uint8_t gap[CDSE_CACHE_LINE_BYTES];
    int status = run_between_hooks(buffers, count, job, argument);
    __asm__ volatile("" ::"r"(gap) : "memory"); /* or the compiler drops the gap */
    return status;
}
#endif
