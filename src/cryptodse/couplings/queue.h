/* What a transport with a queue offers a driver: batches of jobs, each a run of descriptors. The
 * port's header comes first. It defines queue_open, queue_push, queue_status and
 * queue_forget_errors, and with QUEUE_SLEEPS also idle_asleep. Cache upkeep is the driver's. */
#pragma once

typedef struct {
    uint32_t source, destination, command, out_bytes;
} __attribute__((may_alias)) descriptor;

#define DESCRIPTOR_EMPTY (1u << 30) /* both are flags in `out_bytes` */
#define DESCRIPTOR_LAST (1u << 31)
#define QUEUE_CLOSES (1u << 31)
#define QUEUE_BUSY 1

/* Returns the place of the next. */
ENGINE_INLINE descriptor *describe(descriptor *place, uint32_t code, const void *in,
                                   size_t in_bytes, void *out, size_t out_bytes, uint32_t flags)
{
    place->source = (uintptr_t)in;
    place->destination = (uintptr_t)out;
    place->command = command_word((engine_op){.code = code}, 0, in_bytes);
    place->out_bytes = out_bytes | flags;
    return place + 1;
}

/* Where the batch under way wants its outcome, if there is one. */
__attribute__((unused)) static int *queue_outcome;

ENGINE_INLINE void queue_add(size_t jobs, int closes, size_t stride)
{
    __asm__ volatile("" ::: "memory");
    CDSE_FENCE(); /* the descriptors are in memory before the engine reads them */
    queue_push(jobs | (closes ? QUEUE_CLOSES : 0), stride);
    CDSE_FENCE(); /* or a read of the status may pass it */
}

#ifndef QUEUE_SLEEPS
ENGINE_INLINE uint32_t idle_polling(void)
{
    uint32_t status;
    while ((status = queue_status()) & QUEUE_BUSY) {
    }
    return status;
}
#endif

/* Waits for the batch under way. On CDSE_ERROR_ENGINE the cores have been reset. */
__attribute__((noinline, unused)) static int queue_finish(void)
{
#ifdef QUEUE_SLEEPS
    uint32_t errors = idle_asleep();
#else
    uint32_t errors = idle_polling();
#endif
    __asm__ volatile("" ::: "memory");
    CDSE_FENCE(); /* the outputs are not read early */
    if (errors)
        queue_forget_errors();
    int outcome = *queue_outcome = errors ? CDSE_ERROR_ENGINE : CDSE_OK;
    queue_outcome = NULL;
    return outcome;
}
