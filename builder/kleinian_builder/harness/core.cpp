// kln_top or kln_stream_top behind an AXI4-Lite master, as a transport for the driver. The clocks
// run only inside the transport's calls, so the host takes no time and every run gives the same
// cycles.
#include <algorithm>
#include <kleinian/device.h>

#include "clocked.h"
#include "streams.h"

namespace {

constexpr unsigned kAccessCycles = 1 << 16, kWaitCycles = 1 << 12;
constexpr uint32_t kWaits = 1 << 14;
constexpr uint64_t kNever = UINT64_MAX;

class Core : public Clocked {
  public:
    explicit Core(uint32_t seed) : Clocked(seed) {
        withdraw();
        top.s_axil_awprot = top.s_axil_arprot = 0;
        top.s_axil_wstrb = 0xf;
        top.s_axil_bready = top.s_axil_rready = 1;
        Streams::rest(top);
        power_up();
    }

    // One of `outgoing` and `incoming` is null. Each word is offered as soon as the slave has taken
    // the one before. Its ready signals do not depend on its inputs, so they can be read before the
    // edge. Like many masters, this one ignores error responses.
    kln_status transfer(uint32_t offset, const uint32_t *outgoing, uint32_t *incoming,
                        size_t count) {
        size_t addresses = 0, data = 0, answers = 0;
        for (unsigned waited = 0; answers < count && waited < kAccessCycles; waited++) {
            top.s_axil_awaddr = top.s_axil_araddr = (offset + 4 * addresses) & 0xfff;
            top.s_axil_arvalid = incoming && addresses < count;
            top.s_axil_awvalid = outgoing && addresses < count;
            top.s_axil_wvalid = outgoing && data < count;
            top.s_axil_wdata = top.s_axil_wvalid ? outgoing[data] : 0;
            addresses += (top.s_axil_arvalid & top.s_axil_arready) |
                         (top.s_axil_awvalid & top.s_axil_awready);
            data += top.s_axil_wvalid & top.s_axil_wready;
            if (incoming && top.s_axil_rvalid)
                incoming[answers++] = top.s_axil_rdata;
            answers += top.s_axil_bvalid;
            // A reset swallows what is in flight without a word: the worst case for a driver.
            if (step()) {
                for (addresses = data = std::max(addresses, data); answers < addresses; answers++)
                    if (incoming)
                        incoming[answers] = 0;
            }
        }
        withdraw();
        return answers == count ? KLN_OK : KLN_ERR_TIMEOUT;
    }

    // Returns whether this cycle was a reset.
    bool step() {
        bool due = cycles == reset_at;
        streams.drive(top);
        if (due)
            reset(1);
        else
            tick();
        return due;
    }

    uint64_t reset_at = kNever;
    Streams streams;

  private:
    void withdraw() {
        top.s_axil_awvalid = top.s_axil_wvalid = top.s_axil_arvalid = 0;
        top.s_axil_wdata = 0;
    }
};

Core &core(void *context) {
    return *static_cast<Core *>(context);
}

kln_status read_words(void *context, uint32_t offset, uint32_t *words, size_t count) {
    return core(context).transfer(offset, nullptr, words, count);
}

kln_status write_words(void *context, uint32_t offset, const uint32_t *words, size_t count) {
    return core(context).transfer(offset, words, nullptr, count);
}

kln_status wait_for_interrupt(void *context) {
    for (unsigned i = 0; i < kWaitCycles && !core(context).top.irq_o; i++)
        if (core(context).step() || core(context).streams.frame_ended)
            break;
    return KLN_OK;
}

} // namespace

KLN_MODEL_API void kln_model_open(kln_transport *transport, uint32_t seed) {
    *transport = {new Core(seed), read_words, write_words, wait_for_interrupt, kWaits, true};
}

#if KLN_STREAMS
KLN_MODEL_API void kln_model_stream(void *context, kln_stream *stream) {
    *stream = core(context).streams.transport();
}
#endif

KLN_MODEL_API void kln_model_close(void *context) {
    delete &core(context);
}

// The rest is for tests. `context` is that of the transport.

KLN_MODEL_API uint64_t kln_model_cycles(void *context) {
    return core(context).cycles;
}

KLN_MODEL_API void kln_model_run(void *context, uint64_t cycles) {
    while (cycles--)
        core(context).step();
}

// The converter's clock runs while the core's stands still.
KLN_MODEL_API void kln_model_run_converter(void *context, uint64_t cycles) {
    while (cycles--)
        core(context).tick_converter();
}

KLN_MODEL_API void kln_model_set_clocks(void *context, uint32_t core_hz, uint32_t converter_hz) {
    core(context).set_clocks(core_hz, converter_hz);
}

KLN_MODEL_API void kln_model_hold_entropy(void *context, bool valid, uint32_t word) {
    core(context).entropy.hold(valid, word);
}

// Raises rst_i for one cycle, that many cycles from now.
KLN_MODEL_API void kln_model_reset_after(void *context, uint64_t cycles) {
    core(context).reset_at = core(context).cycles + cycles;
}
