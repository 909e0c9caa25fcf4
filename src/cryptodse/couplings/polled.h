/* engine_run for a slow core, for which the CPU polls before every word. The port's header comes
 * first: it defines port_poll, and the functions that push_pop.h lists. */
#pragma once
#include "try.h"
#include "words.h"

/* A poll takes a cycle at least, so this never gives up sooner than the hardware would. It is
 * not inlined, so that its whole loop counts as waiting. */
__attribute__((noinline)) static int await_flag(uint32_t flag, uint32_t wanted)
{
    port_turn();
    for (uint32_t polls = 0; polls <= POLL_LIMIT; polls++) {
        uint32_t flags = port_poll() & (flag | POLL_ERROR);
        if (flags == wanted) {
            port_turn();
            return CDSE_OK;
        }
        if (flags & POLL_ERROR)
            break;
    }
    port_turn();
    port_reset();
    return CDSE_ERROR_ENGINE;
}

/* Each word is taken by the core before the next is given. */
static inline int move_in(const uint8_t *in, size_t bytes)
{
    for (size_t done = 0; done < bytes; done += 4) {
        port_push(bytes - done >= 4 ? load32(in + done) : load_bytes(in + done, bytes - done));
        TRY(await_flag(POLL_POSTED, 0));
    }
    return CDSE_OK;
}

static inline int move_out(uint8_t *out, size_t bytes)
{
    for (size_t done = 0; done < bytes; done += 4) {
        TRY(await_flag(POLL_OUTPUT, POLL_OUTPUT));
        if (bytes - done >= 4)
            store32(out + done, port_pop());
        else
            store_bytes(out + done, port_pop(), bytes - done);
    }
    return CDSE_OK;
}

ENGINE_INLINE int engine_run(engine_op op, int last, const void *in, size_t in_bytes, void *out,
                             size_t out_bytes)
{
    const uint8_t *from = in;
    uint8_t *to = out;
    port_command(command_word(op, last, in_bytes), out_bytes);
    TRY(await_flag(POLL_POSTED, 0));
    for (size_t room = op.window; room && in_bytes > room; room = op.step) {
        size_t due = smaller(op.step, out_bytes);
        TRY(move_in(from, room));
        TRY(move_out(to, due));
        from += room;
        in_bytes -= room;
        to += due;
        out_bytes -= due;
    }
    TRY(move_in(from, in_bytes));
    return move_out(to, out_bytes);
}
