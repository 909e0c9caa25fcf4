/* SHA-3, SHAKE and Keccak-f[1600] (FIPS 202). */
#pragma once
#include "cryptodse.h"

extern const cdse_hash_algorithm cdse_sha3_224, cdse_sha3_256, cdse_sha3_384, cdse_sha3_512,
    cdse_shake128, cdse_shake256;

/* Permute 200 bytes in place; lanes are little-endian. */
int cdse_keccak_f1600(void *state);
