// Clocks kln_soc until its CPU halts. Stopping the idle core's clock keeps the simulation quick.
#include <cstdint>
#include <cstdio>

#include "Vtop.h"
#include "verilated.h"

int main(int argc, char **argv) {
    constexpr uint64_t kResetCycles = 8, kMaxCycles = uint64_t{1} << 33;
    VerilatedContext context;
    context.commandArgs(argc, argv);
    context.threads(1);
    context.randSeed(1);
    Vtop soc(&context);
    for (uint64_t cycle = 0; cycle < kMaxCycles; cycle++) {
        soc.rst_i = cycle < kResetCycles;
        soc.clk_i = soc.core_clk_i = 0;
        soc.eval();
        soc.clk_i = 1;
        soc.core_clk_i = soc.core_on_o;
        soc.eval();
        if (soc.halted_o && !soc.rst_i) {
            soc.final();
            return 0;
        }
    }
    std::fputs("the CPU did not halt\n", stderr);
    return 1;
}
