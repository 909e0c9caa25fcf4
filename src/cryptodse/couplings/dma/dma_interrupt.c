#include "engine.h"

volatile uint32_t DMA_END_STATUS;

/* Reading the status lowers the interrupt line. */
__attribute__((interrupt("machine"))) void DMA_HANDLER(void) { DMA_END_STATUS = REG_STATUS; }
