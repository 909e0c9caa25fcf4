/* AES (FIPS 197) in the modes of SP 800-38A to 38E. An XTS key is the data key, then the tweak's. */
#pragma once
#include "cryptodse.h"

extern const cdse_keyed_algorithm cdse_aes_128_ecb, cdse_aes_192_ecb, cdse_aes_256_ecb,
    cdse_aes_128_cbc, cdse_aes_192_cbc, cdse_aes_256_cbc,
    cdse_aes_128_ctr, cdse_aes_192_ctr, cdse_aes_256_ctr,
    cdse_aes_128_gcm, cdse_aes_192_gcm, cdse_aes_256_gcm,
    cdse_aes_128_ccm, cdse_aes_192_ccm, cdse_aes_256_ccm,
    cdse_aes_128_xts, cdse_aes_256_xts,
    cdse_aes_128_cmac, cdse_aes_192_cmac, cdse_aes_256_cmac;

#define cdse_ctr_drbg_aes_256 cdse_aes_256_ctr /* for cdse_drbg_instantiate */
