/* A whole AEAD message whose tag lies apart from its text. */
#include "aead_methods.h"
#include "families.h"

#define DECLARE(family)                                                                            \
    __attribute__((weak)) seal_detached_look_up cdse_##family##_seal_detached_of;                  \
    __attribute__((weak)) open_detached_look_up cdse_##family##_open_detached_of;
EACH_FAMILY(DECLARE)

/* Sets `method`, unless another family has. */
#define LOOK_UP(function)                                                                          \
    if (!method && function)                                                                       \
        method = function(key->algorithm);
#define LOOK_UP_SEAL(family) LOOK_UP(cdse_##family##_seal_detached_of)
#define LOOK_UP_OPEN(family) LOOK_UP(cdse_##family##_open_detached_of)

static inline int is_aead(const cdse_key *key) { return key->algorithm && key->algorithm->seal; }

int cdse_seal_detached(cdse_key *key, const void *iv, size_t iv_bytes, const void *aad,
                       size_t aad_bytes, const void *in, size_t bytes, void *out, void *tag)
{
    if (!is_aead(key))
        return CDSE_ERROR_STATE;
    if (!allows_aead(key->algorithm, iv_bytes, aad_bytes, bytes))
        return CDSE_ERROR_LENGTH;
    seal_detached_method *method = NULL;
    EACH_FAMILY(LOOK_UP_SEAL)
    if (!method)
        return CDSE_ERROR_STATE;
    return method(key, iv, iv_bytes, aad, aad_bytes, in, bytes, out, tag);
}

int cdse_open_detached(cdse_key *key, const void *iv, size_t iv_bytes, const void *aad,
                       size_t aad_bytes, const void *in, size_t bytes, void *out, const void *tag)
{
    if (!is_aead(key))
        return CDSE_ERROR_STATE;
    if (!allows_aead(key->algorithm, iv_bytes, aad_bytes, bytes))
        return CDSE_ERROR_LENGTH;
    open_detached_method *method = NULL;
    EACH_FAMILY(LOOK_UP_OPEN)
    if (!method)
        return CDSE_ERROR_STATE;
    int status = method(key, iv, iv_bytes, aad, aad_bytes, in, bytes, out, tag);
    if (status) /* whatever the reason, the plaintext has not been authenticated */
        __builtin_memset(out, 0, bytes);
    return status;
}
