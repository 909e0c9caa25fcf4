/* The state as the permutation wants it: its lanes may be interleaved, and some complemented. */
#pragma once
#include "layout.h"
#include "sizes.h"
#include "words.h"

typedef struct {
    uint32_t word[2];
} __attribute__((aligned(8), may_alias)) lane;

#ifdef LANES_OFFLOADED
#include "engine.h"
static int permute(lane *state)
{
    return engine_run(OP_PERMUTE, 0, state, STATE_BYTES, state, STATE_BYTES);
}
#else
void keccak_rounds(lane *state);
static inline int permute(lane *state)
{
    keccak_rounds(state);
    return CDSE_OK;
}
#endif

/* Exchange the bit of the index that picks the word with the bit of weight `shift`. */
static inline void exchange(lane *value, int shift)
{
    uint32_t mask = 0xffffffffu / ((1u << shift) + 1);
    uint32_t moved = ((value->word[0] >> shift) ^ value->word[1]) & mask;
    value->word[1] ^= moved;
    value->word[0] ^= moved << shift;
}

static inline lane to_stored(lane value)
{
    UNROLLED for (int shift = 16; LANES_INTERLEAVED && shift >= 1; shift /= 2)
        exchange(&value, shift);
    return value;
}

static inline lane from_stored(lane value)
{
    UNROLLED for (int shift = 1; LANES_INTERLEAVED && shift <= 16; shift *= 2)
        exchange(&value, shift);
    return value;
}

static inline uint32_t complement_of(size_t index) { return -(LANES_COMPLEMENTED >> index & 1); }

static inline void clear_state(lane *state)
{
    UNROLLED for (size_t n = 0; n < 25; n++)
        state[n] = (lane){{complement_of(n), complement_of(n)}};
}

static inline void xor_lane(lane *target, uint32_t low, uint32_t high)
{
    lane value = to_stored((lane){{low, high}});
    target->word[0] ^= value.word[0];
    target->word[1] ^= value.word[1];
}

static inline lane read_lane(const lane *state, size_t index)
{
    lane value = from_stored(state[index]);
    return (lane){{value.word[0] ^ complement_of(index), value.word[1] ^ complement_of(index)}};
}
