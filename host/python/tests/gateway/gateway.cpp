// Runs a ladder on both cores of gateway.sv at once. The arguments are k, x and y for K-163 and
// then for K-283, in hex and padded to whole words. Prints both products.
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "Vgateway.h"
#include "k163_core.h"
#include "k283_core.h"

static Vgateway *top;

static void tick() {
    static long budget = 300000; // cycles
    if (!budget--)
        std::exit(1);
    for (int level : {1, 0}) {
        top->clk_i = level;
        top->conv_clk_i = !level;
        top->eval();
    }
}

// Holds each valid until its ready was seen at a clock edge.
static void write(int core, size_t address, uint32_t value) {
    top->awaddr_i = address;
    top->wdata_i = value;
    top->awvalid_i = top->wvalid_i = 1 << core;
    while (top->awvalid_i || top->wvalid_i) {
        top->eval();
        int address_taken = top->awready_o, data_taken = top->wready_o;
        tick();
        top->awvalid_i &= ~address_taken;
        top->wvalid_i &= ~data_taken;
    }
    while (!(top->bvalid_o >> core & 1))
        tick();
    tick();
}

static uint32_t read(int core, size_t address) {
    top->araddr_i = address;
    top->arvalid_i = 1 << core;
    while (top->arvalid_i) {
        top->eval();
        int taken = top->arready_o;
        tick();
        top->arvalid_i &= ~taken;
    }
    while (!(top->rvalid_o >> core & 1))
        tick();
    uint32_t value = top->rdata_o[core];
    tick();
    return value;
}

template <typename Map> static void submit(int core, int words, int command, char **operands) {
    for (size_t row :
         {offsetof(Map, request.u), offsetof(Map, request.px), offsetof(Map, request.py)}) {
        std::string hex = *operands++;
        for (int i = 0; i < words; i++)
            write(core, row + 4 * i, std::stoul(hex.substr(hex.size() - 8 * (i + 1), 8), 0, 16));
    }
    write(core, offsetof(Map, request.command), command);
}

template <typename Map> static void print_result(int core, int words, uint32_t done) {
    while (!(read(core, offsetof(Map, status)) & done)) {
    }
    for (size_t row : {offsetof(Map, result.x), offsetof(Map, result.y)}) {
        for (int i = words; i--;)
            std::printf("%08x", read(core, row + 4 * i));
        std::puts("");
    }
}

int main(int argc, char **argv) {
    if (argc != 7)
        return 2;
    Vgateway gateway;
    top = &gateway;
    for (int cycle = 0; cycle < 2000; cycle++) { // the cores wipe themselves after a reset
        top->rst_i = cycle < 8;
        tick();
    }
    write(0, offsetof(k163_t, control), K163__CONTROL__CLEAR_bm); // acknowledges the reset
    write(1, offsetof(k283_t, control), K283__CONTROL__CLEAR_bm);
    submit<k163_t>(0, K163_CORE_WORDS, K163_COMMAND_LADDER, argv + 1);
    submit<k283_t>(1, K283_CORE_WORDS, K283_COMMAND_LADDER, argv + 4);
    print_result<k163_t>(0, K163_CORE_WORDS, K163__STATUS__DONE_bm);
    print_result<k283_t>(1, K283_CORE_WORDS, K283__STATUS__DONE_bm);
    gateway.final();
}
