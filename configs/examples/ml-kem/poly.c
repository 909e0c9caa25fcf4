#include "poly.h"

#include <string.h>

#include "fips202.h"

#define INLINE static inline __attribute__((always_inline))
#define BY_FOURS _Pragma("clang loop unroll_count(4)")

/* 17 to the bit-reversed powers, times 2^16. */
static const int16_t zetas[128] = {
    -1044,  -758,  -359, -1517,  1493,  1422,   287,   202,  -171,   622,  1577,   182,   962,
    -1202, -1474,  1468,   573, -1325,   264,   383,  -829,  1458, -1602,  -130,  -681,  1017,
      732,   608, -1542,   411,  -205, -1571,  1223,   652,  -552,  1015, -1293,  1491,  -282,
    -1544,   516,    -8,  -320,  -666, -1618, -1162,   126,  1469,  -853,   -90,  -271,   830,
      107, -1421,  -247,  -951,  -398,   961, -1508,  -725,   448, -1065,   677, -1275, -1103,
      430,   555,   843, -1251,   871,  1550,   105,   422,   587,   177,  -235,  -291,  -460,
     1574,  1653,  -246,   778,  1159,  -147,  -777,  1483,  -602,  1119, -1590,   644,  -872,
      349,   418,   329,  -156,   -75,   817,  1097,   603,   610,  1322, -1285, -1465,   384,
    -1215,  -136,  1218, -1335,  -874,   220, -1187, -1659, -1185, -1530, -1278,   794, -1510,
     -854,  -870,   478,  -108,  -308,   996,   991,   958, -1460,  1522,  1628};

/* Divides by 2^16 modulo Q. */
INLINE int32_t montgomery(int32_t x)
{
    int32_t multiple = (int32_t)((uint32_t)x * (62209u << 16)) >> 16; /* 62209 is 1 / Q */
    return (x - multiple * Q) >> 16;
}

INLINE int32_t centred(int32_t x) { return x - ((x * 20159 + (1 << 25)) >> 26) * Q; }

/* Algorithm 9. Seven layers stay within 16 bits, so only the result is reduced. */
void ntt(poly *p)
{
    const int16_t *zeta = zetas + 1;
    _Pragma("clang loop unroll(full)") for (int span = 128; span >= 2; span /= 2)
        for (int16_t *low = p->c; low < p->c + N; low += 2 * span, zeta++) {
            int32_t factor = *zeta;
            BY_FOURS for (int n = 0; n < span; n++) {
                int32_t a = low[n], b = montgomery(factor * low[n + span]);
                low[n] = span == 2 ? centred(a + b) : a + b;
                low[n + span] = span == 2 ? centred(a - b) : a - b;
            }
        }
}

/* Algorithm 10. Sums double with each layer, so every third reduces them. */
void inverse_ntt(poly *p)
{
    const int16_t *zeta = zetas + 127;
    _Pragma("clang loop unroll(full)") for (int span = 2; span <= 128; span *= 2)
        for (int16_t *low = p->c; low < p->c + N; low += 2 * span, zeta--) {
            int32_t factor = *zeta;
            BY_FOURS for (int n = 0; n < span; n++) {
                int32_t a = low[n], b = low[n + span];
                low[n] = span == 8 || span == 64 ? centred(a + b) : a + b;
                low[n + span] = montgomery(factor * (b - a));
            }
        }
    BY_FOURS for (int n = 0; n < N; n++) p->c[n] = montgomery(p->c[n] * 1441); /* 2^32 / 128 */
}

/* Algorithms 11 and 12, reducing each sum only once. */
void dot_product(poly *out, const poly *a, const poly *b)
{
    for (int n = 0; n < N; n += 2) {
        int32_t lows = 0, highs = 0, crossed = 0, gamma = zetas[64 + n / 4];
        for (int k = 0; k < K; k++) {
            int32_t a0 = a[k].c[n], a1 = a[k].c[n + 1], b0 = b[k].c[n], b1 = b[k].c[n + 1];
            lows += a0 * b0;
            highs += a1 * b1;
            crossed += a0 * b1 + a1 * b0;
        }
        out->c[n] = montgomery(lows + montgomery(highs) * (n & 2 ? -gamma : gamma));
        out->c[n + 1] = montgomery(crossed);
    }
}

void undo_montgomery(poly *p)
{
    BY_FOURS for (int n = 0; n < N; n++) p->c[n] = montgomery(p->c[n] * 1353); /* 2^32 */
}

void add(poly *to, const poly *other)
{
    BY_FOURS for (int n = 0; n < N; n++) to->c[n] += other->c[n];
}

/* Algorithm 7. Three blocks are nearly always enough. */
void sample_uniform(poly *p, const uint8_t *rho, uint8_t first, uint8_t second)
{
    _Alignas(4) uint8_t seed[34], stream[3 * SHAKE128_RATE];
    shake128ctx xof;
    memcpy(seed, rho, 32);
    seed[32] = first;
    seed[33] = second;
    shake128_absorb(&xof, seed, sizeof seed);
    int16_t *next = p->c, *end = p->c + N;
    for (int blocks = 3; next < end; blocks = 1) {
        shake128_squeezeblocks(stream, blocks, &xof);
        for (const uint8_t *at = stream; at < stream + blocks * SHAKE128_RATE && next < end; at += 3) {
            uint32_t three = at[0] | at[1] << 8 | at[2] << 16;
            if ((three & 0xfff) < Q)
                *next++ = three & 0xfff;
            if (three >> 12 < Q && next < end)
                *next++ = three >> 12;
        }
    }
    shake128_ctx_release(&xof);
}

/* Algorithm 8, with eta 2. */
void sample_noise(poly *p, const uint8_t *seed, uint8_t nonce)
{
    _Alignas(4) uint8_t input[33];
    uint32_t words[32];
    memcpy(input, seed, 32);
    input[32] = nonce;
    shake256((uint8_t *)words, sizeof words, input, sizeof input);
    for (int n = 0; n < 32; n++) {
        uint32_t pairs = (words[n] & 0x55555555) + (words[n] >> 1 & 0x55555555);
        for (int k = 0; k < 8; k++)
            p->c[8 * n + k] = (pairs >> 4 * k & 3) - (pairs >> (4 * k + 2) & 3);
    }
}

/* Rounds x * 2^bits / Q with no division, whose time would depend on a secret. */
INLINE uint32_t compressed(int32_t x, int bits)
{
    x = centred(x);
    x += x >> 31 & Q;
    if (bits == 12)
        return x;
    uint32_t scaled = ((uint32_t)x << bits) + Q / 2;
    return (uint32_t)((uint64_t)scaled * 330282857 >> 40) & ((1 << bits) - 1); /* 2^40 / Q */
}

/* Algorithms 5 and 6. Eight values are a whole number of bytes. */
INLINE void encode_as(uint8_t *out, const poly *p, int bits)
{
    for (const int16_t *eight = p->c; eight < p->c + N; eight += 8) {
        uint32_t held = 0, count = 0;
        _Pragma("clang loop unroll(full)") for (int n = 0; n < 8; n++) {
            held |= compressed(eight[n], bits) << count;
            for (count += bits; count >= 8; count -= 8, held >>= 8)
                *out++ = held;
        }
    }
}

INLINE void decode_as(poly *p, const uint8_t *in, int bits)
{
    for (int16_t *eight = p->c; eight < p->c + N; eight += 8) {
        uint32_t held = 0;
        int count = 0;
        _Pragma("clang loop unroll(full)") for (int n = 0; n < 8; n++, count -= bits, held >>= bits) {
            for (; count < bits; count += 8)
                held |= *in++ << count;
            uint32_t value = held & ((1 << bits) - 1);
            eight[n] = bits == 12 ? value : (value * Q + (1 << (bits - 1))) >> bits;
        }
    }
}

#define FOR_EACH_WIDTH(function, to, from)                                                         \
    (bits == 1    ? function(to, from, 1)                                                          \
     : bits == 4  ? function(to, from, 4)                                                          \
     : bits == 10 ? function(to, from, 10)                                                         \
                  : function(to, from, 12))

void encode(uint8_t *out, const poly *p, int bits) { FOR_EACH_WIDTH(encode_as, out, p); }
void decode(poly *p, const uint8_t *in, int bits) { FOR_EACH_WIDTH(decode_as, p, in); }
