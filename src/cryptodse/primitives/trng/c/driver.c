/* The TRNG's calls. The cut-offs suit a source with half a bit of min-entropy in each sample: set
 * them for what an assessment of your silicon finds. */
#include "engine.h"
#include "erase.h"
#include "settings.h"
#include "try.h"

#ifndef CDSE_TRNG_REPETITION_CUTOFF
#define CDSE_TRNG_REPETITION_CUTOFF USUAL_REPETITION_CUTOFF
#endif
#ifndef CDSE_TRNG_PROPORTION_CUTOFF
#define CDSE_TRNG_PROPORTION_CUTOFF USUAL_PROPORTION_CUTOFF
#endif
_Static_assert(CDSE_TRNG_REPETITION_CUTOFF < 256 && CDSE_TRNG_PROPORTION_CUTOFF <= 1024,
               "the core cannot count so far");

static enum { OFF, ONLY_RAW, STARTED } state;

__attribute__((noinline)) static int command(engine_op op, const void *in, size_t in_bytes,
                                             void *out, size_t out_bytes)
{
    int status = engine_run((engine_op){.code = op.code}, 0, in, in_bytes, out, out_bytes);
    if (status) /* the core was reset */
        state = OFF;
    return status;
}

static int start(void)
{
    static const uint32_t cutoffs = CDSE_TRNG_REPETITION_CUTOFF | CDSE_TRNG_PROPORTION_CUTOFF << 16;
    TRY(command(OP_START, &cutoffs, sizeof cutoffs, NULL, 0));
    state = STARTED;
    return CDSE_OK;
}

static int judge(void)
{
    uint32_t alarms = UINT32_MAX;
    TRY(command(OP_STATUS, NULL, 0, &alarms, sizeof alarms));
    if (!alarms)
        return CDSE_OK;
    state = ONLY_RAW;
    return CDSE_ERROR_ENTROPY;
}

int cdse_trng_start(void)
{
    TRY(start());
    return judge();
}

static int read_and_judge(void *out, size_t bytes)
{
    if (state != STARTED)
        TRY(start());
    TRY(command(OP_READ, NULL, 0, out, bytes));
    return judge();
}

int cdse_trng_read(void *out, size_t bytes)
{
    if (bytes > CDSE_MAX_BYTES)
        return CDSE_ERROR_LENGTH;
    int status = read_and_judge(out, bytes);
    if (status) /* what came before the alarm is suspect too */
        erase(out, bytes);
    return status;
}

int cdse_trng_raw(void *out, size_t bytes)
{
    if (bytes > CDSE_MAX_BYTES)
        return CDSE_ERROR_LENGTH;
    if (state == OFF)
        TRY(start());
    state = ONLY_RAW;
    return command(OP_RAW, NULL, 0, out, bytes);
}

#include "cdse_trng_seed.h"
