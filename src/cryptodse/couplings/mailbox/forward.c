/* The API on the host: every call becomes a request. Each kind of algorithm brings its own calls. */
#define JOB_CLEANS /* its descriptor */
#include "cache_upkeep.h"
#include "cdse_mailbox.h"
#include "family.h"
#include "names.h"
#include "registers.h"
#include "try.h"

/* The interrupt wakes the CPU but is never taken, so it needs no handler. Others are served
 * whenever they wake it. */
static inline __attribute__((always_inline)) void sleep_once(uint32_t enabled)
{
    __asm__ volatile("csrs mie, %0\n\twfi\n\tcsrc mie, %0\n\tcsrs mstatus, %1\n\t"
                     CDSE_IRQ_WINDOW "csrci mstatus, 8"
                     :
                     : "r"(CDSE_IRQ_BIT(MAILBOX_IRQ)), "r"(enabled)
                     : "memory");
}

static inline __attribute__((always_inline)) void await_reply(uint32_t enabled)
{
    do
        sleep_once(enabled);
    while (REG_PENDING);
}

#if HAS_QUEUE
#include "forward_later.h"
#endif

int cdse_mailbox_call(const cdse_descriptor *descriptor)
{
#if HAS_QUEUE
    finish_posted();
#endif
#ifdef CDSE_CACHE_LINE_BYTES
    upkeep_clean(&(shared_buffer){descriptor, sizeof *descriptor, 0}, 1);
#endif
    uint32_t mstatus;
    __asm__ volatile("csrrci %0, mstatus, 8" : "=r"(mstatus)::"memory");
    CDSE_FENCE(); /* the request is in memory before the doorbell rings */
    REG_REQUEST = (uintptr_t)descriptor;
    CDSE_FENCE(); /* or a read of PENDING may pass the doorbell */
    await_reply(mstatus & 8);
    CDSE_FENCE(); /* the reply and the output are not read early */
    int reply = (int8_t)REG_REPLY;
    __asm__ volatile("csrs mstatus, %0" ::"r"(mstatus & 8) : "memory");
    return reply;
}

#include "forward_cache.h"

/* Makes a request whose descriptor has the lengths of its buffers. */
#define ASK(...) call_with_upkeep(&(cdse_descriptor){__VA_ARGS__})

#include "forwarded.h"
