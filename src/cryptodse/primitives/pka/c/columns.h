/* An accumulator for the columns of a long multiplication: in registers, or in the `tight` unit. */
#pragma once
#include "settings.h"
#include "words.h"

typedef size_t __attribute__((may_alias)) word;
#define WORD_BITS __riscv_xlen
#if WORD_BITS == 64
typedef unsigned __int128 double_word;
#else
typedef uint64_t double_word;
#endif

#if TUNED
#define EACH_WORD UNROLLED
#else
#define EACH_WORD
#endif

typedef struct {
    word low, middle, high;
} column;

#ifdef MAC
INLINE void add_product(column *sum, word a, word b)
{
    __asm__ volatile(MAC ", x0, %0, %1" ::"r"(a), "r"(b));
}

INLINE void add_word(column *sum, word a) { add_product(sum, a, 1); }

INLINE word low_word(column *sum)
{
    word low;
    __asm__ volatile(MAC ", %0, x0, x0" : "=r"(low));
    return low;
}

INLINE word take_word(column *sum)
{
    word low;
    __asm__ volatile(MAC_TAKE ", %0, x0, x0" : "=r"(low));
    return low;
}
#else
INLINE void add_product(column *sum, word a, word b)
{
#if TUNED
    /* As one statement, or the compiler gathers the multiplications and runs out of registers. */
    word low, high, next_low, next_middle;
    __asm__ volatile("mul %0, %4, %5\n\t"
                     "mulhu %1, %4, %5\n\t"
                     "add %2, %z6, %0\n\t"
                     "sltu %0, %2, %0\n\t"
                     "add %1, %1, %0\n\t"
                     "add %3, %z7, %1\n\t"
                     "sltu %1, %3, %1"
                     : "=&r"(low), "=&r"(high), "=&r"(next_low), "=r"(next_middle)
                     : "r"(a), "r"(b), "rJ"(sum->low), "rJ"(sum->middle));
    *sum = (column){next_low, next_middle, sum->high + high};
    __asm__ volatile("" : "+r"(sum->high));
#else
    double_word product = (double_word)a * b + sum->low;
    word high = product >> WORD_BITS;
    sum->low = product;
    sum->middle += high;
    sum->high += sum->middle < high;
#endif
}

/* Only before a column's products, while nothing can carry out of `middle`. */
INLINE void add_word(column *sum, word a)
{
    sum->low += a;
    sum->middle += sum->low < a;
}

INLINE word low_word(column *sum) { return sum->low; }

INLINE word take_word(column *sum)
{
    word low = sum->low;
    *sum = (column){sum->middle, sum->high, 0};
    return low;
}
#endif

/* The unit keeps its accumulator between calls. Each product leaves it empty. */
INLINE void empty_accumulator(void)
{
    column sum = {0};
    for (int n = 0; n < 3; n++)
        take_word(&sum);
}
