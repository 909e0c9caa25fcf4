/* FIPS 203 sections 5 and 6. */
#include "mlkem.h"

#include <string.h>

#include "fips202.h"
#include "poly.h"

enum { POLY_BYTES = 384, VECTOR_BYTES = K * POLY_BYTES, U_BITS = 10, V_BITS = 4, U_BYTES = 320 };
/* A secret key is s, the public key, that key's hash, and z. */
enum { HASH_AT = VECTOR_BYTES + MLKEM_PUBLIC_BYTES, Z_AT = HASH_AT + 32 };

static void sample_secret(poly *vector, const uint8_t *seed)
{
    for (int k = 0; k < K; k++) {
        sample_noise(&vector[k], seed, k);
        ntt(&vector[k]);
    }
}

/* Algorithms 13 and 16. The matrix is made a row at a time. */
void mlkem_keygen(uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed)
{
    _Alignas(4) uint8_t input[33], rho_sigma[64];
    poly s[K], row[K], t, e;
    memcpy(input, seed, 32);
    input[32] = K;
    sha3_512(rho_sigma, input, sizeof input);
    sample_secret(s, rho_sigma + 32);
    for (int i = 0; i < K; i++) {
        for (int j = 0; j < K; j++)
            sample_uniform(&row[j], rho_sigma, j, i);
        dot_product(&t, row, s);
        undo_montgomery(&t);
        sample_noise(&e, rho_sigma + 32, K + i);
        ntt(&e);
        add(&t, &e);
        encode(public_key + i * POLY_BYTES, &t, 12);
        encode(secret_key + i * POLY_BYTES, &s[i], 12);
    }
    memcpy(public_key + VECTOR_BYTES, rho_sigma, 32);
    memcpy(secret_key + VECTOR_BYTES, public_key, MLKEM_PUBLIC_BYTES);
    sha3_256(secret_key + HASH_AT, public_key, MLKEM_PUBLIC_BYTES);
    memcpy(secret_key + Z_AT, seed + 32, 32);
}

/* Algorithm 14. Returns -1 if a coefficient of the key is out of range. */
static int encrypt(uint8_t *out, const uint8_t *public_key, const uint8_t *message,
                   const uint8_t *coins)
{
    poly y[K], row[K], sum, extra;
    sample_secret(y, coins);
    for (int i = 0; i <= K; i++) { /* the rows of the transposed matrix, then the key itself */
        for (int j = 0; j < K; j++)
            if (i < K)
                sample_uniform(&row[j], public_key + VECTOR_BYTES, i, j);
            else
                decode(&row[j], public_key + j * POLY_BYTES, 12);
        dot_product(&sum, row, y);
        inverse_ntt(&sum);
        sample_noise(&extra, coins, K + i);
        add(&sum, &extra);
        if (i == K) {
            decode(&extra, message, 1);
            add(&sum, &extra);
        }
        encode(out + i * U_BYTES, &sum, i < K ? U_BITS : V_BITS);
    }
    int32_t beyond = 0;
    for (int k = 0; k < K; k++)
        for (int n = 0; n < N; n++)
            beyond |= Q - 1 - row[k].c[n];
    return beyond >> 31;
}

/* Algorithm 15. */
static void decrypt(uint8_t *message, const uint8_t *ciphertext, const uint8_t *secret_key)
{
    poly u[K], s[K], v, masked;
    for (int k = 0; k < K; k++) {
        decode(&u[k], ciphertext + k * U_BYTES, U_BITS);
        ntt(&u[k]);
        decode(&s[k], secret_key + k * POLY_BYTES, 12);
    }
    dot_product(&masked, s, u);
    inverse_ntt(&masked);
    decode(&v, ciphertext + K * U_BYTES, V_BITS);
    for (int n = 0; n < N; n++)
        v.c[n] -= masked.c[n];
    encode(message, &v, 1);
}

/* Algorithm 17. */
int mlkem_encapsulate(uint8_t *shared, uint8_t *ciphertext, const uint8_t *public_key,
                      const uint8_t *message)
{
    _Alignas(4) uint8_t input[64], key_coins[64];
    memcpy(input, message, 32);
    sha3_256(input + 32, public_key, MLKEM_PUBLIC_BYTES);
    sha3_512(key_coins, input, sizeof input);
    memcpy(shared, key_coins, 32);
    return encrypt(ciphertext, public_key, message, key_coins + 32);
}

/* Algorithm 18. */
void mlkem_decapsulate(uint8_t *shared, const uint8_t *ciphertext, const uint8_t *secret_key)
{
    _Alignas(4) uint8_t input[64], key_coins[64], again[MLKEM_CIPHERTEXT_BYTES];
    decrypt(input, ciphertext, secret_key);
    memcpy(input + 32, secret_key + HASH_AT, 32);
    sha3_512(key_coins, input, sizeof input);
    encrypt(again, secret_key + VECTOR_BYTES, input, key_coins + 32);

    shake256incctx rejection;
    shake256_inc_init(&rejection);
    shake256_inc_absorb(&rejection, secret_key + Z_AT, 32);
    shake256_inc_absorb(&rejection, ciphertext, MLKEM_CIPHERTEXT_BYTES);
    shake256_inc_finalize(&rejection);
    shake256_inc_squeeze(shared, 32, &rejection);
    shake256_inc_ctx_release(&rejection);

    uint32_t differences = 0;
    for (int n = 0; n < MLKEM_CIPHERTEXT_BYTES; n++)
        differences |= again[n] ^ ciphertext[n];
    uint32_t accepts = (differences - 1) >> 8;
    __asm__("" : "+r"(accepts)); /* or the compiler may branch on it */
    for (int n = 0; n < 32; n++)
        shared[n] ^= accepts & (shared[n] ^ key_coins[n]);
}
