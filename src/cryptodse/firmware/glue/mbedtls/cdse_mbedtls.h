/* What the parts of the glue for Mbed TLS share. */
#pragma once
#include "mbedtls/build_info.h"
#include "mbedtls/error.h"

#include "cdse_aes.h"
#include "cdse_markers.h"
#include "cdse_sha2.h"

#if MBEDTLS_VERSION_MAJOR != 3
#error "the mbedtls glue is for Mbed TLS 3"
#endif

/* Mbed TLS picks an algorithm at run time, but the engines hold only those that the config lists.
 * ALGORITHM(SHA_224, sha_224) is the descriptor if that is listed. Otherwise the simulation stops
 * in a function that UNLISTED(sha_224) has defined, and names the algorithm after it. */
#define UNLISTED(name)                                                                             \
    __attribute__((noinline, unused)) static const void *unlisted_##name(void)                     \
    {                                                                                              \
        __asm__ volatile("slti x0, x0, %0" ::"i"(CDSE_MARKER_HALT));                               \
        __builtin_trap();                                                                          \
    }
#define ALGORITHM(NAME, name) (IS_ONE(CDSE_USES_##NAME) ? &cdse_##name : unlisted_##name())
/* An undefined macro stays as its name, which is longer than one character. */
#define IS_ONE(macro) (sizeof AS_STRING(macro) == sizeof "1")
#define AS_STRING(text) #text

/* `bad_input` is the module's own code for a wrong length or order of calls. */
static inline int as_mbedtls(int status, int bad_input)
{
    if (status == CDSE_OK)
        return 0;
    if (status == CDSE_ERROR_LENGTH || status == CDSE_ERROR_STATE)
        return bad_input;
    return MBEDTLS_ERR_PLATFORM_HW_ACCEL_FAILED;
}

static inline void erase(void *secret, size_t bytes)
{
    __builtin_memset(secret, 0, bytes);
    __asm__ volatile("" ::"r"(secret) : "memory"); /* even if nothing reads it again */
}
