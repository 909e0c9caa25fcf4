/* The C API in a process, for a family that the kernel serves. Every call becomes a mailbox's
 * request, which `way.h` passes on. */
#include "cdse_mailbox.h"
#include "family.h"
#include "names.h"
#include "system_calls.h"
#include "try.h"

static int status_of(long result)
{
    switch (-result) {
    case EIO:
        return CDSE_ERROR_ENGINE;
    case EINVAL:
        return CDSE_ERROR_LENGTH;
    case EBADMSG:
        return CDSE_ERROR_TAG;
    case EOPNOTSUPP:
        return CDSE_ERROR_STATE;
    default:
        return result < 0 ? CDSE_ERROR_REQUEST : -result;
    }
}

#include "way.h"

static int ask(const cdse_descriptor *asked) { return status_of(ask_kernel(asked)); }

#define cdse_mailbox_call ask
#define KEEPS_NAMES 0 /* the kernel has room for more than that list */
#define ASK(...) ask(&(cdse_descriptor){__VA_ARGS__})

#include "forwarded.h"
