#include "cache_upkeep.h"

void upkeep_before_engine(const void *buffer, size_t bytes)
{
#ifdef CDSE_CACHE_CLEANS_ALL /* the call with no buffer comes last, and serves for them all */
    if (buffer)
        return;
    bytes = 1;
#endif
    upkeep_clean(&(shared_buffer){buffer, bytes, 0}, 1);
}

void upkeep_after_engine(const void *buffer, size_t bytes) { upkeep_invalidate(buffer, bytes); }
