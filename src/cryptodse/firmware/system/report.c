/* What a program reports with. */
#include "cdse_program.h"
#include "events.h"

void cdse_output(const void *data, size_t bytes)
{
    for (const uint8_t *next = data; bytes--;)
        REPORT(OUTPUTS, *next++);
}

/* The name is sent now, since its memory may hold another by the end of the run. */
void cdse_region_begin(const char *name)
{
    while (*name)
        REPORT(NAMES, (uint8_t)*name++);
    REPORT(REGION_BEGINS, 0);
}

void cdse_region_end(void) { REPORT(REGION_ENDS, 0); }
