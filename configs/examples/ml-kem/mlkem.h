/* ML-KEM-768 (FIPS 203), with its randomness as arguments. It is a workload, not an audited
 * library: it wipes nothing, and trusts a decapsulation key. */
#pragma once
#include <stdint.h>

enum { MLKEM_PUBLIC_BYTES = 1184, MLKEM_SECRET_BYTES = 2400, MLKEM_CIPHERTEXT_BYTES = 1088 };

/* `seed` is d, then z: 64 bytes. */
void mlkem_keygen(uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed);
/* `message` and `shared` have 32 bytes. Returns -1 if the key is malformed. */
int mlkem_encapsulate(uint8_t *shared, uint8_t *ciphertext, const uint8_t *public_key,
                      const uint8_t *message);
void mlkem_decapsulate(uint8_t *shared, const uint8_t *ciphertext, const uint8_t *secret_key);
