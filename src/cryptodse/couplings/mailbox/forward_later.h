/* A request that the host posts, and waits for later. Part of forward.c. */
#pragma once

/* Where that request wants its reply, if there is one. */
static int *posted_reply;

static inline __attribute__((always_inline)) void idle_until_reply(uint32_t enabled)
{
    while (REG_PENDING)
        sleep_once(enabled);
}

static void finish_posted(void)
{
    if (!posted_reply)
        return;
    uint32_t mstatus;
    __asm__ volatile("csrrci %0, mstatus, 8" : "=r"(mstatus)::"memory");
    idle_until_reply(mstatus & 8);
    CDSE_FENCE(); /* the reply and the outputs are not read early */
    *posted_reply = (int8_t)REG_REPLY;
    posted_reply = NULL;
    __asm__ volatile("csrs mstatus, %0" ::"r"(mstatus & 8) : "memory");
}

/* No other request may be posted. The descriptor must stay in place until the reply. */
static inline void post(const cdse_descriptor *descriptor, int *reply)
{
#ifdef CDSE_CACHE_LINE_BYTES
    upkeep_clean(&(shared_buffer){descriptor, sizeof *descriptor, 0}, 1);
#endif
    posted_reply = reply;
    __asm__ volatile("" ::: "memory");
    CDSE_FENCE(); /* the request is in memory before the doorbell rings */
    REG_REQUEST = (uintptr_t)descriptor;
    CDSE_FENCE(); /* or a read of PENDING may pass the doorbell */
}
