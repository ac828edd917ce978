/* Building blocks of constant-time code. */
#ifndef KLN_CORE_SECRET_H
#define KLN_CORE_SECRET_H

#include <stddef.h>
#include <stdint.h>

/* Says that a value derived from a secret may steer a branch. It does nothing: the constant-time
 * tests link their own definition, so that they check the same objects that ship. */
void kln_declassify(const void *memory, size_t len);

/* All ones if the low bit is set. The compiler cannot see that it has only two values, so it
 * cannot turn a selection into a branch. */
static inline uint64_t kln_mask(uint64_t bit) {
    uint32_t low = -(uint32_t)(bit & 1);
    __asm__("" : "+r"(low));
    return (uint64_t)(int64_t)(int32_t)low;
}

static inline uint64_t kln_zero_mask(uint64_t value) {
    return kln_mask((~value & (value - 1)) >> 63);
}

#endif
