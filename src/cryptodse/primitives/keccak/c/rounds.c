/* Keccak-f[1600] in plain C on 64-bit lanes (FIPS 202 section 3.2). */
#include "layout.h"
#include "words.h"

typedef uint64_t __attribute__((may_alias)) lane;

static const uint64_t round_constants[24] = ROUND_CONSTANTS;
static const uint8_t rotations[25] = ROTATIONS;

#ifdef INSN_ROL_32
INLINE uint32_t rol_32(uint32_t high, uint32_t low, int amount)
{
    uint32_t result;
    __asm__(INSN_ROL_32 " + %3, %0, %1, %2" : "=r"(result) : "r"(high), "r"(low), "i"(amount));
    return result;
}

INLINE uint64_t rotate(uint64_t value, int amount)
{
    uint32_t low = amount < 32 ? value : value >> 32, high = amount < 32 ? value >> 32 : value;
    if (amount == 0)
        return value;
    return (uint64_t)rol_32(high, low, amount % 32) << 32 | rol_32(low, high, amount % 32);
}
#elif defined(INSN_XOR_ROL_64)
INLINE uint64_t rotate(uint64_t value, int amount)
{
    if (amount)
        __asm__(INSN_XOR_ROL_64 " + %2, %0, %1, x0" : "=r"(value) : "r"(value), "i"(amount));
    return value;
}
#else
INLINE uint64_t rotate(uint64_t value, int amount)
{
    return value << amount | value >> (-amount & 63);
}
#endif

/* Not inlined: with the whole state in view, the compiler spills more than it saves. */
__attribute__((noinline)) static void one_round(const lane *in, lane *out, uint64_t constant)
{
    uint64_t parity[5], theta[5], row[5];
    UNROLLED for (int x = 0; x < 5; x++)
        parity[x] = in[x] ^ in[x + 5] ^ in[x + 10] ^ in[x + 15] ^ in[x + 20];
    UNROLLED for (int x = 0; x < 5; x++)
        theta[x] = parity[(x + 4) % 5] ^ rotate(parity[(x + 1) % 5], 1);
    UNROLLED for (int y = 0; y < 5; y++) {
        UNROLLED for (int x = 0; x < 5; x++) {
            int source = (x + 3 * y) % 5 + 5 * x;
            row[x] = rotate(in[source] ^ theta[source % 5], rotations[source]);
        }
        UNROLLED for (int x = 0; x < 5; x++)
            out[x + 5 * y] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]) ^ (x + y ? 0 : constant);
    }
}

void keccak_rounds(lane *state)
{
    lane scratch[25];
    ROLLED for (int round = 0; round < 24; round += 2) {
        one_round(state, scratch, round_constants[round]);
        one_round(scratch, state, round_constants[round + 1]);
    }
}
