/* The dma transport. */
#pragma once

#if DMA_USE_INTERRUPT
extern volatile uint32_t DMA_END_STATUS; /* written by the interrupt handler */

ENGINE_INLINE uint32_t await_transfer(uint32_t command)
{
    /* Interrupts stay masked from the check to the wfi, which wakes regardless. Otherwise one
     * that came between the two would leave the CPU asleep for good. */
    uint32_t mstatus, status;
    __asm__ volatile("csrrci %0, mstatus, 8" : "=r"(mstatus));
    __asm__ volatile("csrs mie, %0" ::"r"(1u << DMA_IRQ));
    DMA_END_STATUS = DMA_STATUS_BUSY;
    REG_COMMAND = command;
    do
        __asm__ volatile("wfi\n\tcsrsi mstatus, 8\n\tcsrci mstatus, 8");
    while ((status = DMA_END_STATUS) & DMA_STATUS_BUSY);
    __asm__ volatile("csrs mstatus, %0" ::"r"(mstatus & 8));
    return status;
}
#else
ENGINE_INLINE uint32_t await_transfer(uint32_t command)
{
    uint32_t status;
    REG_COMMAND = command;
    while ((status = REG_STATUS) & DMA_STATUS_BUSY) {
    }
    return status;
}
#endif

ENGINE_INLINE int engine_run(engine_op op, int last, const void *in, size_t in_bytes, void *out,
                             size_t out_bytes)
{
    REG_SOURCE = (uintptr_t)in;
    REG_DESTINATION = (uintptr_t)out;
    REG_OUT_BYTES = out_bytes;
    __asm__ volatile("" ::: "memory"); /* the engine reads and writes behind the compiler's back */
    uint32_t status = await_transfer(command_word(op, last, in_bytes));
    __asm__ volatile("" ::: "memory");
    if (__builtin_expect(status, 0)) {
        REG_STATUS = 0;
        return CDSE_ERROR_ENGINE;
    }
    return CDSE_OK;
}
