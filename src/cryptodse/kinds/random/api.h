/* Random numbers. In a simulation the noise is a seeded model, so nothing here has any entropy. */

/* Bytes for keys and nonces: CTR_DRBG on the design's AES, seeded and reseeded from its TRNG. It
 * returns CDSE_ERROR_STATE in a design that lacks either. After any error the output is zeros. */
int cdse_random_bytes(void *out, size_t bytes);

/* Runs the TRNG's start-up test now. Otherwise the first read does. */
int cdse_trng_start(void);
/* The TRNG's conditioned output. If a health test has failed, it gives CDSE_ERROR_ENTROPY and zeros,
 * and the next call begins again with the start-up test. */
int cdse_trng_read(void *out, size_t bytes);
/* The source's own samples, the first in bit 0, for assessing it. No test guards them, so they are
 * never for keys. */
int cdse_trng_raw(void *out, size_t bytes);

/* CTR_DRBG of SP 800-90A, with its derivation function. Opaque, and not to be copied. It holds
 * secrets until cdse_drbg_wipe. */
typedef struct {
    cdse_key key;
    uint32_t counter[4];
    uint32_t requests; /* 0 until it is seeded */
} cdse_drbg;

enum { CDSE_DRBG_MAX_BYTES = 65536 }; /* of a request, and of each input */

/* `seed` is the entropy input and then the nonce: 48 bytes at the least, with 384 bits of entropy. */
int cdse_drbg_instantiate(cdse_drbg *drbg, const cdse_keyed_algorithm *algorithm, const void *seed,
                          size_t seed_bytes, const void *personal, size_t personal_bytes);
/* With at least 32 bytes. */
int cdse_drbg_reseed(cdse_drbg *drbg, const void *entropy, size_t entropy_bytes,
                     const void *additional, size_t additional_bytes);
/* After 2^32 - 2 requests it returns CDSE_ERROR_STATE until it is reseeded. An error from the engine
 * leaves zeros, and the generator wiped. */
int cdse_drbg_generate(cdse_drbg *drbg, void *out, size_t bytes, const void *additional,
                       size_t additional_bytes);
int cdse_drbg_wipe(cdse_drbg *drbg);
