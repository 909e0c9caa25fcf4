/* The microcode's steps that need no multiplication, on numbers of `n` words. `n` is a constant
 * wherever these are inlined. A result may be an operand too. */
#pragma once
#include "limbs.h"

/* Runs its statement for each word `i`, unrolled by limbs. GCC unrolls no loop whose condition has a
 * choice in it, so that comes first. */
#define FOR_WORDS(n)                                                                               \
    ROLLED for (int limb = 0; limb < (n); limb += LIMB_WORDS(n))                                   \
        EACH_WORD for (int place = 0, i = limb, end = LIMB_WORDS(n); place < end; place++, i++)

/* The compiler would make these loops calls of the C library, which are slower. */
INLINE word opaque(word value)
{
    __asm__("" : "+r"(value));
    return value;
}

INLINE void clear(word *result, int n)
{
    word zero = opaque(0);
    FOR_WORDS(n) result[i] = zero;
}

INLINE void copy(word *result, const word *a, int n) { FOR_WORDS(n) result[i] = opaque(a[i]); }

INLINE word add_with_carry(word *result, const word *a, const word *b, word carry, int n)
{
    FOR_WORDS(n) result[i] = add_words(a[i], b[i], &carry);
    return carry;
}

INLINE void plain_add(word *result, const word *a, const word *b, int n)
{
    add_with_carry(result, a, b, 0, n);
}

INLINE word plain_subtract(word *result, const word *a, const word *b, int n)
{
    word borrow = 0;
    FOR_WORDS(n) result[i] = subtract_words(a[i], b[i], &borrow);
    return borrow;
}

/* Returns the bit that it shifts out. */
INLINE word shift_left(word *a, int n)
{
    word carry = 0;
    FOR_WORDS(n) {
        word old = a[i];
        a[i] = old << 1 | carry;
        carry = old >> (WORD_BITS - 1);
    }
    return carry;
}

/* Takes (top, a) from below twice the modulus to below the modulus. */
INLINE void reduce_once(word *result, const word *a, word top, const word *modulus, int n)
{
    word lower[n];
    word keeps = mask_of(plain_subtract(lower, a, modulus, n) & ~top);
    FOR_WORDS(n) result[i] = lower[i] ^ ((lower[i] ^ a[i]) & keeps);
}

INLINE void add(word *result, const word *a, const word *b, const word *modulus, int n)
{
    word sum[n];
    reduce_once(result, sum, add_with_carry(sum, a, b, 0, n), modulus, n);
}

INLINE void subtract(word *result, const word *a, const word *b, const word *modulus, int n)
{
    word difference[n], carry = 0;
    word is_negative = mask_of(plain_subtract(difference, a, b, n));
    FOR_WORDS(n) result[i] = add_words(difference[i], modulus[i] & is_negative, &carry);
}

INLINE void less(word *result, const word *a, const word *b, int n)
{
    word borrow = 0;
    FOR_WORDS(n) subtract_words(a[i], b[i], &borrow);
    clear(result, n);
    result[0] = borrow;
}

INLINE void keep_if(word *result, const word *a, const word *condition, int n)
{
    word keeps = mask_of(condition[0]);
    FOR_WORDS(n) result[i] = a[i] & keeps;
}

/* It reads every entry, so that a cache learns nothing of the digit. */
INLINE void look_up(word *result, const word *table, word digit, word entries, int n)
{
    const int k = LIMB_WORDS(n);
    ROLLED for (int limb = 0; limb < n; limb += k) {
        word found[MOST_LIMB_WORDS] = {0};
        ROLLED for (word entry = 0; entry < entries; entry++) {
            word is_wanted = mask_of(entry == digit);
            EACH_WORD for (int i = 0; i < k; i++)
                found[i] |= table[entry * n + limb + i] & is_wanted;
        }
        EACH_WORD for (int i = 0; i < k; i++)
            result[limb + i] = found[i];
    }
}

/* One word of -1 / modulus, by Newton's steps. An odd number is its own inverse in three bits. */
INLINE void invert_modulus(word *result, const word *modulus, int n)
{
    word inverse = modulus[0];
    for (int right_bits = 3; right_bits < WORD_BITS; right_bits *= 2)
        inverse *= 2 - modulus[0] * inverse;
    result[0] = -inverse;
}
