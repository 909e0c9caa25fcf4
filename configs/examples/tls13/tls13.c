/* A client's cryptography in one TLS 1.3 connection (RFC 8446): X25519MLKEM768 for the key
 * exchange, a certificate signed with RSA-2048, ECDSA on P-256 for the handshake, SHA-256, and the
 * AEAD of suite.h. Messages are random bytes of typical sizes.
 *
 * Two steps of the server's run here too, since the client needs their results: ML-KEM's
 * encapsulation, and the handshake's signature. A client with a certificate signs once as well. */
#include <stdlib.h>
#include <string.h>

#include "cdse_pka.h"
#include "cdse_program.h"
#include "cdse_sha2.h"
#include "certificate.h"
#include "mlkem.h"
#include "suite.h"

enum { FLIGHT_BYTES = 2500, RECORD_BYTES = 1400, TAG_BYTES = 16, SIGNATURE_BYTES = 64 };
#define MUST(call) ((call) ? abort() : (void)0)

typedef uint8_t secret[32];
typedef struct {
    cdse_key key;
    uint8_t iv[12], sequence;
} direction;

static cdse_hash_context transcript;
static cdse_key mac_key;
static cdse_private_key private_key;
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

static void next_stage(secret stage, const uint8_t *input, size_t bytes)
{
    secret empty, salt;
    MUST(cdse_hash(&cdse_sha_256, NULL, 0, empty, 32));
    expand_label(salt, 32, stage, "derived", empty);
    hmac(stage, salt, input, bytes);
}

static void set_keys(direction *way, secret traffic, const secret stage, const char *label)
{
    secret digest, key;
    hash_so_far(digest);
    expand_label(traffic, 32, stage, label, digest);
    expand_label(key, suite_key_bytes, traffic, "key", NULL);
    expand_label(way->iv, 12, traffic, "iv", NULL);
    way->sequence = 0;
    MUST(load_suite_key(&way->key, key));
}

static void finished(secret verify_data, const secret traffic)
{
    secret key, digest;
    expand_label(key, 32, traffic, "finished", NULL);
    hash_so_far(digest);
    hmac(verify_data, key, digest, 32);
}

/* Section 4.4.3: the server signs the transcript, and the client checks that and the certificate. */
static void authenticate(uint8_t *signature)
{
    static const char context[] = "TLS 1.3, server CertificateVerify";
    uint8_t content[64 + sizeof context + 32];
    memset(content, ' ', 64);
    memcpy(content + 64, context, sizeof context);
    hash_so_far(content + 64 + sizeof context);

    MUST(cdse_private_key_load(&private_key, &cdse_ecdsa_p256, server_private_key, 32));
    MUST(cdse_sign(&private_key, content, sizeof content, NULL, 0, signature));

    MUST(cdse_verify(&cdse_rsa_2048_pkcs1, authority_key, sizeof authority_key, certificate,
                     sizeof certificate, certificate_signature, sizeof certificate_signature));
    MUST(cdse_verify(&cdse_ecdsa_p256, certificate, 65, content, sizeof content, signature,
                     SIGNATURE_BYTES));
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
    _Alignas(4) static uint8_t ciphertext[MLKEM_CIPHERTEXT_BYTES], coins[160];
    static direction client, server;
    static const secret zeros;
    uint8_t shared[64]; /* ML-KEM's secret, then X25519's */
    secret theirs, client_share, stage, client_traffic, server_traffic;
    cdse_random(coins, sizeof coins);
    const uint8_t *server_share = coins + 128; /* any 32 bytes are an X25519 key */

    cdse_region_begin("ML-KEM");
    mlkem_keygen(public_key, secret_key, coins);
    MUST(mlkem_encapsulate(theirs, ciphertext, public_key, coins + 64));
    mlkem_decapsulate(shared, ciphertext, secret_key);
    cdse_region_end();

    cdse_region_begin("X25519");
    MUST(cdse_keygen(&private_key, &cdse_x25519, coins + 96, 32, client_share));
    MUST(cdse_derive(&private_key, server_share, 32, shared + 32));
    cdse_region_end();

    cdse_region_begin("handshake");
    MUST(cdse_hash_init(&transcript, &cdse_sha_256));
    MUST(cdse_hash_update(&transcript, public_key, sizeof public_key));
    MUST(cdse_hash_update(&transcript, client_share, 32));
    MUST(cdse_hash_update(&transcript, ciphertext, sizeof ciphertext));
    MUST(cdse_hash_update(&transcript, server_share, 32));
    hmac(stage, zeros, zeros, 32);
    next_stage(stage, shared, sizeof shared);
    set_keys(&client, client_traffic, stage, "c hs traffic");
    set_keys(&server, server_traffic, stage, "s hs traffic");

    /* The server's flight ends with its signature and its Finished. */
    uint8_t *verify_data = plain + FLIGHT_BYTES - 32, *signature = verify_data - SIGNATURE_BYTES;
    cdse_random(plain, signature - plain);
    MUST(cdse_hash_update(&transcript, plain, signature - plain));
    cdse_region_end();

    cdse_region_begin("signatures");
    authenticate(signature);
    cdse_region_end();

    cdse_region_begin("handshake");
    MUST(cdse_hash_update(&transcript, signature, SIGNATURE_BYTES));
    finished(verify_data, server_traffic);
    MUST(cdse_hash_update(&transcript, verify_data, 32));
    send(&server, FLIGHT_BYTES); /* which costs what opening it would */
    finished(plain, client_traffic);
    send(&client, 32);

    next_stage(stage, zeros, 32);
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
