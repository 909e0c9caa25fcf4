/* For a call that is in order, but that this core or its driver cannot serve. */
#pragma once
#include "cdse_markers.h"
#include "cryptodse.h"

/* On a chip the hint instruction does nothing, and the caller gets the status. A simulation stops
 * at it, and `firmware/refusals.py` explains why from the name of the function that it is in. */
static inline __attribute__((always_inline)) int refuse(void)
{
    __asm__ volatile("slti x0, x0, %0" ::"i"(CDSE_MARKER_HALT));
    return CDSE_ERROR_STATE;
}
