#include "engine.h"

dma_ending DMA_END_STATUS;

/* Reading the status lowers the interrupt line. */
__attribute__((interrupt("machine"))) void DMA_HANDLER(void) { DMA_END_STATUS.status = REG_STATUS; }
