#pragma once
#include <stdint.h>

#define N 256

typedef struct {
    _Alignas(4) uint16_t coefficients[N];
} poly;

/* Modulo x^256 + 1, with coefficients modulo 2^16. Returns 0 if all is well. */
int multiply(poly *product, const poly *a, const poly *b);
