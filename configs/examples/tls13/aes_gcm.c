/* TLS_AES_128_GCM_SHA256 */
#include "cdse_aes.h"
#include "suite.h"

const size_t suite_key_bytes = 16;

int load_suite_key(cdse_key *key, const uint8_t *secret)
{
    return cdse_key_load(key, &cdse_aes_128_gcm, secret, suite_key_bytes, 16);
}
