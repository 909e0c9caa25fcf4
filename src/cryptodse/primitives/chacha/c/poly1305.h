/* Poly1305 on the CPU, in limbs as wide as its registers.
 *
 * The sum is 128 bits of whole limbs, and a few more in `top`. Clamping leaves each limb of r four
 * bits short, so that a column of products cannot overflow. It also makes every limb but the first
 * a multiple of 4. A product at 2^128 or above therefore wraps round as r / 4 * 5, since 2^130 is 5. */
#pragma once
#include "settings.h"
#include "words.h"

#if __riscv_xlen == 64 && TUNED
typedef uint64_t limb;
typedef unsigned __int128 wide;
#define load_limb load64
#define store_limb store64
#define FIRST_CLAMP 0x0ffffffc0fffffff
#define OTHER_CLAMP 0x0ffffffc0ffffffc
#else
typedef uint32_t limb;
typedef uint64_t wide;
#define load_limb load32
#define store_limb store32
#define FIRST_CLAMP 0x0fffffff
#define OTHER_CLAMP 0x0ffffffc
#endif
enum { LIMB_BITS = 8 * sizeof(limb), LIMBS = 16 / sizeof(limb) };
#define EACH_LIMB(n) UNROLLED for (int n = 0; n < LIMBS; n++)

typedef struct {
    limb r[LIMBS], s[LIMBS], sum[LIMBS], top;
} poly1305;

static void begin_sum(poly1305 *self, const uint8_t one_time_key[32])
{
    EACH_LIMB(n) {
        self->r[n] = load_limb(one_time_key + n * sizeof(limb)) & (n ? OTHER_CLAMP : FIRST_CLAMP);
        self->s[n] = load_limb(one_time_key + 16 + n * sizeof(limb));
        self->sum[n] = 0;
    }
    self->top = 0;
}

/* `bytes` is a multiple of 16. `high` is each block's bit 128. */
__attribute__((noinline)) static void absorb_blocks(poly1305 *self, const uint8_t *in, size_t bytes,
                                                    limb high)
{
    limb r[LIMBS], wrapped[LIMBS], sum[LIMBS], top = self->top;
    EACH_LIMB(n) r[n] = self->r[n], wrapped[n] = r[n] + (r[n] >> 2), sum[n] = self->sum[n];

    for (const uint8_t *end = in + bytes; in != end; in += 16) {
        /* Whatever is above 2^130 is folded in with the block, so one carry chain does for both. */
        wide carry = (top >> 2) * 5;
        EACH_LIMB(n) {
            carry += (wide)sum[n] + load_limb(in + n * sizeof(limb));
            sum[n] = carry;
            carry >>= LIMB_BITS;
        }
        top = (top & 3) + (limb)carry + high;

        limb product[LIMBS], spill = 0;
        EACH_LIMB(column) {
            /* `top` is at most 6, so its product fits a limb. */
            wide total = (wide)spill + (column ? (limb)(top * wrapped[column]) : 0);
            EACH_LIMB(n) total += (wide)sum[n] * (n <= column ? r[column - n] : wrapped[LIMBS + column - n]);
            product[column] = total;
            spill = total >> LIMB_BITS;
        }
        EACH_LIMB(n) sum[n] = product[n];
        top = spill + top * r[0];
    }
    EACH_LIMB(n) self->sum[n] = sum[n];
    self->top = top;
}

/* Any length. A short last block is filled with zeros, or else `is_marked` with the byte 1. */
static void absorb(poly1305 *self, const uint8_t *in, size_t bytes, int is_marked)
{
    size_t whole = bytes & ~(size_t)15;
    if (whole)
        absorb_blocks(self, in, whole, 1);
    if (whole < bytes) {
        _Alignas(8) uint8_t last[16] = {0};
        __builtin_memcpy(last, in + whole, bytes - whole);
        last[bytes - whole] = is_marked;
        absorb_blocks(self, last, 16, !is_marked);
    }
}

static void end_sum(const poly1305 *self, uint8_t tag[16])
{
    /* The sum is over the prime just if adding 5 more takes it to 2^130. */
    limb folded = (self->top >> 2) * 5;
    wide carry = (wide)folded + 5;
    EACH_LIMB(n) carry = (carry + self->sum[n]) >> LIMB_BITS;
    limb is_over = ((self->top & 3) + (limb)carry) >> 2;

    carry = (wide)folded + is_over * 5;
    EACH_LIMB(n) {
        carry += (wide)self->sum[n] + self->s[n];
        store_limb(tag + n * sizeof(limb), carry);
        carry >>= LIMB_BITS;
    }
}
