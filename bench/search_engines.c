/* A gateway's work on one packet, with four families that each take a fair share of it. */
#include "cdse_aes.h"
#include "cdse_chacha.h"
#include "cdse_keccak.h"
#include "cdse_program.h"
#include "cdse_sha2.h"

static uint8_t packet[1024 + 16], secret[32], nonce[12], digests[64];
static cdse_key key;

static int seal(const cdse_keyed_algorithm *aead, size_t key_bytes)
{
    return cdse_key_load(&key, aead, secret, key_bytes, 16) ||
           cdse_seal(&key, nonce, sizeof nonce, NULL, 0, packet, 1024, packet);
}

int main(void)
{
    cdse_random(packet, sizeof packet);
    cdse_random(secret, sizeof secret);
    int failed = seal(&cdse_aes_128_gcm, 16) || seal(&cdse_chacha20_poly1305, 32) ||
                 cdse_hash(&cdse_sha_256, packet, sizeof packet, digests, 32) ||
                 cdse_hash(&cdse_sha3_256, packet, sizeof packet, digests + 32, 32);
    cdse_output(digests, sizeof digests);
    return failed;
}
