/* The mailbox CPU's firmware. It trusts nothing that the host wrote: it works on a copy of the
 * descriptor, and every buffer must lie in shared RAM, or a request could read the keys. */
#include "cdse_mailbox.h"
#include "registers.h"
#include "try.h"
#include "words.h"

#define REQUIRE(condition)                                                                         \
    if (!(condition))                                                                              \
    return CDSE_ERROR_REQUEST

#include "guest_buffers.h"

/* One algorithm. What `target` and `size` are is up to its kind. */
typedef struct {
    unsigned kind;
    const void *target;
    size_t size;
} service;
#include "services.h"

static inline const service *service_of(const cdse_descriptor *asked, unsigned kind)
{
    int exists = asked->algorithm < sizeof services / sizeof *services;
    return exists && services[asked->algorithm].kind == kind ? &services[asked->algorithm] : NULL;
}

/* The slot with this name, or else a free one if `claims`; -1 if there is none. */
static int slot_of(const void **names, int count, const void *name, int claims)
{
    int free = -1;
    for (int slot = 0; name && slot < count; slot++) {
        if (names[slot] == name)
            return slot;
        if (claims && free < 0 && !names[slot])
            free = slot;
    }
    return free;
}

#include "kinds.h"

#if HOST_XLEN == 64
/* After the first two fields, the host's are twice as wide as ours. */
static int copy_descriptor(cdse_descriptor *asked, const void *shared)
{
    typedef uint32_t __attribute__((may_alias)) field;
    enum { FIELDS = sizeof *asked / 4 };
    const volatile field *from = shared;
    field *to = (field *)asked;
    uint32_t upper_halves = 0;
    REQUIRE(borrow(shared, 8 * (FIELDS - 1)));
    to[0] = from[0], to[1] = from[1];
    UNROLLED for (int n = 2; n < FIELDS; n++) {
        to[n] = from[2 * n - 2];
        upper_halves |= from[2 * n - 1];
    }
    REQUIRE(!upper_halves);
    return CDSE_OK;
}
#endif

#if SERVES_LISTS
static int serve(const cdse_descriptor *shared);
static int is_under_way;

static int serve_list(const cdse_descriptor *asked)
{
    enum { DESCRIPTOR_WORDS = 2 + 9 * HOST_XLEN / 32 };
    const volatile uint32_t *next = asked->in;
    REQUIRE(!is_under_way && (uintptr_t)next % 4 == 0);
    int status = CDSE_OK;
    is_under_way = 1;
    while (status == CDSE_OK) {
        return_buffers();
        uint32_t request = borrow((const void *)next, sizeof *next) ? *next : CDSE_REQUEST_LIST;
        if (request == CDSE_REQUEST_END_OF_LIST)
            break;
        if (request) { /* which `serve` refuses if it is out of reach */
            return_buffers();
            CDSE_FENCE(); /* its other fields are not read early */
            status = serve((const cdse_descriptor *)next);
            next += DESCRIPTOR_WORDS;
        }
    }
    is_under_way = 0;
    return status;
}
#endif

static int serve(const cdse_descriptor *shared)
{
    REQUIRE((uintptr_t)shared % 4 == 0 && borrow(shared, sizeof *shared));
    cdse_descriptor asked;
#if HOST_XLEN == 64
    TRY(copy_descriptor(&asked, shared));
#elif defined(__clang__)
    __builtin_memcpy_inline(&asked, shared, sizeof asked);
#else
    asked = *shared;
#endif
    __asm__ volatile("" ::"r"(&asked) : "memory"); /* so that nothing is read a second time */
    switch (asked.request) {
        EACH_KINDS_REQUESTS
#if SERVES_LISTS
    case CDSE_REQUEST_LIST:
        return serve_list(&asked);
#endif
    default:
        return CDSE_ERROR_REQUEST;
    }
}

static inline void send_reply(int reply)
{
    return_buffers();
    CDSE_FENCE(); /* the output is in memory before the host wakes */
    REG_REPLY = reply;
    CDSE_FENCE(); /* or a read of PENDING may pass the reply, and the request be served again */
}

/* Interrupts stay masked: the doorbell only ends the wfi. */
void guest_main(void)
{
    __asm__ volatile("csrw mie, %0" ::"r"(1u << MAILBOX_IRQ));
    for (;;) {
        while (!REG_PENDING)
            __asm__ volatile("wfi" ::: "memory");
        CDSE_FENCE(); /* the request is not read early */
        int reply = serve((const cdse_descriptor *)REG_REQUEST);
        __asm__ volatile("" ::: "memory");
        send_reply(reply);
    }
}

/* The request under way fails, and the next is served. */
void guest_trapped(void)
{
#if SERVES_LISTS
    is_under_way = 0;
#endif
    send_reply(CDSE_ERROR_ENGINE);
    guest_main();
}
