/* Hashes. */

typedef struct cdse_hash_algorithm cdse_hash_algorithm;

/* Opaque. An engine may write to a context during calls on other contexts, so it must stay in
 * place until cdse_hash_final or cdse_hash_release, and be copied only by cdse_hash_clone. */
typedef struct {
    const cdse_hash_algorithm *algorithm;
    uint32_t phase;
    uint64_t state[28];
} cdse_hash_context;

/* Unless the algorithm is an XOF, `out_bytes` must be its digest length. */
int cdse_hash(const cdse_hash_algorithm *algorithm, const void *in, size_t in_bytes, void *out,
              size_t out_bytes);

int cdse_hash_init(cdse_hash_context *context, const cdse_hash_algorithm *algorithm);
int cdse_hash_update(cdse_hash_context *context, const void *in, size_t bytes);
/* An XOF's next bytes. No update may follow. */
int cdse_hash_squeeze(cdse_hash_context *context, void *out, size_t bytes);
/* The digest, or an XOF's last bytes. Releases the context. */
int cdse_hash_final(cdse_hash_context *context, void *out, size_t bytes);
int cdse_hash_clone(cdse_hash_context *copy, const cdse_hash_context *original);
int cdse_hash_release(cdse_hash_context *context);
