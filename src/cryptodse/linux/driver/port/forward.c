/* Takes the place of a mailbox's forward.c: the same requests, with the kernel's waiting. */
#include "cache_upkeep.h"
#include "cdse_mailbox.h"
#include "family.h"
#include "names.h"
#include "registers.h"
#include "try.h"

static void ring(uint32_t descriptor)
{
    CDSE_FENCE(); /* the request is in memory before the doorbell rings */
    REG_REQUEST = descriptor;
    CDSE_FENCE(); /* or a read of PENDING may pass the doorbell */
}

static int await_reply(uint32_t *reply)
{
    if (REG_PENDING)
        return 0;
    CDSE_FENCE();
    *reply = (int8_t)REG_REPLY;
    return 1;
}

static const struct cdse_linux_waiting waiting = {ring, await_reply};

#include "forward_cache.h"

#define KEEPS_NAMES 1
#define ASK(...) call_with_upkeep(&(cdse_descriptor){__VA_ARGS__})

#include "forwarded.h"
