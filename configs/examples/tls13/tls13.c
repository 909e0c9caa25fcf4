/* The symmetric and post-quantum work of one TLS 1.3 connection (RFC 8446), with
 * TLS_AES_128_GCM_SHA256 and ML-KEM-768. The key exchange has both ends, and the rest is the
 * client's. Messages are random bytes of typical sizes, and there are no signatures. */
#include <stdlib.h>
#include <string.h>

#include "cdse_aes.h"
#include "cdse_program.h"
#include "cdse_sha2.h"
#include "mlkem.h"

enum { FLIGHT_BYTES = 2500, RECORD_BYTES = 1400, TAG_BYTES = 16 };
#define MUST(call) ((call) ? abort() : (void)0)

typedef uint8_t secret[32];
typedef struct {
    cdse_key key;
    uint8_t iv[12], sequence;
} direction;

static cdse_hash_context transcript;
static cdse_key mac_key;
_Alignas(4) static uint8_t plain[FLIGHT_BYTES], sealed[FLIGHT_BYTES + TAG_BYTES];

static void hash_so_far(secret digest)
{
    cdse_hash_context copy;
    MUST(cdse_hash_clone(&copy, &transcript));
    MUST(cdse_hash_final(&copy, digest, 32));
}

/* This is also HKDF-Extract, with the salt as the key. */
static void hmac(secret out, const secret key, const void *data, size_t bytes)
{
    MUST(cdse_key_load(&mac_key, &cdse_hmac_sha_256, key, 32, 0));
    MUST(cdse_mac(&mac_key, data, bytes, out));
}

/* Section 7.1. `context` is a hash, or NULL for none. */
static void expand_label(uint8_t *out, size_t bytes, const secret from, const char *label,
                         const uint8_t *context)
{
    size_t length = strlen(label);
    uint8_t info[64] = {0, bytes, 6 + length, 't', 'l', 's', '1', '3', ' '}, *end = info + 9 + length;
    memcpy(info + 9, label, length);
    *end++ = context ? 32 : 0;
    if (context)
        end = (uint8_t *)memcpy(end, context, 32) + 32;
    *end++ = 1;
    secret block;
    hmac(block, from, info, end - info);
    memcpy(out, block, bytes);
}

static void next_stage(secret stage, const secret input)
{
    secret empty, salt;
    MUST(cdse_hash(&cdse_sha_256, NULL, 0, empty, 32));
    expand_label(salt, 32, stage, "derived", empty);
    hmac(stage, salt, input, 32);
}

static void set_keys(direction *way, secret traffic, const secret stage, const char *label)
{
    secret digest, key;
    hash_so_far(digest);
    expand_label(traffic, 32, stage, label, digest);
    expand_label(key, 16, traffic, "key", NULL);
    expand_label(way->iv, 12, traffic, "iv", NULL);
    way->sequence = 0;
    MUST(cdse_key_load(&way->key, &cdse_aes_128_gcm, key, 16, TAG_BYTES));
}

static void finished(secret verify_data, const secret traffic)
{
    secret key, digest;
    expand_label(key, 32, traffic, "finished", NULL);
    hash_so_far(digest);
    hmac(verify_data, key, digest, 32);
}

/* Section 5.2: seal `plain`, and output it. */
static void send(direction *way, size_t bytes)
{
    uint8_t header[5] = {23, 3, 3, (bytes + TAG_BYTES) >> 8, bytes + TAG_BYTES}, nonce[12];
    memcpy(nonce, way->iv, 12);
    nonce[11] ^= way->sequence++;
    MUST(cdse_seal(&way->key, nonce, 12, header, 5, plain, bytes, sealed));
    cdse_output(sealed, bytes + TAG_BYTES);
}

int main(void)
{
    _Alignas(4) static uint8_t public_key[MLKEM_PUBLIC_BYTES], secret_key[MLKEM_SECRET_BYTES];
    _Alignas(4) static uint8_t ciphertext[MLKEM_CIPHERTEXT_BYTES], coins[96];
    static direction client, server;
    static const secret zeros;
    secret shared, theirs, stage, client_traffic, server_traffic;
    cdse_random(coins, sizeof coins);

    cdse_region_begin("key exchange");
    mlkem_keygen(public_key, secret_key, coins);
    MUST(mlkem_encapsulate(theirs, ciphertext, public_key, coins + 64));
    mlkem_decapsulate(shared, ciphertext, secret_key);
    cdse_region_end();

    cdse_region_begin("handshake");
    MUST(cdse_hash_init(&transcript, &cdse_sha_256));
    MUST(cdse_hash_update(&transcript, public_key, sizeof public_key));
    MUST(cdse_hash_update(&transcript, ciphertext, sizeof ciphertext));
    hmac(stage, zeros, zeros, 32);
    next_stage(stage, shared);
    set_keys(&client, client_traffic, stage, "c hs traffic");
    set_keys(&server, server_traffic, stage, "s hs traffic");

    /* Sealing the server's flight costs what opening it would. */
    cdse_random(plain, FLIGHT_BYTES - 32);
    MUST(cdse_hash_update(&transcript, plain, FLIGHT_BYTES - 32));
    finished(plain + FLIGHT_BYTES - 32, server_traffic);
    MUST(cdse_hash_update(&transcript, plain + FLIGHT_BYTES - 32, 32));
    send(&server, FLIGHT_BYTES);
    finished(plain, client_traffic);
    send(&client, 32);

    next_stage(stage, zeros);
    set_keys(&client, client_traffic, stage, "c ap traffic");
    set_keys(&server, server_traffic, stage, "s ap traffic");
    cdse_region_end();

    cdse_region_begin("records");
    for (int record = 0; record < RECORDS; record++) {
        cdse_random(plain, RECORD_BYTES);
        send(record % 2 ? &server : &client, RECORD_BYTES);
    }
    cdse_region_end();
    return memcmp(shared, theirs, 32) != 0;
}
