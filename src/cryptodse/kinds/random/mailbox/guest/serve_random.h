/* The requests for the TRNG. Part of the mailbox's guest.c. */
#pragma once

static inline int serve_random(const cdse_descriptor *asked)
{
    REQUIRE(borrow(asked->out, asked->out_bytes));
    int is_raw = asked->request == CDSE_REQUEST_TRNG_RAW;
    return (is_raw ? cdse_trng_raw : cdse_trng_read)(asked->out, asked->out_bytes);
}

#define RANDOM_REQUESTS                                                                            \
    case CDSE_REQUEST_TRNG_START:                                                                  \
        return cdse_trng_start();                                                                  \
    case CDSE_REQUEST_TRNG_READ:                                                                   \
    case CDSE_REQUEST_TRNG_RAW:                                                                    \
        return serve_random(&asked);
