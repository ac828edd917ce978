/* Carry-less products without an instruction for them. They run in constant time wherever the
 * processor's 32 x 32 -> 64-bit multiplication does. */
#ifndef KLN_SOFTWARE_PORTABLE_H
#define KLN_SOFTWARE_PORTABLE_H

#include "software/types.h"

kln_block kln_clmul(uint64_t a, uint64_t b);

static inline kln_block kln_clsquare(uint64_t a) {
    kln_block spread = {a & 0xffffffff, a >> 32};
    spread = (spread | spread << 16) & 0x0000ffff0000ffff;
    spread = (spread | spread << 8) & 0x00ff00ff00ff00ff;
    spread = (spread | spread << 4) & 0x0f0f0f0f0f0f0f0f;
    spread = (spread | spread << 2) & 0x3333333333333333;
    return (spread | spread << 1) & 0x5555555555555555;
}

#endif
