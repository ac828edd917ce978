// kln_top behind an AXI4-Lite master, as a transport for the driver. The clocks run only inside
// the transport's calls, so the host takes no time and every run gives the same cycles.
#include <kleinian/device.h>

#include "clocked.h"

namespace {

constexpr unsigned kResetCycles = 4, kAccessCycles = 1 << 16, kWaitCycles = 1 << 12;
constexpr uint32_t kWaits = 1 << 14;
constexpr uint64_t kNever = UINT64_MAX;

class Core : public Clocked {
  public:
    explicit Core(uint32_t seed) : Clocked(seed) {
        withdraw();
        top.s_axil_awprot = top.s_axil_arprot = 0;
        top.s_axil_wstrb = 0xf;
        top.s_axil_bready = top.s_axil_rready = 1;
        reset(kResetCycles);
    }

    // The slave's ready signals do not depend on its inputs, so they can be read before the edge.
    // Like many masters, this one ignores error responses.
    kln_status access(uint32_t offset, const uint32_t *outgoing, uint32_t *incoming) {
        top.s_axil_awaddr = top.s_axil_araddr = offset & 0xfff;
        top.s_axil_wdata = outgoing ? *outgoing : 0;
        top.s_axil_awvalid = top.s_axil_wvalid = outgoing != nullptr;
        top.s_axil_arvalid = incoming != nullptr;
        for (unsigned i = 0; i < kAccessCycles; i++) {
            bool awready = top.s_axil_awready, wready = top.s_axil_wready;
            bool arready = top.s_axil_arready;
            bool answered = top.s_axil_bvalid || top.s_axil_rvalid;
            uint32_t data = top.s_axil_rdata;
            // A reset swallows the access without a word, which is the worst case for a driver.
            bool was_reset = step();
            if (answered || was_reset) {
                withdraw();
                if (incoming)
                    *incoming = was_reset ? 0 : data;
                return KLN_OK;
            }
            top.s_axil_awvalid &= !awready;
            top.s_axil_wvalid &= !wready;
            top.s_axil_arvalid &= !arready;
        }
        withdraw();
        return KLN_ERR_TIMEOUT;
    }

    // Returns whether this cycle was a reset.
    bool step() {
        bool due = cycles == reset_at;
        if (due)
            reset(1);
        else
            tick();
        return due;
    }

    uint64_t reset_at = kNever;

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
    kln_status status = KLN_OK;
    for (size_t i = 0; i < count && !status; i++, offset += 4)
        status = core(context).access(offset, nullptr, &words[i]);
    return status;
}

kln_status write_words(void *context, uint32_t offset, const uint32_t *words, size_t count) {
    kln_status status = KLN_OK;
    for (size_t i = 0; i < count && !status; i++, offset += 4)
        status = core(context).access(offset, &words[i], nullptr);
    return status;
}

kln_status wait_for_interrupt(void *context) {
    for (unsigned i = 0; i < kWaitCycles && !core(context).top.irq_o; i++)
        if (core(context).step())
            break;
    return KLN_OK;
}

} // namespace

KLN_MODEL_API void kln_model_open(kln_transport *transport, uint32_t seed) {
    *transport = {new Core(seed), read_words, write_words, wait_for_interrupt, kWaits, true};
}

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

// Raises rst_i for one cycle, that many cycles from now.
KLN_MODEL_API void kln_model_reset_after(void *context, uint64_t cycles) {
    core(context).reset_at = core(context).cycles + cycles;
}
