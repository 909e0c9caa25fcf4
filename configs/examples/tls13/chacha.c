/* TLS_CHACHA20_POLY1305_SHA256 */
#include "cdse_chacha.h"
#include "suite.h"

const size_t suite_key_bytes = 32;

int load_suite_key(cdse_key *key, const uint8_t *secret)
{
    return cdse_key_load(key, &cdse_chacha20_poly1305, secret, suite_key_bytes, 16);
}
