/* The ioctl that takes a descriptor for the engine in `slot`: _IOW('C', slot, cdse_descriptor). */
#pragma once
#include "cdse_mailbox.h"

#define CDSE_IOCTL(slot) (1u << 30 | (unsigned)sizeof(cdse_descriptor) << 16 | 'C' << 8 | (slot))
