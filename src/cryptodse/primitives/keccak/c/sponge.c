/* The API as a sponge in software (FIPS 202 sections 4 and 5), on any permutation. */
#include "cdse_keccak.h"
#include "hash_methods.h"
#include "lanes.h"

typedef struct {
    lane state[25];
    size_t position; /* bytes of this block absorbed, or squeezed */
} __attribute__((may_alias)) sponge;

_Static_assert(sizeof(sponge) <= sizeof(((cdse_hash_context *)0)->state), "context too small");

static void xor_partial_lane(lane *state, size_t position, const uint8_t *in, size_t bytes)
{
    uint8_t padded[8] = {0};
    for (size_t n = 0; n < bytes; n++)
        padded[position % 8 + n] = in[n];
    xor_lane(&state[position / 8], load32(padded), load32(padded + 4));
}

static void xor_bytes(lane *state, size_t position, const uint8_t *in, size_t bytes)
{
    size_t head = smaller(-position % 8, bytes);
    if (head)
        xor_partial_lane(state, position, in, head);
    lane *target = &state[(position + head) / 8];
    bytes -= head;
    in += head;
#if __riscv_xlen == 64
    if ((uintptr_t)in % 8 == 0) {
        for (; bytes >= 8; bytes -= 8, in += 8)
            *(aligned_double *)target++ ^= *(const aligned_double *)in;
    }
#endif
#ifdef __clang__
#pragma clang loop unroll_count(LANES_INTERLEAVED ? 1 : 4)
#endif
    for (const uint8_t *end = in + (bytes & ~7u); in != end; in += 8)
        xor_lane(target++, load32(in), load32(in + 4));
    if (bytes % 8)
        xor_partial_lane(target, 0, in, bytes % 8);
}

static void copy_bytes(const lane *state, size_t position, uint8_t *out, size_t bytes)
{
    for (size_t index = position / 8, skip = position % 8; bytes; index++, skip = 0) {
        lane value = read_lane(state, index);
        size_t count = smaller(8 - skip, bytes);
        if (count == 8) {
            store32(out, value.word[0]);
            store32(out + 4, value.word[1]);
        } else {
            uint64_t bits = (uint64_t)value.word[1] << 32 | value.word[0];
            for (size_t n = 0; n < count; n++)
                out[n] = bits >> 8 * (skip + n);
        }
        out += count;
        bytes -= count;
    }
}

static void init(cdse_hash_context *context)
{
    sponge *self = (sponge *)context->state;
    clear_state(self->state);
    self->position = 0;
}

static int update(cdse_hash_context *context, const uint8_t *in, size_t bytes)
{
    sponge *self = (sponge *)context->state;
    size_t rate = context->algorithm->block_bytes;
    while (bytes) {
        size_t count = smaller(rate - self->position, bytes);
        xor_bytes(self->state, self->position, in, count);
        in += count;
        bytes -= count;
        self->position += count;
        if (self->position == rate) {
            self->position = 0;
            TRY(permute(self->state));
        }
    }
    return CDSE_OK;
}

static int squeeze(cdse_hash_context *context, uint8_t *out, size_t bytes)
{
    sponge *self = (sponge *)context->state;
    size_t rate = context->algorithm->block_bytes;
    if (context->phase == PHASE_ABSORBING) {
        uint8_t suffix = context->algorithm->variant;
        xor_partial_lane(self->state, self->position, &suffix, 1);
        xor_lane(&self->state[rate / 8 - 1], 0, 0x80000000u);
        self->position = rate;
    }
    while (bytes) {
        if (self->position == rate) {
            self->position = 0;
            TRY(permute(self->state));
        }
        size_t count = smaller(rate - self->position, bytes);
        copy_bytes(self->state, self->position, out, count);
        out += count;
        bytes -= count;
        self->position += count;
    }
    return CDSE_OK;
}

static int hash(const cdse_hash_algorithm *algorithm, const uint8_t *in, size_t in_bytes,
                uint8_t *out, size_t out_bytes)
{
    cdse_hash_context context;
    context.algorithm = algorithm;
    context.phase = PHASE_ABSORBING;
    init(&context);
    TRY(update(&context, in, in_bytes));
    return squeeze(&context, out, out_bytes);
}

static const struct cdse_hash_methods methods = {
    .hash = hash, .init = init, .update = update, .squeeze = squeeze};

#include "algorithms.h"

int cdse_keccak_f1600(void *bytes)
{
#ifdef LANES_OFFLOADED
    return engine_run(OP_PERMUTE, 0, bytes, STATE_BYTES, bytes, STATE_BYTES);
#else
    if (!LANES_INTERLEAVED && !LANES_COMPLEMENTED && (uintptr_t)bytes % 8 == 0)
        return permute(bytes);
    lane state[25];
    clear_state(state);
    xor_bytes(state, 0, bytes, STATE_BYTES);
    permute(state);
    copy_bytes(state, 0, bytes, STATE_BYTES);
    return CDSE_OK;
#endif
}
