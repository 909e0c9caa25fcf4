/* Polynomials modulo X^256 + 1 and 3329: FIPS 203 section 4. */
#pragma once
#include <stdint.h>

enum { N = 256, Q = 3329, K = 3 };

typedef struct {
    int16_t c[N];
} poly;

/* Takes coefficients below Q in size, and gives them below Q / 2. */
void ntt(poly *p);
/* Also undoes the factor that dot_product leaves. */
void inverse_ntt(poly *p);
/* Of two vectors in the NTT domain, divided by 2^16. */
void dot_product(poly *out, const poly *a, const poly *b);
void undo_montgomery(poly *p);
void add(poly *to, const poly *other);

void sample_uniform(poly *p, const uint8_t *rho, uint8_t first, uint8_t second);
void sample_noise(poly *p, const uint8_t *seed, uint8_t nonce);

/* With fewer than 12 bits, these also compress and decompress. */
void encode(uint8_t *out, const poly *p, int bits);
void decode(poly *p, const uint8_t *in, int bits);
