// The limit: nothing but a clock. It runs one job from the current folder, as the bench would.
#include <cstdlib>

#include "Vtop.h"
#include "Vtop___024root.h"

int main(int, char **arguments)
{
    Vtop top;
    auto &system = *top.rootp;
    for (unsigned long edge = 0; !system.cdse_system__DOT__halted; edge++) {
        if (edge == 6) {
            system.cdse_system__DOT__cycle_budget = atoll(arguments[1]);
            system.cdse_system__DOT__dump_words = atoll(arguments[2]);
            system.cdse_system__DOT__calls_base = atoll(arguments[3]);
            system.cdse_system__DOT__run = 1;
        }
        top.clk = !top.clk;
        top.eval();
    }
}
