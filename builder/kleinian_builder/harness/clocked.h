// A Verilated top level with its two clocks and its reset.
#ifndef KLN_MODEL_CLOCKED_H
#define KLN_MODEL_CLOCKED_H

#include <cstdint>
#include <cstdlib>
#include <functional>

#include "Vtop.h"
#include "entropy.h"
#include "verilated.h"

#define KLN_MODEL_API extern "C" __attribute__((visibility("default")))

class Clocked {
  public:
    // Every register and memory starts from random bits, which the seed chooses.
    explicit Clocked(uint32_t seed) : context_(seed), top(&context_) {}

    ~Clocked() {
        Verilated::threadContextp(&context_);
        top.final();
    }

    // The first reset. Before it the state is random, and no contract holds. A broken contract ends
    // the process, so they are checked only for those who ask.
    void power_up() {
        reset(4);
        check_contracts(std::getenv("KLEINIAN_CONTRACTS"));
    }

    void check_contracts(bool wanted) {
        context_.assertOn(wanted);
    }

    void reset(unsigned length) {
        top.rst_i = 1;
        while (length--)
            tick();
        top.rst_i = 0;
    }

    // Only the ratio matters. A converter at 0 Hz is stopped.
    void set_clocks(uint32_t core_hz, uint32_t converter_hz) {
        core_hz_ = core_hz;
        converter_hz_ = converter_hz;
        phase_ = 0;
    }

    // One cycle of the core's clock, and the converter's edges up to its end.
    void tick() {
#if KLN_TAKES_ENTROPY
        entropy.feed(top);
#endif
        for (phase_ += converter_hz_; phase_ > core_hz_; phase_ -= core_hz_)
            rise(false, true);
        bool together = phase_ == core_hz_;
        if (together)
            phase_ = 0;
        rise(true, together);
        cycles++;
        if (after_tick)
            after_tick();
    }

    void tick_converter() {
        rise(false, true);
    }

  private:
    struct Context : VerilatedContext {
        explicit Context(uint32_t seed) {
            threads(1);
            assertOn(false);
            randReset(2);
            randSeed(static_cast<int>(seed % INT32_MAX) + 1);
        }
    };

    // Nothing happens on a falling edge, so one clock falls as the other rises where it can.
    void rise(bool core, bool converter) {
        if ((core && top.clk_i) || (converter && top.conv_clk_i) || !started_) {
            top.clk_i = top.conv_clk_i = 0;
            top.eval();
            started_ = true;
        }
        top.clk_i = core;
        top.conv_clk_i = converter;
        top.eval();
    }

    Context context_;
    uint64_t core_hz_ = KLN_CORE_HZ, converter_hz_ = KLN_CONVERTER_HZ, phase_ = 0;
    bool started_ = false;

  public:
    Vtop top;
    Entropy entropy;
    uint64_t cycles = 0;
    std::function<void()> after_tick; // for a test that watches every cycle
};

#endif
