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
    uint32_t mstatus, status;
    __asm__ volatile("csrrci %0, mstatus, 8" : "=r"(mstatus));
    __asm__ volatile("csrs mie, %0" ::"r"(CDSE_IRQ_BIT(DMA_IRQ)));
#ifdef CDSE_SHARED_IRQ
    DMA_END_STATUS.source = &REG_STATUS;
#endif
    while ((status = REG_STATUS) & DMA_STATUS_BUSY)
        sleep_once();
#ifdef CDSE_SHARED_IRQ
    __asm__ volatile("csrc mie, %0" ::"r"(CDSE_IRQ_BIT(DMA_IRQ)));
#endif
    __asm__ volatile("csrs mstatus, %0" ::"r"(mstatus & 8));
    return status;
}
#endif
