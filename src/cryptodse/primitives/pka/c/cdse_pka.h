/* RSA's signatures (RFC 8017), ECDSA (FIPS 186-5, RFC 6979), ECDH and X25519 (RFC 7748). */
#pragma once
#include "cryptodse.h"

extern const cdse_public_key_algorithm cdse_rsa_1024_pkcs1, cdse_rsa_2048_pkcs1,
    cdse_rsa_3072_pkcs1, cdse_rsa_4096_pkcs1, cdse_rsa_1024_pss, cdse_rsa_2048_pss,
    cdse_rsa_3072_pss, cdse_rsa_4096_pss;
extern const cdse_public_key_algorithm cdse_ecdsa_p256, cdse_ecdsa_p384, cdse_ecdh_p256,
    cdse_ecdh_p384, cdse_x25519;
