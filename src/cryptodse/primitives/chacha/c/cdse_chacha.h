/* RFC 8439. ChaCha20's IV is the first block's number, little-endian, and then the 12-byte nonce.
 * A Poly1305 key must authenticate only one message. */
#pragma once
#include "cryptodse.h"

extern const cdse_keyed_algorithm cdse_chacha20_poly1305, cdse_chacha20, cdse_poly1305;
