/* Five levels of Karatsuba's method, over a schoolbook product that fits the registers. */
#include "poly.h"

#define SMALLEST 8
#define UNROLLED _Pragma("GCC unroll 16")

/* Each product has 2n coefficients, of which the last is 0. */
static void product_8(uint16_t *restrict product, const uint16_t *a, const uint16_t *b)
{
    UNROLLED for (int k = 0; k < 2 * SMALLEST; k++) {
        uint32_t sum = 0;
        UNROLLED for (int i = 0; i < SMALLEST; i++) {
            if (k - i >= 0 && k - i < SMALLEST)
                sum += (uint32_t)a[i] * b[k - i];
        }
        product[k] = sum;
    }
}

#define KARATSUBA(n, half)                                                                         \
    static void product_##n(uint16_t *restrict product, const uint16_t *a, const uint16_t *b)      \
    {                                                                                              \
        uint16_t a_sum[half], b_sum[half], middle[n];                                              \
        UNROLLED for (int i = 0; i < half; i++) {                                                  \
            a_sum[i] = a[i] + a[half + i];                                                         \
            b_sum[i] = b[i] + b[half + i];                                                         \
        }                                                                                          \
        product_##half(product, a, b);                                                             \
        product_##half(product + n, a + half, b + half);                                           \
        product_##half(middle, a_sum, b_sum);                                                      \
        UNROLLED for (int i = 0; i < half; i++) {                                                  \
            uint16_t shared = product[half + i] - product[n + i];                                  \
            product[half + i] = middle[i] - product[i] + shared;                                   \
            product[n + i] = middle[half + i] - product[n + half + i] - shared;                    \
        }                                                                                          \
    }
KARATSUBA(16, 8)
KARATSUBA(32, 16)
KARATSUBA(64, 32)
KARATSUBA(128, 64)
KARATSUBA(256, 128)

int multiply(poly *product, const poly *a, const poly *b)
{
    uint16_t whole[2 * N];
    product_256(whole, a->coefficients, b->coefficients);
    for (int k = 0; k < N; k++)
        product->coefficients[k] = whole[k] - whole[N + k];
    return 0;
}
