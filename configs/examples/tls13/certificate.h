/* The server's identity, and the authority that vouches for it. These keys are only examples. */
#pragma once
#include <stdint.h>

extern const uint8_t server_private_key[32];
/* The part that is signed. It begins with the server's P-256 key, and the rest is padding. */
extern const uint8_t certificate[900];
extern const uint8_t certificate_signature[256];
extern const uint8_t authority_key[260]; /* RSA-2048: n, then e */
