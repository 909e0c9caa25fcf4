/* The compression function (FIPS 180-4 section 6) in plain C. It is included once for each
 * word size, with WORD, ROUNDS and SIZED(name) defined. */

#if TUNED
void SIZED(sha2_compress)(void *chaining, const uint8_t *block); /* generated assembly */

#if NEEDS_ALIGNED_BLOCKS
static void SIZED(align_and_compress)(void *chaining, const uint8_t *block)
{
    _Alignas(size_t) uint8_t copy[16 * sizeof(WORD)];
    if ((uintptr_t)block % smaller(sizeof(WORD), sizeof(size_t)))
        block = __builtin_memcpy(copy, block, sizeof copy);
    SIZED(sha2_compress)(chaining, block);
}
#endif
#else
static const WORD SIZED(round_constants)[ROUNDS] = SIZED(ROUND_CONSTANTS);

INLINE WORD SIZED(schedule)(WORD w2, WORD w7, WORD w15, WORD w16)
{
    return SIZED(small_sigma1)(w2) + w7 + SIZED(small_sigma0)(w15) + w16;
}

/* Round n of eight: rather than move, the variables change roles. */
INLINE void SIZED(round)(WORD v[8], int n, WORD word)
{
    WORD a = v[-n & 7], b = v[(1 - n) & 7], c = v[(2 - n) & 7];
    WORD e = v[(4 - n) & 7], f = v[(5 - n) & 7], g = v[(6 - n) & 7];
    WORD sum = v[(7 - n) & 7] + word + (g ^ (e & (f ^ g))) + SIZED(big_sigma1)(e);
    v[(3 - n) & 7] += sum;
    /* This form of the majority shares a ^ b with the next round's b ^ c. */
    v[(7 - n) & 7] = sum + SIZED(big_sigma0)(a) + (b ^ ((a ^ b) & (b ^ c)));
}

static void SIZED(sha2_compress)(void *chaining, const uint8_t *block)
{
    WORD __attribute__((may_alias)) *state = chaining;
    const WORD *k = SIZED(round_constants);
    WORD v[8];
    WORD w[ROUNDS];
    for (int n = 0; n < 16; n++)
        w[n] = SIZED(load_word)(block + n * sizeof(WORD));
    for (int n = 16; n < ROUNDS; n++)
        w[n] = SIZED(schedule)(w[n - 2], w[n - 7], w[n - 15], w[n - 16]);
    UNROLLED for (int n = 0; n < 8; n++)
        v[n] = state[n];
    ROLLED for (int first = 0; first < ROUNDS; first += 8) {
        UNROLLED for (int n = 0; n < 8; n++)
            SIZED(round)(v, n, w[first + n] + k[first + n]);
    }
    UNROLLED for (int n = 0; n < 8; n++)
        state[n] += v[n];
}
#endif

#undef WORD
#undef ROUNDS
#undef SIZED
