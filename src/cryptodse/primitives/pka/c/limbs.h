/* Arithmetic on limbs: numbers of `k` words, which is few enough to unroll. A number on a curve is
 * one limb, and RSA's are several. No branch and no address here depends on a value. */
#pragma once
#include "columns.h"

#define WORDS(bits) ((bits) / WORD_BITS)
#define MOST_LIMB_WORDS WORDS(384)

/* All ones if `bit` is 1. The compiler must not learn that there are only two values. */
INLINE word mask_of(word bit)
{
    word mask = -bit;
    __asm__("" : "+r"(mask));
    return mask;
}

INLINE word add_words(word a, word b, word *carry)
{
    word partial = a + b, sum = partial + *carry;
    *carry = (partial < a) | (sum < partial);
    return sum;
}

INLINE word subtract_words(word a, word b, word *borrow)
{
    word partial = a - b, difference = partial - *borrow;
    *borrow = (a < b) | (partial < *borrow);
    return difference;
}

/* A copy that the compiler can keep in registers. It would load a word anew for each product. */
#define IN_REGISTERS(name, source, k)                                                              \
    word name[MOST_LIMB_WORDS];                                                                    \
    EACH_WORD for (int i = 0; i < (k); i++) name[i] = (source)[i]

/* Adds to `sum` the products of column `n`, from a[first] on. */
INLINE void add_column(column *sum, const word *a, const word *b, int n, int first, int k)
{
    EACH_WORD for (int i = 0; i < k; i++)
        if (i >= first && i <= n && n - i < k)
            add_product(sum, a[i], b[n - i]);
}

INLINE void multiply_limbs(word *restrict product, const word *first, const word *second, int k)
{
    IN_REGISTERS(a, first, k);
    IN_REGISTERS(b, second, k);
    column sum = {0};
    EACH_WORD for (int n = 0; n < 2 * k; n++) {
        add_column(&sum, a, b, n, 0, k);
        product[n] = take_word(&sum);
    }
}

/* Twice the products below the diagonal, plus those on it. */
INLINE void square_limb(word *restrict square, const word *limb, int k)
{
#ifdef MAC
    multiply_limbs(square, limb, limb, k); /* a product costs less than the doubling would */
#else
    IN_REGISTERS(a, limb, k);
    column sum = {0};
    word top_bit = 0, carry = 0;
    double_word diagonal = 0;
    EACH_WORD for (int n = 0; n < 2 * k; n++) {
        add_column(&sum, a, a, n, n / 2 + 1, k);
        word once = take_word(&sum);
        diagonal = n % 2 ? diagonal >> WORD_BITS : (double_word)a[n / 2] * a[n / 2];
        square[n] = add_words(once << 1 | top_bit, diagonal, &carry);
        top_bit = once >> (WORD_BITS - 1);
    }
#endif
}

/* (carry, t) = first * second + t + carry, which always fits. */
INLINE void accumulate_limbs(word *restrict t, word *restrict carry, const word *first,
                             const word *second, int k)
{
    IN_REGISTERS(a, first, k);
    IN_REGISTERS(b, second, k);
    column sum = {0};
    EACH_WORD for (int n = 0; n < 2 * k; n++) {
        if (n < k) {
            word old = t[n], carried = carry[n];
            add_word(&sum, old);
            add_word(&sum, carried);
        }
        add_column(&sum, a, b, n, 0, k);
        *(n < k ? &t[n] : &carry[n - k]) = take_word(&sum);
    }
}

/* Finds the q for which t + q * modulus ends on a limb of zeros. `carry` gets the limb above.
 * `factor` is -1 / modulus, in one word. */
INLINE void cancel_limb(const word *t, word *restrict carry, word *restrict quotient,
                        const word *first_limb, word factor, int k)
{
    IN_REGISTERS(modulus, first_limb, k);
    word q[MOST_LIMB_WORDS];
    column sum = {0};
    EACH_WORD for (int n = 0; n < k; n++) {
        add_word(&sum, t[n]);
        add_column(&sum, modulus, q, n, 1, k);
        quotient[n] = q[n] = low_word(&sum) * factor;
        add_product(&sum, modulus[0], q[n]);
        take_word(&sum);
    }
    EACH_WORD for (int n = k; n < 2 * k; n++) {
        add_column(&sum, modulus, q, n, 0, k);
        carry[n - k] = take_word(&sum);
    }
}

/* Each is compiled once for each size, however many fields use it. */
#define APART static __attribute__((noinline))
#define LIMB_FUNCTIONS(bits)                                                                       \
    APART void multiply_limbs_##bits(word *restrict product, const word *a, const word *b)         \
    {                                                                                              \
        multiply_limbs(product, a, b, WORDS(bits));                                                \
    }                                                                                              \
    APART void square_limb_##bits(word *restrict square, const word *a)                            \
    {                                                                                              \
        square_limb(square, a, WORDS(bits));                                                       \
    }                                                                                              \
    APART void cancel_limb_##bits(const word *t, word *restrict carry, word *restrict q,           \
                                  const word *modulus, word factor)                                \
    {                                                                                              \
        cancel_limb(t, carry, q, modulus, factor, WORDS(bits));                                    \
    }
LIMB_FUNCTIONS(256)
LIMB_FUNCTIONS(384)

APART void accumulate_limbs_256(word *restrict t, word *restrict carry, const word *a, const word *b)
{
    accumulate_limbs(t, carry, a, b, WORDS(256));
}

#define LIMB_WORDS(n) ((n) == WORDS(384) ? WORDS(384) : WORDS(256))
#define ON_LIMBS(function, n) ((n) == WORDS(384) ? function##_384 : function##_256)
