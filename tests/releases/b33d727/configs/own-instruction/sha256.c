/* SHA-256 (FIPS 180-4). Each instruction of the config is a function cdse_insn_NAME(rs1, rs2). */
#include <string.h>

#include "cdse_driver.h"
#include "words.h"

static const uint32_t initial[8] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
static const uint32_t constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

static void compress(uint32_t *chain, const uint8_t *block)
{
    uint32_t w[16], v[8];
    UNROLLED for (int n = 0; n < 8; n++) v[n] = chain[n];
    UNROLLED for (int t = 0; t < 64; t++) {
#define W(back) w[(t + 16 - back) % 16]
#define V(place) v[(place + 64 - t) % 8] /* a to h stay where they are, and their names move */
        if (t < 16)
            W(0) = load_big(block + 4 * t);
        else
            W(0) = cdse_insn_add_sigma1(W(2), cdse_insn_add_sigma0(W(15), W(16) + W(7)));
        uint32_t choice = V(6) ^ (V(4) & (V(5) ^ V(6)));
        uint32_t majority = V(1) ^ ((V(0) ^ V(1)) & (V(1) ^ V(2)));
        uint32_t t1 = cdse_insn_add_sum1(V(4), V(7) + choice + constants[t] + W(0));
        V(3) += t1;
        V(7) = cdse_insn_add_sum0(V(0), t1 + majority);
    }
    UNROLLED for (int n = 0; n < 8; n++) chain[n] += v[n];
}

int cdse_driver_hash(const cdse_hash_algorithm *algorithm, const uint8_t *in, size_t in_bytes,
                     uint8_t *out, size_t out_bytes)
{
    uint32_t chain[8];
    memcpy(chain, initial, sizeof chain);
    for (size_t left = in_bytes; left >= 64; left -= 64, in += 64)
        compress(chain, in);

    uint8_t tail[128] = {0};
    size_t rest = in_bytes % 64, end = rest < 56 ? 64 : 128;
    memcpy(tail, in, rest);
    tail[rest] = 0x80;
    store_big(tail + end - 4, 8 * in_bytes);
    for (size_t at = 0; at < end; at += 64)
        compress(chain, tail + at);
    for (int n = 0; n < 8; n++)
        store_big(out + 4 * n, chain[n]);
    return CDSE_OK;
}
