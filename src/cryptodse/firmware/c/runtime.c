/* What the compiler expects of a C library. They move four words at a time, which makes
 * them faster than picolibc's, and they are weak so that a program may have its own. */
#include "words.h"

typedef size_t __attribute__((may_alias)) whole; /* a register's worth */

__attribute__((weak)) void *memcpy(void *restrict to, const void *restrict from, size_t bytes)
{
    uint8_t *out = to;
    const uint8_t *in = from;
#ifndef __riscv_misaligned_fast
    if (IS_ALIGNED((uintptr_t)in | (uintptr_t)out, sizeof(whole))) {
        for (; bytes >= 4 * sizeof(whole); bytes -= 4 * sizeof(whole)) {
            const whole *source = (const whole *)in;
            whole a = source[0], b = source[1], c = source[2], d = source[3], *target = (whole *)out;
            target[0] = a, target[1] = b, target[2] = c, target[3] = d;
            in += 4 * sizeof(whole), out += 4 * sizeof(whole);
        }
    }
#endif
    for (; bytes >= 16; bytes -= 16, in += 16, out += 16) {
        uint32_t a = load32(in), b = load32(in + 4), c = load32(in + 8), d = load32(in + 12);
        store32(out, a);
        store32(out + 4, b);
        store32(out + 8, c);
        store32(out + 12, d);
    }
    while (bytes--)
        *out++ = *in++;
    return to;
}

__attribute__((weak)) void *memset(void *to, int value, size_t bytes)
{
    uint8_t *out = to;
    uint32_t word = (uint8_t)value * 0x01010101u;
    for (; bytes >= 16; bytes -= 16, out += 16)
        for (int n = 0; n < 16; n += 4)
            store32(out + n, word);
    while (bytes--)
        *out++ = value;
    return to;
}
