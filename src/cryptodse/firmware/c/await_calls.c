/* The last call of each job on a chip that stays alive. The bench replaces the table and its
 * buffers, which take `bytes`, and start.S then begins again at the top. */
#include "cache_upkeep.h"
#include "call_table.h"
#include "cdse_markers.h"

#define WORD sizeof(uintptr_t)
#define MARK(name) __asm__ volatile("slti x0, x0, %0" ::"i"(CDSE_MARKER_##name) : "memory")

void cdse_await_calls(uint8_t *table, size_t bytes)
{
    MARK(CALL_ENDS);
    volatile uintptr_t *outcome = (uintptr_t *)(table + OUTCOME);
    *outcome = FINISHED;
    while (*outcome != FINISHED) { /* reading it back waits for the store */
    }
#ifdef CDSE_CACHE_LINE_BYTES
    upkeep_clean(&(shared_buffer){table, bytes, 1}, 1);
    upkeep_invalidate(table, bytes);
#endif
    MARK(PAUSE);
    __asm__ volatile(".rept 32\n\tnop\n\t.endr\n\t" /* the bench needs a few cycles */
                     "mv sp, %0\n\taddi s0, %0, %1\n\ttail cdse_next_call" ::"r"(table),
                     "i"(FIRST_CALL)
                     : "memory");
}
