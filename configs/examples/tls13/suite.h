/* The cipher suite's AEAD. Link aes_gcm.c or chacha.c. */
#include "cryptodse.h"

int load_suite_key(cdse_key *key, const uint8_t *secret);
extern const size_t suite_key_bytes;
