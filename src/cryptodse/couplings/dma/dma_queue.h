/* The port of queue.h, on the dma engine's registers. Part of dma.h. */
#pragma once

ENGINE_INLINE void queue_open(const void *first_job, size_t stride, const void *setup)
{
    REG_SETUP = (uintptr_t)setup;
    REG_STRIDE = stride;
    REG_JOBS = (uintptr_t)first_job;
}

ENGINE_INLINE void queue_push(uint32_t addition, size_t stride) { REG_ADD = addition; }
ENGINE_INLINE uint32_t queue_status(void) { return REG_STATUS; }
ENGINE_INLINE void queue_forget_errors(void) { REG_STATUS = 0; }

#if DMA_USE_INTERRUPT
#define QUEUE_SLEEPS
/* The batch may have ended long ago, so this asks the engine, and not the handler. */
ENGINE_INLINE uint32_t idle_asleep(void)
{
    uint32_t status, mstatus = begin_waiting();
    while ((status = REG_STATUS) & DMA_STATUS_BUSY)
        sleep_once();
    end_waiting(mstatus);
    return status;
}
#endif
