/* The API on a core that holds the sponge. */
#include "cdse_keccak.h"
#include "sizes.h"

#define MAX_GRANULE WORD_BYTES
#define GRANULE(algorithm) MAX_GRANULE
#define core_was_reset() ((void)0)
#include "engine_hash.h"

#include "algorithms.h"

#ifdef OP_PERMUTE
int cdse_keccak_f1600(void *state)
{
    return run_alone(OP_PERMUTE.code, 0, state, STATE_BYTES, state, STATE_BYTES);
}
#endif
