#include "engine.h"

/* Reading the status lowers the interrupt line. */
#ifdef CDSE_SHARED_IRQ /* Each engine's driver has these two, and any one serves them all. */
__attribute__((weak)) dma_ending DMA_END_STATUS;

__attribute__((weak, interrupt("machine"))) void cdse_irq_11(void)
{
    DMA_END_STATUS.status = *DMA_END_STATUS.source;
    /* Another engine may have ended a batch, and hold the line up until that is waited for. */
    __asm__ volatile("csrc mie, %0" ::"r"(1u << 11));
}
#else
dma_ending DMA_END_STATUS;

__attribute__((interrupt("machine"))) void DMA_HANDLER(void) { DMA_END_STATUS.status = REG_STATUS; }
#endif
