/* Walks a scatterlist. */
#include "engines.h"

size_t cdse_run_at(struct cursor *at, size_t bytes, u8 **address)
{
    *address = NULL;
    if (!bytes)
        return 0;
    while (at->offset >= at->entry->length) {
        at->offset -= at->entry->length;
        at->entry = sg_next(at->entry);
    }
    *address = (u8 *)sg_virt(at->entry) + at->offset;
    return min(bytes, at->entry->length - at->offset);
}

void cdse_copy_from(struct cursor *from, void *to, size_t bytes)
{
    u8 *address;
    for (size_t run; (run = cdse_run_at(from, bytes, &address)); bytes -= run, to += run) {
        memcpy(to, address, run);
        from->offset += run;
    }
}

void cdse_copy_to(struct cursor *to, const void *from, size_t bytes)
{
    u8 *address;
    for (size_t run; (run = cdse_run_at(to, bytes, &address)); bytes -= run, from += run) {
        memcpy(address, from, run);
        to->offset += run;
    }
}
