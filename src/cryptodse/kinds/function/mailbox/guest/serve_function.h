/* The request for a function of fixed operands. Part of the mailbox's guest.c. */
#pragma once

/* A service's target checks the function's buffers, and calls it. */
static inline int serve_function(const cdse_descriptor *asked)
{
    const service *named = service_of(asked, KIND_FUNCTION);
    REQUIRE(named);
    return ((int (*)(const cdse_descriptor *))named->target)(asked);
}

#define FUNCTION_REQUESTS                                                                          \
    case CDSE_REQUEST_FUNCTION:                                                                    \
        return serve_function(&asked);
