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
    if (!(bytes & 15))
        return;
    if (bytes & 8) {
        push_burst(in, 2);
        in += 8;
    }
    if (bytes & 4) {
        port_push(*(const buffer_word *)in);
        in += 4;
    }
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
    if (__builtin_expect(!(bytes & 15), 1))
        return;
    for (uint8_t *end = out + (bytes & 12); out != end; out += 4)
        *(buffer_word *)out = port_pop();
    if (bytes & 3)
        store_bytes(out, port_pop(), bytes & 3);
}

/* Makes room in the core, and fills it. */
ENGINE_INLINE void move_step(const uint8_t *in, uint8_t *out, size_t bytes)
{
    port_turn();
    move_out(out, bytes);
    port_turn();
    move_in(in, bytes);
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
        /* In whole steps, but for the last of the input. */
        size_t paced = smaller(in_bytes - 1, out_bytes) / op.step * op.step;
        const uint8_t *end = from + paced;
        in_bytes -= paced;
        out_bytes -= paced;
        if (op.step <= 16) { /* the loop itself would be a quarter of so short a step */
            const uint8_t *pairs_end = end - paced % (2 * op.step);
            for (; from != pairs_end; from += 2 * op.step, to += 2 * op.step) {
                move_step(from, to, op.step);
                move_step(from + op.step, to + op.step, op.step);
            }
        }
        for (; from != end; from += op.step, to += op.step)
            move_step(from, to, op.step);
        size_t room = smaller(out_bytes, op.step); /* for the rest of the input */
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
