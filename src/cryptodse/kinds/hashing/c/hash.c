/* The rules of the hash API, checked once for every implementation. */
#include "families.h"
#include "hash_methods.h"

static inline int allows_output(const cdse_hash_algorithm *algorithm, size_t bytes)
{
    return algorithm->digest_bytes ? bytes == algorithm->digest_bytes : bytes <= CDSE_MAX_BYTES;
}

static inline void forget(const cdse_hash_algorithm *algorithm, cdse_hash_context *context)
{
    if (algorithm->methods->release)
        algorithm->methods->release(context);
    context->phase = PHASE_CLOSED;
}

/* A context that is about to be overwritten may be live in another family's engine, which would
 * later save its state over the new message. It may also be uninitialised, so it cannot tell us
 * which engine that is, and each is asked. */
#define DECLARE(family) __attribute__((weak)) void cdse_##family##_forget_context(cdse_hash_context *);
EACH_ENGINE(DECLARE)

static inline void forget_everywhere(const cdse_hash_algorithm *next, cdse_hash_context *context)
{
#define FORGET(family)                                                                             \
    if (cdse_##family##_forget_context)                                                            \
        cdse_##family##_forget_context(context);
    EACH_ENGINE(FORGET)
    forget(next, context);
}

static int closed_on_error(cdse_hash_context *context, int status)
{
    if (status)
        forget(context->algorithm, context);
    return status;
}

int cdse_hash(const cdse_hash_algorithm *algorithm, const void *in, size_t in_bytes, void *out,
              size_t out_bytes)
{
    if (in_bytes > CDSE_MAX_BYTES || !allows_output(algorithm, out_bytes))
        return CDSE_ERROR_LENGTH;
    return algorithm->methods->hash(algorithm, in, in_bytes, out, out_bytes);
}

int cdse_hash_init(cdse_hash_context *context, const cdse_hash_algorithm *algorithm)
{
    forget_everywhere(algorithm, context);
    context->algorithm = algorithm;
    context->phase = PHASE_ABSORBING;
    algorithm->methods->init(context);
    return CDSE_OK;
}

int cdse_hash_update(cdse_hash_context *context, const void *in, size_t bytes)
{
    if (context->phase != PHASE_ABSORBING)
        return CDSE_ERROR_STATE;
    if (bytes > CDSE_MAX_BYTES)
        return CDSE_ERROR_LENGTH;
    return closed_on_error(context, context->algorithm->methods->update(context, in, bytes));
}

static int give_output(cdse_hash_context *context, void *out, size_t bytes)
{
    if (!allows_output(context->algorithm, bytes))
        return CDSE_ERROR_LENGTH;
    TRY(closed_on_error(context, context->algorithm->methods->squeeze(context, out, bytes)));
    context->phase = PHASE_SQUEEZING;
    return CDSE_OK;
}

int cdse_hash_squeeze(cdse_hash_context *context, void *out, size_t bytes)
{
    if (context->phase == PHASE_CLOSED || context->algorithm->digest_bytes)
        return CDSE_ERROR_STATE;
    return give_output(context, out, bytes);
}

int cdse_hash_final(cdse_hash_context *context, void *out, size_t bytes)
{
    if (context->phase == PHASE_CLOSED)
        return CDSE_ERROR_STATE;
    TRY(give_output(context, out, bytes));
    return cdse_hash_release(context);
}

int cdse_hash_clone(cdse_hash_context *copy, const cdse_hash_context *original)
{
    if (original->phase == PHASE_CLOSED)
        return CDSE_ERROR_STATE;
    if (copy == original)
        return CDSE_OK;
    const struct cdse_hash_methods *methods = original->algorithm->methods;
    forget_everywhere(original->algorithm, copy);
    *copy = *original;
    return methods->cloned ? closed_on_error(copy, methods->cloned(copy, original)) : CDSE_OK;
}

int cdse_hash_release(cdse_hash_context *context)
{
    if (context->phase != PHASE_CLOSED)
        forget(context->algorithm, context);
    return CDSE_OK;
}
