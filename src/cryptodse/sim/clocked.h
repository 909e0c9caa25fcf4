/* What cocotb's main loop takes for the model: the verilated one, and a clock for its port `clk`.
 *
 * That loop looks for callbacks a dozen times an edge, and a clock in HDL adds Verilator's
 * scheduler. So while the bench sleeps, and watches no signal, the edges are made here in a row. */
#pragma once
#include <algorithm>

#include "Vchip.h"
#include "verilated_vpi.h"

class Vtop : public Vchip {
    static constexpr uint64_t HALF_PERIOD = 5;
    uint64_t next_edge = HALF_PERIOD;

    void toggle()
    {
        clk = !clk;
        next_edge += HALF_PERIOD;
    }

public:
    explicit Vtop(const char *name) : Vchip(name) { clk = 0; }

    void eval_step()
    {
        if (contextp()->time() == next_edge)
            toggle();
        Vchip::eval_step();
    }

    bool eventsPending() { return true; }

    uint64_t nextTimeSlot()
    {
        bool is_watched = VM_TRACE || VerilatedVpi::hasCbs(cbValueChange);
        uint64_t bench_wakes = VerilatedVpi::cbNextDeadline();
        /* A user's RTL may have delays of its own, which need the time to be right. */
        while (!Vchip::eventsPending()) {
            if (is_watched || next_edge >= bench_wakes || contextp()->gotFinish())
                return next_edge;
            toggle();
            Vchip::eval_step();
        }
        return std::min(next_edge, Vchip::nextTimeSlot());
    }
};
