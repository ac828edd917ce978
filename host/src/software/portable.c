#include "software/portable.h"

/* Integer products of every fourth bit. At most eight ones meet in a place, so their carries stay
 * in the three bits above it, which are masked off. */
static inline __attribute__((always_inline)) uint64_t clmul32(uint32_t a, uint32_t b) {
    const uint64_t fourth = 0x1111111111111111;
    uint64_t a0 = a & 0x11111111, a1 = a & 0x22222222, a2 = a & 0x44444444, a3 = a & 0x88888888;
    uint64_t b0 = b & 0x11111111, b1 = b & 0x22222222, b2 = b & 0x44444444, b3 = b & 0x88888888;
    return ((a0 * b0 ^ a1 * b3 ^ a2 * b2 ^ a3 * b1) & fourth) |
           ((a0 * b1 ^ a1 * b0 ^ a2 * b3 ^ a3 * b2) & fourth << 1) |
           ((a0 * b2 ^ a1 * b1 ^ a2 * b0 ^ a3 * b3) & fourth << 2) |
           ((a0 * b3 ^ a1 * b2 ^ a2 * b1 ^ a3 * b0) & fourth << 3);
}

kln_block kln_clmul(uint64_t a, uint64_t b) {
    uint64_t low = clmul32((uint32_t)a, (uint32_t)b);
    uint64_t high = clmul32((uint32_t)(a >> 32), (uint32_t)(b >> 32));
    uint64_t middle = clmul32((uint32_t)(a ^ a >> 32), (uint32_t)(b ^ b >> 32)) ^ low ^ high;
    return (kln_block){low ^ middle << 32, high ^ middle >> 32};
}
