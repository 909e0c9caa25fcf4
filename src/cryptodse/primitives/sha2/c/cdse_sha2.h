/* SHA-2 (FIPS 180-4) and HMAC (FIPS 198-1). */
#pragma once
#include "cryptodse.h"

extern const cdse_hash_algorithm cdse_sha_224, cdse_sha_256, cdse_sha_384, cdse_sha_512,
    cdse_sha_512_256;
extern const cdse_keyed_algorithm cdse_hmac_sha_256, cdse_hmac_sha_384, cdse_hmac_sha_512;
