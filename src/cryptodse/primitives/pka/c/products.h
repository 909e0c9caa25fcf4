/* The microcode's multiplications. `m` is its memory, which begins as the core's does. */
#pragma once
#include "numbers.h"

#define MODULUS(m, n) (m)
#define FACTOR(m, n) ((m)[n])
#define PRODUCT(m, n) ((m) + 4 * (n))

/* t[0 .. n + k] = t[0 .. n] + a[0 .. n] * b[0 .. k] + carry */
INLINE void accumulate_row(word *t, word *carry, const word *a, const word *b, int n)
{
    ROLLED for (int i = 0; i < n; i += WORDS(256))
        accumulate_limbs_256(t + i, carry, a + i, b);
}

INLINE void product(word *t, const word *a, const word *b, int n)
{
    const int k = LIMB_WORDS(n);
    if (n == k)
        return ON_LIMBS(multiply_limbs, n)(t, a, b);
    clear(t, n);
    ROLLED for (int row = 0; row < n; row += k) {
        clear(t + row + n, k);
        accumulate_row(t + row, t + row + n, a, b + row, n);
    }
}

INLINE void square(word *t, const word *a, int n)
{
    const int k = LIMB_WORDS(n);
    if (n == k)
        return ON_LIMBS(square_limb, n)(t, a);
    clear(t, n);
    ROLLED for (int row = 0; row < n; row += k) {
        clear(t + row + n, k);
        accumulate_row(t + 2 * row + k, t + row + n, a + row + k, a + row, n - row - k);
    }
    word top_bit = 0, carry = 0;
    ROLLED for (int row = 0; row < n; row += k) {
        word diagonal[2 * WORDS(256)], *part = t + 2 * row;
        square_limb_256(diagonal, a + row);
        EACH_WORD for (int i = 0; i < 2 * k; i++) {
            word once = part[i];
            part[i] = add_words(once << 1 | top_bit, diagonal[i], &carry);
            top_bit = once >> (WORD_BITS - 1);
        }
    }
}

/* Montgomery's reduction of the product, for any odd modulus. */
INLINE void reduce_any(word *result, word *m, int n)
{
    const int k = LIMB_WORDS(n);
    word *t = PRODUCT(m, n), top = 0;
    ROLLED for (int row = 0; row < n; row += k) {
        word q[MOST_LIMB_WORDS], carry[MOST_LIMB_WORDS];
        ON_LIMBS(cancel_limb, n)(t + row, carry, q, MODULUS(m, n), FACTOR(m, n));
        accumulate_row(t + row + k, carry, MODULUS(m, n) + k, q, n - k);
        top = add_with_carry(t + row + n, t + row + n, carry, top, k);
    }
    reduce_once(result, t + n, top, MODULUS(m, n), n);
}

/* The same with no multiplication, for a prime that is -1 plus or minus four powers of 2^32.
 * `terms` are their exponents, negated if the power is subtracted. */
INLINE void reduce_sparse(word *result, word *m, const int terms[4], int n)
{
#if defined(MAC) || !TUNED
    reduce_any(result, m, n);
#else
    typedef uint32_t __attribute__((may_alias)) piece;
    const int pieces = n * WORD_BITS / 32;
    const piece *t = (const piece *)PRODUCT(m, n);
    uint32_t q[384 / 32];
    word high[MOST_LIMB_WORDS] = {0};
    int64_t sum = 0;
    UNROLLED for (int i = 0; i < 2 * pieces; i++) {
        sum += t[i];
        UNROLLED for (int term = 0; term < 4; term++) {
            int from = i - (terms[term] < 0 ? -terms[term] : terms[term]);
            if (from >= 0 && from < pieces)
                sum += terms[term] < 0 ? -(int64_t)q[from] : q[from];
        }
        int bit = 32 * (i - pieces);
        if (bit < 0)
            q[i] = sum;
        else
            high[bit / WORD_BITS] |= (word)(uint32_t)sum << bit % WORD_BITS;
        sum >>= 32;
    }
    reduce_once(result, high, sum, MODULUS(m, n), n);
#endif
}

INLINE void reduce_p256(word *result, word *m, int n)
{
    reduce_sparse(result, m, (const int[]){3, 6, -7, 8}, n);
}

INLINE void reduce_p384(word *result, word *m, int n)
{
    reduce_sparse(result, m, (const int[]){1, -3, -4, 12}, n);
}

/* low + factor * high, to below twice 2^255 - 19. What reaches bit 255 comes back as 19s. */
INLINE void fold_25519(word *result, const word *low, const word *high, word factor, int n)
{
    word folded[WORDS(256)];
    column sum = {0};
    EACH_WORD for (int i = 0; i < n; i++) {
        if (low)
            add_word(&sum, low[i]);
        add_product(&sum, high[i], factor);
        folded[i] = take_word(&sum);
    }
    word carry = 19 * (take_word(&sum) << 1 | folded[n - 1] >> (WORD_BITS - 1));
    folded[n - 1] &= (word)-1 >> 1;
    EACH_WORD for (int i = 0; i < n; i++) {
        result[i] = folded[i] + carry;
        carry = result[i] < carry;
    }
}

INLINE void reduce_25519(word *result, word *m, int n)
{
    fold_25519(result, PRODUCT(m, n), PRODUCT(m, n) + n, 38, n);
}

INLINE void scale_25519(word *result, const word *a, const word *b, int n)
{
    fold_25519(result, NULL, a, b[0], n);
}
