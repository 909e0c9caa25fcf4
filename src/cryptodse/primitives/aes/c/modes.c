/* The API in software. The block file gives `schedule`, `expand`, and `encrypt` and `decrypt` of
 * LANES blocks at a time. No branch here depends on a key or on data. */
#include "settings.h"

#include "ccm_header.h"
#include "cdse_aes.h"
#include "keyed_methods.h"

#include BLOCK_FILE
#include GHASH_FILE

#define BATCH (16 * LANES)
#define EACH_WORD(n) UNROLLED for (int n = 0; n < 4; n++)

typedef struct {
    uint32_t word[4 * LANES];
} batch;

typedef void block_function(const schedule *, const void *, void *);

typedef struct {
    schedule forward;
#if HAS_INVERSE_SCHEDULE
    schedule inverse; /* made at the first decryption; until then it has no rounds */
#endif
    union {
        schedule tweak;
        ghash_key ghash;
        uint32_t subkeys[2][4];
    };
} __attribute__((may_alias)) keys;

_Static_assert(sizeof(keys) <= sizeof(((cdse_key *)0)->state), "key handle too small");

INLINE keys *keys_of(cdse_key *key) { return (keys *)key->state; }

static const schedule *inverse_of(cdse_key *key)
{
#if HAS_INVERSE_SCHEDULE
    if (!keys_of(key)->inverse.rounds)
        invert(&keys_of(key)->inverse, &keys_of(key)->forward);
    return &keys_of(key)->inverse;
#else
    return &keys_of(key)->forward;
#endif
}

static int load(cdse_key *key, const uint8_t *secret, size_t bytes)
{
    expand(&keys_of(key)->forward, secret, bytes);
#if HAS_INVERSE_SCHEDULE
    keys_of(key)->inverse.rounds = 0;
#endif
    return CDSE_OK;
}

#define ecb_load load
#define cbc_load load
#define ctr_load load
#define ccm_load load

/* Everything is loaded before anything is stored, so `out` may be either input. */
INLINE void xor_block(void *out, const void *a, const void *b)
{
    uint32_t sum[4];
    EACH_WORD(n) sum[n] = load32((const uint8_t *)a + 4 * n) ^ load32((const uint8_t *)b + 4 * n);
    EACH_WORD(n) store32((uint8_t *)out + 4 * n, sum[n]);
}

static void xor_bytes(uint8_t *out, const uint8_t *a, const void *b, size_t bytes)
{
    size_t n = 0;
    ROLLED for (; n + 4 <= bytes; n += 4)
        store32(out + n, load32(a + n) ^ load32((const uint8_t *)b + n));
    ROLLED for (; n < bytes; n++)
        out[n] = a[n] ^ ((const uint8_t *)b)[n];
}

/* ECB and CBC */

INLINE int ecb(block_function *run, const schedule *with, const uint8_t *in, size_t bytes,
               uint8_t *out)
{
    for (const uint8_t *end = in + bytes / BATCH * BATCH; in != end; in += BATCH, out += BATCH)
        run(with, in, out);
    if (LANES > 1 && bytes % BATCH) {
        batch last = {0};
        __builtin_memcpy(&last, in, 16);
        run(with, &last, &last);
        __builtin_memcpy(out, &last, 16);
    }
    return CDSE_OK;
}

static int ecb_encrypt(cdse_key *key, const uint8_t *iv, const uint8_t *in,
                       size_t bytes, uint8_t *out)
{
    return ecb(encrypt, &keys_of(key)->forward, in, bytes, out);
}

static int ecb_decrypt(cdse_key *key, const uint8_t *iv, const uint8_t *in,
                       size_t bytes, uint8_t *out)
{
    return ecb(decrypt, inverse_of(key), in, bytes, out);
}

static int cbc_encrypt(cdse_key *key, const uint8_t *iv, const uint8_t *in, size_t bytes,
                       uint8_t *out)
{
    batch chain = {0};
    __builtin_memcpy(&chain, iv, 16);
    for (const uint8_t *end = in + bytes; in != end; in += 16, out += 16) {
        xor_block(&chain, &chain, in);
        encrypt(&keys_of(key)->forward, &chain, &chain);
        __builtin_memcpy(out, &chain, 16);
    }
    return CDSE_OK;
}

static int cbc_decrypt(cdse_key *key, const uint8_t *iv, const uint8_t *in, size_t bytes,
                       uint8_t *out)
{
    const schedule *inverse = inverse_of(key);
    uint32_t chain[4];
    __builtin_memcpy(chain, iv, 16);
    while (bytes) {
        batch plain;
        ecb(decrypt, inverse, in, LANES > 1 ? smaller(bytes, BATCH) : 16, (uint8_t *)&plain);
        for (int lane = 0; lane < LANES && bytes; lane++, bytes -= 16, in += 16, out += 16) {
            uint32_t next[4];
            __builtin_memcpy(next, in, 16);
            xor_block(out, &plain.word[4 * lane], chain);
            __builtin_memcpy(chain, next, 16);
        }
    }
    return CDSE_OK;
}

/* CTR */

/* The key stream from `skip` blocks past `first`. Only with `carries` does the count go beyond
 * its low word, which in one call it can do at most once. */
INLINE void counter_mode(cdse_key *key, const void *first, uint32_t skip, int carries,
                         const uint8_t *in, size_t bytes, uint8_t *out)
{
    uint32_t upper[3], change[3], carry = carries, start = load_big((const uint8_t *)first + 12);
    UNROLLED for (int n = 2; n >= 0; n--) {
        upper[n] = load32((const uint8_t *)first + 4 * n);
        uint32_t raised = swap_bytes(upper[n]) + carry;
        carry &= raised == 0;
        change[n] = carries ? upper[n] ^ swap_bytes(raised) : 0;
    }
    for (uint32_t count = start + skip; bytes; bytes -= BATCH, in += BATCH, out += BATCH) {
        batch stream;
        UNROLLED for (int lane = 0; lane < LANES; lane++, count++) {
            uint32_t wrapped = -(count < start);
            __asm__("" : "+r"(wrapped)); /* or it becomes a branch */
            UNROLLED for (int n = 0; n < 3; n++)
                stream.word[4 * lane + n] = upper[n] ^ (change[n] & wrapped);
            stream.word[4 * lane + 3] = swap_bytes(count);
        }
        encrypt(&keys_of(key)->forward, &stream, &stream);
        if (bytes < BATCH)
            return xor_bytes(out, in, &stream, bytes);
        UNROLLED for (int n = 0; n < BATCH; n += 16)
            xor_block(out + n, in + n, &stream.word[n / 4]);
    }
}

static int ctr_encrypt(cdse_key *key, const uint8_t *iv, const uint8_t *in, size_t bytes,
                       uint8_t *out)
{
    counter_mode(key, iv, 0, 1, in, bytes, out);
    return CDSE_OK;
}

#define ctr_decrypt ctr_encrypt

/* For CCM too: its length limit keeps the count within the low word. */
__attribute__((noinline)) static void counter_32(cdse_key *key, const void *first, uint32_t skip,
                                                 const void *in, size_t bytes, void *out)
{
    counter_mode(key, first, skip, 0, in, bytes, out);
}

/* Give the tag, or compare it with the one after the ciphertext. */
static int settle_tag(cdse_key *key, const void *first, uint32_t sum[4], int opens,
                      const uint8_t *given, uint8_t *out)
{
    counter_32(key, first, 0, sum, 16, sum);
    if (!opens) {
        __builtin_memcpy(out, sum, key->tag_bytes);
        return CDSE_OK;
    }
    uint32_t differs = 0;
    for (size_t n = 0; n < key->tag_bytes; n++)
        differs |= given[n] ^ ((const uint8_t *)sum)[n];
    return differs ? CDSE_ERROR_TAG : CDSE_OK;
}

#define AEAD(name, mode, opens)                                                                    \
    static int name(cdse_key *key, const uint8_t *iv, size_t iv_bytes, const uint8_t *aad,         \
                    size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out)               \
    {                                                                                              \
        return mode(key, iv, iv_bytes, aad, aad_bytes, in, bytes, out, opens);                     \
    }

/* GCM */

static int gcm_load(cdse_key *key, const uint8_t *secret, size_t bytes)
{
    batch h = {0};
    load(key, secret, bytes);
    encrypt(&keys_of(key)->forward, &h, &h);
    EACH_WORD(n) h.word[n] = swap_bytes(h.word[n]);
    set_ghash_key(&keys_of(key)->ghash, h.word);
    return CDSE_OK;
}

static void ghash(cdse_key *key, uint32_t y[4], const uint8_t *in, size_t bytes)
{
    uint32_t padded[4] = {0};
    for (; bytes; bytes -= 16, in += 16) {
        if (bytes < 16) {
            in = __builtin_memcpy(padded, in, bytes);
            bytes = 16;
        }
        EACH_WORD(n) y[n] ^= load_big(in + 4 * n);
        multiply(&keys_of(key)->ghash, y);
    }
}

/* Ends with the lengths, and leaves the hash as bytes. */
static void finish_ghash(cdse_key *key, uint32_t y[4], size_t aad_bytes, size_t bytes)
{
    uint32_t lengths[4] = {0, swap_bytes(aad_bytes << 3), 0, swap_bytes(bytes << 3)};
    ghash(key, y, (const uint8_t *)lengths, 16);
    EACH_WORD(n) y[n] = swap_bytes(y[n]);
}

static int gcm(cdse_key *key, const uint8_t *iv, size_t iv_bytes, const uint8_t *aad,
               size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out, int opens)
{
    uint32_t first[4] = {0}, y[4] = {0};
    if (iv_bytes == 12) {
        __builtin_memcpy(first, iv, 12);
        first[3] = 1u << 24;
    } else {
        ghash(key, first, iv, iv_bytes);
        finish_ghash(key, first, 0, iv_bytes);
    }
    ghash(key, y, aad, aad_bytes);
    if (opens)
        ghash(key, y, in, bytes);
    counter_32(key, first, 1, in, bytes, out);
    if (!opens)
        ghash(key, y, out, bytes);
    finish_ghash(key, y, aad_bytes, bytes);
    return settle_tag(key, first, y, opens, in + bytes, out + bytes);
}

AEAD(gcm_seal, gcm, 0)
AEAD(gcm_open, gcm, 1)

/* CCM and CMAC */

/* A last partial block is filled with zeros. */
static void cbc_mac(cdse_key *key, batch *mac, const uint8_t *in, size_t bytes)
{
    for (; bytes >= 16; bytes -= 16, in += 16) {
        xor_block(mac, mac, in);
        encrypt(&keys_of(key)->forward, mac, mac);
    }
    if (bytes) {
        xor_bytes((uint8_t *)mac, in, mac, bytes);
        encrypt(&keys_of(key)->forward, mac, mac);
    }
}

static int ccm(cdse_key *key, const uint8_t *nonce, size_t nonce_bytes, const uint8_t *aad,
               size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out, int opens)
{
    ccm_header header;
    batch mac = {0};
    format_ccm(&header, nonce, nonce_bytes, aad, aad_bytes, bytes, key->tag_bytes);
    cbc_mac(key, &mac, header.bytes, header.size);
    cbc_mac(key, &mac, aad + header.aad_taken, aad_bytes - header.aad_taken);
    if (!opens)
        cbc_mac(key, &mac, in, bytes);
    counter_32(key, header.counter, 1, in, bytes, out);
    if (opens)
        cbc_mac(key, &mac, out, bytes);
    return settle_tag(key, header.counter, mac.word, opens, in + bytes, out + bytes);
}

AEAD(ccm_seal, ccm, 0)
AEAD(ccm_open, ccm, 1)

/* Times x in GF(2^128), least significant word first. */
INLINE void double_block(uint32_t word[4])
{
    uint32_t over = (uint32_t)((int32_t)word[3] >> 31);
    __asm__("" : "+r"(over)); /* or it becomes a branch */
    UNROLLED for (int n = 3; n > 0; n--)
        word[n] = word[n] << 1 | word[n - 1] >> 31;
    word[0] = word[0] << 1 ^ (over & 0x87);
}

static int cmac_load(cdse_key *key, const uint8_t *secret, size_t bytes)
{
    batch zero = {0};
    uint32_t number[4];
    load(key, secret, bytes);
    encrypt(&keys_of(key)->forward, &zero, &zero);
    EACH_WORD(n) number[n] = swap_bytes(zero.word[3 - n]);
    ROLLED for (int which = 0; which < 2; which++) {
        double_block(number);
        EACH_WORD(n) keys_of(key)->subkeys[which][n] = swap_bytes(number[3 - n]);
    }
    return CDSE_OK;
}

static int cmac_mac(cdse_key *key, const uint8_t *in, size_t bytes, uint8_t *tag)
{
    batch mac = {0};
    size_t leading = bytes ? (bytes - 1) & ~15u : 0, rest = bytes - leading;
    cbc_mac(key, &mac, in, leading);
    xor_bytes((uint8_t *)&mac, in + leading, &mac, rest);
    if (rest < 16)
        ((uint8_t *)&mac)[rest] ^= 0x80;
    cbc_mac(key, &mac, (const uint8_t *)keys_of(key)->subkeys[rest < 16], 16);
    __builtin_memcpy(tag, &mac, 16);
    return CDSE_OK;
}

/* XTS */

static int xts_load(cdse_key *key, const uint8_t *secret, size_t bytes)
{
    expand(&keys_of(key)->tweak, secret + bytes / 2, bytes / 2);
    return load(key, secret, bytes / 2);
}

/* Whole blocks; leaves `tweak` at the next block's. */
static void xts_blocks(block_function *run, const schedule *with, uint32_t tweak[4],
                       const uint8_t *in, size_t blocks, uint8_t *out)
{
    while (blocks) {
        batch text = {0}, masks;
        size_t count = LANES > 1 ? smaller(blocks, LANES) : 1;
        for (size_t lane = 0; lane < count; lane++, in += 16) {
            __builtin_memcpy(&masks.word[4 * lane], tweak, 16);
            xor_block(&text.word[4 * lane], in, tweak);
            double_block(tweak);
        }
        run(with, &text, &text);
        for (size_t lane = 0; lane < count; lane++, out += 16)
            xor_block(out, &text.word[4 * lane], &masks.word[4 * lane]);
        blocks -= count;
    }
}

static int xts(cdse_key *key, block_function *run, const schedule *with, int decrypts,
               const uint8_t *iv, const uint8_t *in, size_t bytes, uint8_t *out)
{
    batch tweak = {0};
    __builtin_memcpy(&tweak, iv, 16);
    encrypt(&keys_of(key)->tweak, &tweak, &tweak);
    size_t rest = bytes % 16, leading = bytes / 16 - (rest != 0);
    xts_blocks(run, with, tweak.word, in, leading, out);
    if (!rest)
        return CDSE_OK;

    /* Ciphertext stealing. Decryption takes the last two tweaks the other way round. */
    uint32_t tweaks[2][4];
    uint8_t robbed[16], last[16];
    __builtin_memcpy(tweaks[0], &tweak, 16);
    double_block(tweak.word);
    __builtin_memcpy(tweaks[1], &tweak, 16);
    in += 16 * leading;
    out += 16 * leading;
    xts_blocks(run, with, tweaks[decrypts], in, 1, robbed);
    __builtin_memcpy(last, robbed, 16);
    __builtin_memcpy(last, in + 16, rest);
    xts_blocks(run, with, tweaks[!decrypts], last, 1, out);
    __builtin_memcpy(out + 16, robbed, rest);
    return CDSE_OK;
}

static int xts_encrypt(cdse_key *key, const uint8_t *iv, const uint8_t *in, size_t bytes,
                       uint8_t *out)
{
    return xts(key, encrypt, &keys_of(key)->forward, 0, iv, in, bytes, out);
}

static int xts_decrypt(cdse_key *key, const uint8_t *iv, const uint8_t *in, size_t bytes,
                       uint8_t *out)
{
    return xts(key, decrypt, inverse_of(key), 1, iv, in, bytes, out);
}

#include "algorithms.h"
