/* The rules of a cipher or an AEAD in parts, checked once for every implementation. */
#include "aead_methods.h"
#include "cipher_blocks.h"
#include "families.h"

enum { CLOSED, BEFORE_TEXT, IN_TEXT };

/* A family that keeps something outside a context exports FAMILY(forget_cipher), which must not
 * read the context. */
#define DECLARE(family)                                                                            \
    __attribute__((weak)) aead_methods_look_up cdse_##family##_aead_methods_of;                    \
    __attribute__((weak)) void cdse_##family##_forget_cipher(const cdse_cipher_context *);
EACH_FAMILY(DECLARE)

static const struct cdse_aead_methods *methods_of(const cdse_keyed_algorithm *aead)
{
    const struct cdse_aead_methods *methods = NULL;
#define LOOK_UP(family)                                                                            \
    if (!methods && cdse_##family##_aead_methods_of)                                               \
        methods = cdse_##family##_aead_methods_of(aead);
    EACH_FAMILY(LOOK_UP)
    return methods;
}

static inline void forget_everywhere(const cdse_cipher_context *context)
{
#define FORGET(family)                                                                             \
    if (cdse_##family##_forget_cipher)                                                             \
        cdse_##family##_forget_cipher(context);
    EACH_FAMILY(FORGET)
}

static int closed_on_error(cdse_cipher_context *context, int status)
{
    if (status)
        cdse_cipher_release(context);
    return status;
}

/* It is not, once its key has been wiped or loaded for another algorithm. */
static inline int is_live(const cdse_cipher_context *context)
{
    return context->phase != CLOSED && context->key->algorithm == context->algorithm;
}

/* Whether CCM has had less than cdse_cipher_init announced. */
static inline int lacks_aad(const cdse_cipher_context *context)
{
    return is_ccm(context->algorithm) && context->aad_bytes < context->aad_limit;
}

static inline int lacks_text(const cdse_cipher_context *context)
{
    return is_ccm(context->algorithm) && context->text_bytes < context->text_limit && context->methods;
}

int cdse_cipher_init(cdse_cipher_context *context, cdse_key *key, int direction, const void *iv,
                     size_t iv_bytes, size_t aad_bytes, size_t text_bytes)
{
    const cdse_keyed_algorithm *algorithm = key->algorithm;
    const struct cdse_aead_methods *methods = NULL;
    if (!algorithm || (direction != CDSE_ENCRYPT && direction != CDSE_DECRYPT))
        return CDSE_ERROR_STATE;
    int has_totals = is_ccm(algorithm);
    if (algorithm->seal) {
        if (!(methods = methods_of(algorithm)))
            return CDSE_ERROR_STATE;
        if (!allows_aead(algorithm, iv_bytes, has_totals ? aad_bytes : 0, has_totals ? text_bytes : 0))
            return CDSE_ERROR_LENGTH;
    } else {
        if (!method_of(algorithm, direction) || is_xts(algorithm))
            return CDSE_ERROR_STATE;
        if (!is_ecb(algorithm) && iv_bytes != 16)
            return CDSE_ERROR_LENGTH;
    }

    forget_everywhere(context);
    context->key = key;
    context->algorithm = algorithm;
    context->methods = methods;
    context->phase = BEFORE_TEXT;
    context->direction = direction;
    context->aad_bytes = context->text_bytes = 0;
    context->aad_limit = has_totals ? aad_bytes : UINT32_MAX;
    context->text_limit = has_totals ? text_bytes : UINT32_MAX;
    if (methods)
        return closed_on_error(context, methods->init(context, iv, iv_bytes));
    if (!is_ecb(algorithm))
        __builtin_memcpy(chaining_of(context)->iv, iv, 16);
    if (has_short_counter(algorithm)) {
        context->aad_limit = 0;
        context->text_limit = bytes_left_in_counter(iv);
    }
    return CDSE_OK;
}

int cdse_cipher_aad(cdse_cipher_context *context, const void *aad, size_t bytes)
{
    if (!is_live(context) || !context->methods || context->phase != BEFORE_TEXT)
        return CDSE_ERROR_STATE;
    if (bytes > CDSE_MAX_BYTES || bytes > context->aad_limit - context->aad_bytes)
        return CDSE_ERROR_LENGTH;
    TRY(closed_on_error(context, context->methods->aad(context, aad, bytes)));
    context->aad_bytes += bytes;
    return CDSE_OK;
}

int cdse_cipher_update(cdse_cipher_context *context, const void *in, size_t bytes, void *out,
                       size_t *out_bytes)
{
    if (!is_live(context))
        return CDSE_ERROR_STATE;
    if (bytes > CDSE_MAX_BYTES || bytes > context->text_limit - context->text_bytes)
        return CDSE_ERROR_LENGTH;
    if (lacks_aad(context))
        return CDSE_ERROR_LENGTH;

    size_t given = bytes;
    int status;
    if (context->methods) {
        status = context->methods->update(context, in, bytes, out);
    } else if (is_ctr(context->algorithm)) {
        status = update_ctr(context, in, bytes, out);
    } else {
        status = update_blocks(context, in, bytes, out);
        given = (context->text_bytes % 16 + bytes) & ~15u;
    }
    TRY(closed_on_error(context, status));
    context->phase = IN_TEXT;
    context->text_bytes += bytes;
    if (out_bytes)
        *out_bytes = given;
    return CDSE_OK;
}

int cdse_cipher_final(cdse_cipher_context *context, void *tag)
{
    if (!is_live(context))
        return CDSE_ERROR_STATE;
    int ends_within_a_block = context->text_bytes & (context->algorithm->multiple_bytes - 1);
    if (ends_within_a_block || lacks_aad(context) || lacks_text(context))
        return CDSE_ERROR_LENGTH;
    int status = context->methods ? context->methods->tag(context, tag) : CDSE_OK;
    cdse_cipher_release(context);
    return status;
}

int cdse_cipher_check(cdse_cipher_context *context, const void *tag)
{
    if (!is_live(context) || !context->methods)
        return CDSE_ERROR_STATE;
    uint8_t right[16];
    size_t tag_bytes = context->key->tag_bytes;
    TRY(cdse_cipher_final(context, right));
    uint32_t differs = 0;
    ROLLED for (size_t n = 0; n < tag_bytes; n++)
        differs |= right[n] ^ ((const uint8_t *)tag)[n];
    return differs ? CDSE_ERROR_TAG : CDSE_OK;
}

int cdse_cipher_release(cdse_cipher_context *context)
{
    forget_everywhere(context);
    UNROLLED for (size_t n = 0; n < sizeof *context / 4; n++)
        ((volatile unaligned_word *)context)[n] = 0; /* even if nothing reads it again */
    return CDSE_OK;
}
