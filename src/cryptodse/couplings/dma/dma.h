/* The dma transport. */
#pragma once

ENGINE_INLINE void start_transfer(uint32_t command)
{
    CDSE_FENCE(); /* the input is in memory before the engine reads it */
    REG_COMMAND = command;
    CDSE_FENCE(); /* or a read of STATUS may pass the command, and find the engine idle */
}

#if DMA_USE_INTERRUPT && defined(CDSE_LINUX)
static int await_end(uint32_t *status) { return !((*status = REG_STATUS) & DMA_STATUS_BUSY); }

ENGINE_INLINE uint32_t await_transfer(uint32_t command)
{
    static const struct cdse_linux_waiting waiting = {start_transfer, await_end};
    return cdse_linux_run(&waiting, command);
}
#elif DMA_USE_INTERRUPT
/* Written by the interrupt handler, so it shares no cache line with an output. */
typedef struct {
#ifdef CDSE_CACHE_LINE_BYTES
    _Alignas(CDSE_CACHE_LINE_BYTES)
#endif
    volatile uint32_t status;
#ifdef CDSE_SHARED_IRQ
    volatile uint32_t *volatile source; /* the register of the engine that is awaited */
#endif
} dma_ending;
#ifdef CDSE_SHARED_IRQ
#undef DMA_END_STATUS
#define DMA_END_STATUS cdse_dma_end_status
#endif
extern dma_ending DMA_END_STATUS;

/* Interrupts stay masked from the check to the wfi, which wakes regardless. Otherwise one
 * that came between the two would leave the CPU asleep for good. */
ENGINE_INLINE uint32_t begin_waiting(void)
{
    uint32_t mstatus;
    __asm__ volatile("csrrci %0, mstatus, 8" : "=r"(mstatus));
    __asm__ volatile("csrs mie, %0" ::"r"(CDSE_IRQ_BIT(DMA_IRQ)));
#ifdef CDSE_SHARED_IRQ
    DMA_END_STATUS.source = &REG_STATUS;
#endif
    return mstatus;
}

ENGINE_INLINE void end_waiting(uint32_t mstatus)
{
#ifdef CDSE_SHARED_IRQ
    __asm__ volatile("csrc mie, %0" ::"r"(CDSE_IRQ_BIT(DMA_IRQ)));
#endif
    __asm__ volatile("csrs mstatus, %0" ::"r"(mstatus & 8));
}

/* Sleeps with interrupts masked, and then lets them in for a moment. */
ENGINE_INLINE void sleep_once(void)
{
    __asm__ volatile("wfi\n\tcsrsi mstatus, 8\n\t" CDSE_IRQ_WINDOW "csrci mstatus, 8");
#ifdef CDSE_SHARED_IRQ
    __asm__ volatile("csrs mie, %0" ::"r"(CDSE_IRQ_BIT(DMA_IRQ))); /* see the handler */
#endif
}

ENGINE_INLINE uint32_t await_transfer(uint32_t command)
{
    uint32_t status, mstatus = begin_waiting();
    DMA_END_STATUS.status = DMA_STATUS_BUSY;
    start_transfer(command);
    do
        sleep_once();
    while ((status = DMA_END_STATUS.status) & DMA_STATUS_BUSY);
    end_waiting(mstatus);
    return status;
}
#else
ENGINE_INLINE uint32_t await_transfer(uint32_t command)
{
    uint32_t status;
    start_transfer(command);
    while ((status = REG_STATUS) & DMA_STATUS_BUSY) {
    }
    return status;
}
#endif

ENGINE_INLINE int run_transfer(engine_op op, int last, const void *in, size_t in_bytes, void *out,
                               size_t out_bytes)
{
    REG_SOURCE = (uintptr_t)in;
    REG_DESTINATION = (uintptr_t)out;
    REG_OUT_BYTES = out_bytes;
    __asm__ volatile("" ::: "memory"); /* the engine reads and writes behind the compiler's back */
    uint32_t status = await_transfer(command_word(op, last, in_bytes));
    __asm__ volatile("" ::: "memory");
    CDSE_FENCE(); /* the output is not read early */
    if (__builtin_expect(status, 0)) {
        REG_STATUS = 0;
        return CDSE_ERROR_ENGINE;
    }
    return CDSE_OK;
}

#if HAS_QUEUE
#include "dma_queue.h"
#endif
#include "bus_master.h"
