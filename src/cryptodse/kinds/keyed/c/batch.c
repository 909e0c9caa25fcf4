/* Batches. Where the key's engine has no queue, cdse_submit does all the work itself. */
#include "batch_methods.h"
#include "families.h"

#define DECLARE(family) __attribute__((weak)) batch_methods_look_up cdse_##family##_batch_methods_of;
EACH_FAMILY(DECLARE)

static const struct cdse_batch_methods *methods_of(const cdse_keyed_algorithm *algorithm)
{
    const struct cdse_batch_methods *methods = NULL;
#define LOOK_UP(family)                                                                            \
    if (!methods && cdse_##family##_batch_methods_of)                                              \
        methods = cdse_##family##_batch_methods_of(algorithm);
    EACH_FAMILY(LOOK_UP)
    return methods;
}

static int can_do(const cdse_keyed_algorithm *algorithm, int direction)
{
    if (direction == CDSE_ENCRYPT)
        return algorithm->encrypt || algorithm->seal || algorithm->mac;
    return direction == CDSE_DECRYPT && (algorithm->decrypt || algorithm->open);
}

static int run_now(cdse_key *key, int direction, const cdse_message *message)
{
    int encrypts = direction == CDSE_ENCRYPT;
    if (key->algorithm->mac)
        return cdse_mac(key, message->in, message->bytes, message->out);
    if (!key->algorithm->seal)
        return (encrypts ? cdse_encrypt : cdse_decrypt)(key, message->iv, message->in,
                                                        message->bytes, message->out);
    return (encrypts ? cdse_seal : cdse_open)(key, message->iv, message->iv_bytes, message->aad,
                                              message->aad_bytes, message->in, message->bytes,
                                              message->out);
}

int cdse_submit(cdse_batch *batch, cdse_key *key, int direction, cdse_message *messages,
                size_t count)
{
    batch->key = NULL; /* so that cdse_wait does not report success for what never began */
    batch->methods = NULL;
    if (!key->algorithm || !can_do(key->algorithm, direction))
        return CDSE_ERROR_STATE;
    if (count > CDSE_MAX_BYTES / sizeof *messages)
        return CDSE_ERROR_LENGTH;
    const struct cdse_batch_methods *methods = count ? methods_of(key->algorithm) : NULL;
    batch->key = key;
    batch->messages = messages;
    batch->count = count;
    batch->direction = direction;
    batch->status = batch->outcome = CDSE_OK;
    if (methods) {
        int status = methods->submit(batch);
        if (status)
            batch->key = NULL;
        else
            batch->methods = methods;
        return status;
    }
    for (cdse_message *each = messages; each != messages + count; each++) {
        if ((each->status = run_now(key, direction, each)))
            batch->status = each->status;
    }
    return CDSE_OK;
}

int cdse_is_done(cdse_batch *batch) { return !batch->methods || batch->methods->is_done(batch); }

int cdse_wait(cdse_batch *batch)
{
    if (!batch->key)
        return CDSE_ERROR_STATE;
    if (batch->methods)
        batch->methods->wait(batch);
    batch->key = NULL;
    batch->methods = NULL;
    for (size_t n = 0; batch->status && n < batch->count; n++)
        TRY(batch->messages[n].status);
    return CDSE_OK;
}
