/* engine_run for couplings in which the CPU moves every word. The port's header comes first. It
 * defines port_command, port_push, port_push_pair, port_pop, port_error and port_reset, and
 * port_turn, which comes between writes to the port and reads from it. */
#pragma once
#include "words.h"

/* Where a misaligned access traps, a buffer's alignment is asked once, and not for each word. */
#ifdef __riscv_misaligned_fast
typedef unaligned_word buffer_word;
#define MOVES_IN_WORDS(buffer) 1
#else
typedef aligned_word buffer_word;
#define MOVES_IN_WORDS(buffer) IS_ALIGNED(buffer, 4)
#endif

/* A taken branch costs three cycles and a load's first use one, so words move in bursts. */
ENGINE_INLINE void push_burst(const uint8_t *in, int words)
{
    uint32_t burst[16];
    UNROLLED for (int n = 0; n < words; n++)
        burst[n] = ((const buffer_word *)in)[n];
    UNROLLED for (int n = 0; n < words; n += 2)
        port_push_pair(burst[n], burst[n + 1]);
}

ENGINE_INLINE void pop_burst(uint8_t *out)
{
    uint32_t a = port_pop(), b = port_pop(), c = port_pop(), d = port_pop();
    buffer_word *words = (buffer_word *)out;
    words[0] = a, words[1] = b, words[2] = c, words[3] = d;
}

ENGINE_INLINE void move_in(const uint8_t *in, size_t bytes)
{
    if (!MOVES_IN_WORDS(in)) {
        for (; bytes >= 4; bytes -= 4, in += 4)
            port_push(load32(in));
    }
    for (const uint8_t *end = in + (bytes & ~63u); in != end; in += 64) {
        push_burst(in, 4);
        push_burst(in + 16, 4);
        push_burst(in + 32, 4);
        push_burst(in + 48, 4);
    }
    for (const uint8_t *end = in + (bytes & 48); in != end; in += 16)
        push_burst(in, 4);
    for (const uint8_t *end = in + (bytes & 12); in != end; in += 4)
        port_push(*(const buffer_word *)in);
    if (bytes & 3)
        port_push(load_bytes(in, bytes & 3));
}

ENGINE_INLINE void move_out(uint8_t *out, size_t bytes)
{
    if (!MOVES_IN_WORDS(out)) {
        for (; bytes >= 4; bytes -= 4, out += 4)
            store32(out, port_pop());
    }
    for (uint8_t *end = out + (bytes & ~15u); out != end; out += 16)
        pop_burst(out);
    for (uint8_t *end = out + (bytes & 12); out != end; out += 4)
        *(buffer_word *)out = port_pop();
    if (bytes & 3)
        store_bytes(out, port_pop(), bytes & 3);
}

ENGINE_INLINE int engine_run(engine_op op, int last, const void *in, size_t in_bytes, void *out,
                             size_t out_bytes)
{
    const uint8_t *from = in;
    uint8_t *to = out;
    port_command(command_word(op, last, in_bytes), out_bytes);
    if (op.window && in_bytes > op.window) {
        move_in(from, op.window);
        from += op.window;
        in_bytes -= op.window;
        for (; in_bytes > op.step && out_bytes >= op.step; in_bytes -= op.step) {
            port_turn();
            move_out(to, op.step);
            port_turn();
            move_in(from, op.step);
            to += op.step;
            from += op.step;
            out_bytes -= op.step;
        }
        size_t room = out_bytes < op.step ? out_bytes : op.step; /* for the rest of the input */
        port_turn();
        move_out(to, room);
        port_turn();
        to += room;
        out_bytes -= room;
    }
    move_in(from, in_bytes);
    port_turn();
    move_out(to, out_bytes);
    if (__builtin_expect(port_error(), 0)) {
        port_reset();
        return CDSE_ERROR_ENGINE;
    }
    return CDSE_OK;
}
