/* The key that the ROM trusts, and the signature that came with the image. */
#pragma once
#include "cdse_pka.h"

extern const cdse_public_key_algorithm *const scheme;
extern const uint8_t public_key[], signature[];
extern const size_t public_key_bytes, signature_bytes;
