/* The API in software. A hash's `variant` is the address of its entry here, and an HMAC's that
 * of its plain hash. */
#include "settings.h"

#include "cdse_sha2.h"
#include "hash_methods.h"
#include "keyed_methods.h"
#include "words.h"

#ifdef HAS_REV8
#include "crypto_instructions.h"
INLINE uint32_t big_sigma0_32(uint32_t x) { return __riscv_sha256sum0(x); }
INLINE uint32_t big_sigma1_32(uint32_t x) { return __riscv_sha256sum1(x); }
INLINE uint32_t small_sigma0_32(uint32_t x) { return __riscv_sha256sig0(x); }
INLINE uint32_t small_sigma1_32(uint32_t x) { return __riscv_sha256sig1(x); }
#if __riscv_xlen == 64
INLINE uint64_t big_sigma0_64(uint64_t x) { return __riscv_sha512sum0(x); }
INLINE uint64_t big_sigma1_64(uint64_t x) { return __riscv_sha512sum1(x); }
INLINE uint64_t small_sigma0_64(uint64_t x) { return __riscv_sha512sig0(x); }
INLINE uint64_t small_sigma1_64(uint64_t x) { return __riscv_sha512sig1(x); }
#else
#define HALVES(high, low, x)                                                                       \
    ((uint64_t)__riscv_sha512##high(x >> 32, x) << 32 | __riscv_sha512##low(x, x >> 32))
INLINE uint64_t big_sigma0_64(uint64_t x) { return HALVES(sum0r, sum0r, x); }
INLINE uint64_t big_sigma1_64(uint64_t x) { return HALVES(sum1r, sum1r, x); }
INLINE uint64_t small_sigma0_64(uint64_t x) { return HALVES(sig0h, sig0l, x); }
INLINE uint64_t small_sigma1_64(uint64_t x) { return HALVES(sig1h, sig1l, x); }
#endif
#else
#define ROTATE(x, n) (x >> n | x << (8 * sizeof x - n))
INLINE uint32_t big_sigma0_32(uint32_t x) { return ROTATE(x, 2) ^ ROTATE(x, 13) ^ ROTATE(x, 22); }
INLINE uint32_t big_sigma1_32(uint32_t x) { return ROTATE(x, 6) ^ ROTATE(x, 11) ^ ROTATE(x, 25); }
INLINE uint32_t small_sigma0_32(uint32_t x) { return ROTATE(x, 7) ^ ROTATE(x, 18) ^ x >> 3; }
INLINE uint32_t small_sigma1_32(uint32_t x) { return ROTATE(x, 17) ^ ROTATE(x, 19) ^ x >> 10; }
INLINE uint64_t big_sigma0_64(uint64_t x) { return ROTATE(x, 28) ^ ROTATE(x, 34) ^ ROTATE(x, 39); }
INLINE uint64_t big_sigma1_64(uint64_t x) { return ROTATE(x, 14) ^ ROTATE(x, 18) ^ ROTATE(x, 41); }
INLINE uint64_t small_sigma0_64(uint64_t x) { return ROTATE(x, 1) ^ ROTATE(x, 8) ^ x >> 7; }
INLINE uint64_t small_sigma1_64(uint64_t x) { return ROTATE(x, 19) ^ ROTATE(x, 61) ^ x >> 6; }
#endif

INLINE uint32_t load_word_32(const uint8_t *from)
{
#if defined(HAS_REV8) || defined(__riscv_zbb)
    return load_big(from);
#else
    /* Four byte loads beat a word load and a swap made of shifts. */
    const volatile uint8_t *bytes = from;
    return (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
#endif
}

INLINE uint64_t load_word_64(const uint8_t *from)
{
    return (uint64_t)load_word_32(from) << 32 | load_word_32(from + 4);
}

/* Where it can swap a word's bytes, the assembly loads whole words of a block. */
#if TUNED && ASSEMBLY_LOADS_WORDS && !defined(__riscv_misaligned_fast)
#define NEEDS_ALIGNED_BLOCKS 1
#define COMPRESS(bits) align_and_compress_##bits
#else
#define NEEDS_ALIGNED_BLOCKS 0
#define COMPRESS(bits) sha2_compress_##bits
#endif

#define WORD uint32_t
#define ROUNDS 64
#define SIZED(name) name##_32
#include "compress.h"

#define WORD uint64_t
#define ROUNDS 80
#define SIZED(name) name##_64
#include "compress.h"

typedef struct {
    void (*compress)(void *chaining, const uint8_t *block);
    union {
        uint32_t narrow[8];
        uint64_t wide[8];
    } initial;
} variant;

#define VARIANT(n, bits, size)                                                                     \
    static const variant variant_##n = {COMPRESS(bits), {.size = INITIAL_##n}};
VARIANT(0, 32, narrow)
VARIANT(1, 32, narrow)
VARIANT(2, 64, wide)
VARIANT(3, 64, wide)
VARIANT(4, 64, wide)

typedef struct {
    uint64_t chaining[8];
    uint64_t length;
    uint8_t block[128];
} __attribute__((may_alias)) message;

_Static_assert(sizeof(message) <= sizeof(((cdse_hash_context *)0)->state), "context too small");

static inline const variant *variant_of(const cdse_hash_algorithm *algorithm)
{
    return (const variant *)algorithm->variant;
}

static void begin(const cdse_hash_algorithm *algorithm, message *self, const void *chaining,
                  size_t length)
{
    __builtin_memcpy(self->chaining, chaining, algorithm->block_bytes / 2);
    self->length = length;
}

static void absorb(const cdse_hash_algorithm *algorithm, message *self, const uint8_t *in,
                   size_t bytes)
{
    size_t block_bytes = algorithm->block_bytes, held = self->length & (block_bytes - 1);
    self->length += bytes;
    if (held) {
        size_t count = smaller(block_bytes - held, bytes);
        __builtin_memcpy(self->block + held, in, count);
        if (held + count < block_bytes)
            return;
        variant_of(algorithm)->compress(self->chaining, self->block);
        in += count;
        bytes -= count;
    }
    for (; bytes >= block_bytes; in += block_bytes, bytes -= block_bytes)
        variant_of(algorithm)->compress(self->chaining, in);
    __builtin_memcpy(self->block, in, bytes);
}

static void finish(const cdse_hash_algorithm *algorithm, message *self, uint8_t *digest)
{
    size_t block_bytes = algorithm->block_bytes, held = self->length & (block_bytes - 1);
    self->block[held++] = 0x80;
    __builtin_memset(self->block + held, 0, block_bytes - held);
    if (held > block_bytes - block_bytes / 8) {
        variant_of(algorithm)->compress(self->chaining, self->block);
        __builtin_memset(self->block, 0, block_bytes);
    }
    store_big(self->block + block_bytes - 8, self->length >> 29);
    store_big(self->block + block_bytes - 4, self->length << 3);
    variant_of(algorithm)->compress(self->chaining, self->block);

    size_t upper_first = block_bytes == 128 ? 4 : 0;
    for (size_t n = 0; n < algorithm->digest_bytes; n += 4)
        store_big(digest + n, load32((const uint8_t *)self->chaining + (n ^ upper_first)));
}

static void hash_from(const cdse_hash_algorithm *algorithm, const void *chaining, size_t length,
                      const uint8_t *in, size_t bytes, uint8_t *digest)
{
    message self;
    begin(algorithm, &self, chaining, length);
    absorb(algorithm, &self, in, bytes);
    finish(algorithm, &self, digest);
}

static int hash(const cdse_hash_algorithm *algorithm, const uint8_t *in, size_t in_bytes,
                uint8_t *out, size_t out_bytes)
{
    hash_from(algorithm, &variant_of(algorithm)->initial, 0, in, in_bytes, out);
    return CDSE_OK;
}

static void init(cdse_hash_context *context)
{
    begin(context->algorithm, (message *)context->state, &variant_of(context->algorithm)->initial, 0);
}

static int update(cdse_hash_context *context, const uint8_t *in, size_t bytes)
{
    absorb(context->algorithm, (message *)context->state, in, bytes);
    return CDSE_OK;
}

static int squeeze(cdse_hash_context *context, uint8_t *out, size_t bytes)
{
    finish(context->algorithm, (message *)context->state, out);
    return CDSE_OK;
}

static const struct cdse_hash_methods methods = {
    .hash = hash, .init = init, .update = update, .squeeze = squeeze};

/* A key's handle holds the chaining values after the inner and the outer block. */
enum { INNER = 0, OUTER = 8 };

static int hmac_load(cdse_key *key, const uint8_t *secret, size_t bytes)
{
    const cdse_hash_algorithm *plain = (const cdse_hash_algorithm *)key->algorithm->variant;
    uint8_t *block = (uint8_t *)&key->state[16]; /* in the handle, so that a wipe reaches it */
    __builtin_memset(block, 0, plain->block_bytes);
    if (bytes > plain->block_bytes)
        hash(plain, secret, bytes, block, 0);
    else
        __builtin_memcpy(block, secret, bytes);
    for (int side = INNER; side <= OUTER; side += OUTER) {
        uint32_t mask = side == INNER ? 0x36363636 : 0x36363636 ^ 0x5c5c5c5c;
        for (size_t n = 0; n < plain->block_bytes; n += 4)
            store32(block + n, load32(block + n) ^ mask);
        __builtin_memcpy(&key->state[side], &variant_of(plain)->initial, plain->block_bytes / 2);
        variant_of(plain)->compress(&key->state[side], block);
    }
    return CDSE_OK;
}

static int hmac(cdse_key *key, const uint8_t *in, size_t bytes, uint8_t *tag)
{
    const cdse_hash_algorithm *plain = (const cdse_hash_algorithm *)key->algorithm->variant;
    uint8_t inner[64];
    hash_from(plain, &key->state[INNER], plain->block_bytes, in, bytes, inner);
    hash_from(plain, &key->state[OUTER], plain->block_bytes, inner, plain->digest_bytes, tag);
    return CDSE_OK;
}

#include "algorithms.h"
