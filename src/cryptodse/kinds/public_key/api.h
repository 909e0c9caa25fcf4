/* Signatures and key agreement. `docs/c-api.md` has the format of each key and signature. */

typedef struct cdse_public_key_algorithm cdse_public_key_algorithm;

/* Opaque, and not to be copied. It holds secrets until cdse_private_key_wipe. */
typedef struct {
    const cdse_public_key_algorithm *algorithm;
    uint64_t state[289];
} cdse_private_key;

int cdse_private_key_load(cdse_private_key *key, const cdse_public_key_algorithm *algorithm,
                          const void *secret, size_t secret_bytes);
/* Makes a key on a curve out of random bytes, as many as its private key has. After
 * CDSE_ERROR_VALUE, call it again with others. */
int cdse_keygen(cdse_private_key *key, const cdse_public_key_algorithm *algorithm,
                const void *random, size_t random_bytes, void *public_key);
/* The same with cdse_random_bytes, so for a design that has a TRNG. */
int cdse_generate_key(cdse_private_key *key, const cdse_public_key_algorithm *algorithm,
                      void *public_key);
int cdse_public_key(cdse_private_key *key, void *public_key);
int cdse_private_key_wipe(cdse_private_key *key);

/* Only PSS takes a salt. If a call that signs or derives fails, its output is zeros. */
int cdse_sign(cdse_private_key *key, const void *message, size_t bytes, const void *salt,
              size_t salt_bytes, void *signature);
int cdse_sign_digest(cdse_private_key *key, const void *digest, size_t bytes, const void *salt,
                     size_t salt_bytes, void *signature);
int cdse_derive(cdse_private_key *key, const void *peer_key, size_t peer_key_bytes, void *shared);

/* Any result but CDSE_OK means that the signature must not be trusted. */
int cdse_verify(const cdse_public_key_algorithm *algorithm, const void *public_key,
                size_t public_key_bytes, const void *message, size_t bytes, const void *signature,
                size_t signature_bytes);
int cdse_verify_digest(const cdse_public_key_algorithm *algorithm, const void *public_key,
                       size_t public_key_bytes, const void *digest, size_t bytes,
                       const void *signature, size_t signature_bytes);
