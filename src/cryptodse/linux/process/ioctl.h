/* Passes requests to the driver's device file. Part of forward.c. */
#pragma once
#include "cdse_ioctl.h"

static long ask_kernel(const cdse_descriptor *asked)
{
    static long device = -1;
    if (device < 0)
        device = SYSTEM(OPENAT, IN_WORKING_FOLDER, DEVICE_FILE, FOR_BOTH);
    return device < 0 ? device : SYSTEM(IOCTL, device, CDSE_IOCTL(SLOT), asked);
}
