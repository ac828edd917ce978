// kln_uart_top with a UART at the other end of its two wires.
#include <cstddef>

#include "clocked.h"

namespace {

constexpr unsigned kBit = KLN_CLOCKS_PER_BIT, kByte = 10 * kBit;

class Board : public Clocked {
  public:
    explicit Board(uint32_t seed) : Clocked(seed) {
        top.uart_rx_i = 1;
        power_up();
    }

    // The time of one byte, in which `byte` is sent unless it is negative. Returns the byte that
    // was received, or -1.
    int exchange(int byte) {
        unsigned bits = byte < 0 ? ~0u : (0x100u | static_cast<unsigned>(byte)) << 1;
        int received = -1;
        for (unsigned cycle = 0; cycle < kByte; cycle++) {
            top.uart_rx_i = bits >> (cycle / kBit) & 1;
            tick();
            if (heard_ == 0 && top.uart_tx_o)
                continue;
            if (heard_++ % kBit == kBit / 2)
                shift_ = shift_ >> 1 | static_cast<unsigned>(top.uart_tx_o) << 9;
            if (heard_ == kByte) {
                heard_ = 0;
                received = shift_ >> 1 & 0xff;
            }
        }
        return received;
    }

  private:
    unsigned heard_ = 0, shift_ = 0; // cycles since the start bit, and the bits so far
};

} // namespace

KLN_MODEL_API void *kln_board_open(uint32_t seed) {
    return new Board(seed);
}

KLN_MODEL_API void kln_board_close(void *board) {
    delete static_cast<Board *>(board);
}

KLN_MODEL_API void kln_board_reset(void *board) {
    static_cast<Board *>(board)->reset(1);
}

// Sends `length` bytes, and then nothing, for `slots` byte times in all. `replies` has room for
// `slots` bytes; the result is the number that came.
KLN_MODEL_API size_t kln_board_exchange(void *board, const uint8_t *bytes, size_t length,
                                        uint8_t *replies, size_t slots) {
    size_t count = 0;
    for (size_t i = 0; i < slots; i++) {
        int reply = static_cast<Board *>(board)->exchange(i < length ? bytes[i] : -1);
        if (reply >= 0)
            replies[count++] = static_cast<uint8_t>(reply);
    }
    return count;
}
